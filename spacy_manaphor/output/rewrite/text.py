"""Choose the edits and apply them."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Real

from spacy.tokens import Doc, Span

from ...results import storage
from ...results.schema import SET_KINDS, Record, is_one
from ...results.views import first_from
from ...text.words import Words, read_words
from .edits import Edit, Rewrite
from .guard import is_safe
from .ones import edit_kin, edit_ones
from .plurals import edit_plurals
from .pronouns import Pronoun, edit_pronouns, group_pronouns, singular_pronouns
from .referents import edit_choices, edit_referents

KINDS = ("one", *SET_KINDS)
ALL_KINDS = (*KINDS, "group", "pronoun", "noun", "referent")
DEFAULT_MIN_SCORE = 0.7


def rewrite(
    doc_or_span: Doc | Span,
    *,
    kinds: str | Iterable[str] = KINDS,
    min_score: float = DEFAULT_MIN_SCORE,
) -> Rewrite:
    """The text with its anaphors spelled out. The Doc is not changed.

    >>> rewrite(nlp("Ivo phoned Lena. They're leaving today.")).text
    'Ivo phoned Lena. Ivo and Lena are leaving today.'

    doc_or_span: A processed Doc, or the part of one that you want back.
    kinds: What to replace: any of "one", "split" and "coordinated", which are the
        default, and of "group", "pronoun", "noun" and "referent". Or "all".
    min_score: Anaphors with a lower score stay as they are.
    """
    if not isinstance(doc_or_span, Doc | Span):
        raise TypeError(
            f"rewrite takes a Doc or a Span, not {type(doc_or_span).__name__}. "
            "Process a text first: rewrite(nlp(text))."
        )
    chosen = check_kinds(kinds)
    _check_score(min_score)
    doc, text = doc_or_span.doc, doc_or_span.text
    if not storage.read(doc).keys() - {"version"}:
        return Rewrite(text, [])
    start = doc_or_span.start_char if isinstance(doc_or_span, Span) else 0
    free, words = set(range(start, start + len(text))), read_words(doc)
    edits: list[Edit] = []
    # The edits of one anaphor stand or fall together, and the first to come wins.
    for own in _propose(doc_or_span, words, chosen, min_score):
        taken = {at for edit in own for at in range(edit.start, edit.end)}
        if taken <= free and all(is_safe(words, edit) for edit in own):
            free -= taken
            edits += own
    edits.sort(key=lambda edit: edit.start)
    return Rewrite(_apply(text, edits, start), edits)


def _propose(
    part: Doc | Span, words: Words, kinds: Sequence[str], min_score: float
) -> Iterator[list[Edit]]:
    doc, is_span = part.doc, isinstance(part, Span)
    start = part.start_char if isinstance(part, Span) else 0
    end = start + len(part.text)
    shown = words.within((start, end))

    def every(attribute: str) -> Sequence[Record]:
        records = storage.records(doc, attribute)
        return records[first_from(records, start) : first_from(records, end)]

    def inside(attribute: str, score: str = "score") -> list[Record]:
        return [r for r in every(attribute) if r.get(score, 1.0) >= min_score]

    if "referent" in kinds:
        picking = inside("one_anaphors", "referent_score")
        yield from edit_referents(doc, words, (r for r in picking if r.get("referent")))
        yield from edit_choices(doc, words, every("one_anaphors"), shown)
    ones, plurals = inside("one_anaphors"), inside("plural_anaphors")
    sets = (r for r in plurals if r["kind"] in SET_KINDS and r["kind"] in kinds)
    found = [*edit_plurals(doc, words, sets, shown, with_either="group" in kinds)]
    if "one" in kinds:
        found += edit_ones(doc, words, filter(is_one, ones))
    yield from ([edit] for edit in sorted(found, key=lambda edit: edit.start))
    if "noun" in kinds:
        kin = (record for record in ones if not is_one(record))
        yield from ([edit] for edit in edit_kin(doc, words, kin))
    pronouns: list[Pronoun] = []
    if "group" in kinds:
        groups = (record for record in plurals if record["kind"] == "group")
        pronouns += group_pronouns(doc, words, groups)
    if "pronoun" in kinds:
        pronouns += singular_pronouns(doc, words, shown, min_score)
    yield from edit_pronouns(words, pronouns, shown if is_span else None)


def _apply(text: str, edits: Sequence[Edit], offset: int) -> str:
    parts, done = [], 0
    for edit in edits:
        parts += [text[done : edit.start - offset], edit.replacement]
        done = edit.end - offset
    return "".join([*parts, text[done:]])


def check_kinds(kinds: str | Iterable[str]) -> list[str]:
    many = isinstance(kinds, Iterable) and not isinstance(kinds, str)
    chosen = list(kinds) if many else [kinds]
    for kind in chosen:
        if kind not in (*ALL_KINDS, "all"):
            raise ValueError(
                f"Can't rewrite the kind {kind!r}. Choose from: "
                f"{', '.join(ALL_KINDS)}, or all."
            )
    return list(ALL_KINDS) if "all" in chosen else [str(kind) for kind in chosen]


def _check_score(score: float) -> None:
    if isinstance(score, bool) or not (isinstance(score, Real) and 0 <= score <= 1):
        raise ValueError(
            f"min_score must be a number from 0 to 1, such as 0.8, but is {score!r}."
        )
