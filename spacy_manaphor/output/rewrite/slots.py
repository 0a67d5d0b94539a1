"""The place that a plural anaphor holds in its sentence, if a list can take it."""

import re
from dataclasses import dataclass, replace
from typing import Literal, cast

from ...text import forms
from ...text.phrases import first_conjunct
from ...text.words import Words

Case = Literal["subject", "object", "possessive", "unknown"]

SUBJECTS = ("nsubj", "nsubjpass")
_OBJECTS = ("dobj", "pobj", "dative", "attr")
_COUNTS = {**forms.COUNTS, "four": 4, "all": 3}
_CONJUNCTIONS = {"either": "or", "neither": "nor"}
_PARTS = forms.NUMBERS | set(
    "each any some none all most many few several much more half rest lot which "
    "whichever another other first second third last latter former".split()
)
_CONTRACTION = re.compile(r"['’]?(re|ve|ll|d)\b(?!['’]\w)", re.IGNORECASE)
_VERBS = {"re": "are", "ve": "have", "ll": "will"}
_AUXILIARY = re.compile(
    r"(?:is|was|does|has|are|were|do|did|have|had|can|could|will|would|shall|should|must|might|ca|wo|"
    r"sha|ai)(?:n'?t)?"
)
_SAME_PARTICIPLE = set(
    "become bet come cost cut hit hurt let put quit read run set shut split".split()
)
_TELLING = set("tell promise assure remind warn convince persuade inform".split())


@dataclass(frozen=True)
class Slot:
    """The characters to replace, and what the list must be like there."""

    word: int
    head: int  # The word that has the role in the clause: "both" in "both of them".
    start: int
    end: int
    case: Case
    count: int = 0  # Two members exactly, or at least this many, or 0 for any number.
    conjunction: str = "and"
    before: str = ""
    after: str = ""
    #: As in "any of them", and not in "photos of them".
    is_counted: bool = False


def find_slot(words: Words, i: int, in_questions: bool = False) -> Slot | None:
    """in_questions: Also at the end of one that is no tag: *How much are they?*"""
    lower = words.lower[i]
    if lower in forms.CASES:
        slot = Slot(i, i, *words.offsets(i), cast(Case, forms.CASES[lower]))
        if slot.case == "possessive":
            return None if words.lower_at(i + 1) in ("own", "respective") else slot
        if _is_modified(words, i):
            return None
        if slot.case == "subject":
            return _subject(words, slot, in_questions)
        return _object(words, slot)
    if lower == "both" or lower in forms.PAIR_WORDS:
        return _quantifier(words, i)
    return None


def find_group_slot(words: Words, i: int) -> Slot | None:
    """For a *they* with one antecedent, which can stand where a list can't."""
    slot = find_slot(words, i, in_questions=True)
    if words.lower[i - 1 : i + 1] != ["of", "them"]:
        return slot
    own = Slot(i, i, *words.offsets(i), "object")
    return replace(own, is_counted=slot != own)


def find_either_slot(words: Words, i: int) -> Slot | None:
    """For *either* and *neither* that stand alone."""
    if (lower := words.lower[i]) not in _CONJUNCTIONS:
        return None
    case, conjunction = _case_of(words, i), _CONJUNCTIONS[lower]
    return Slot(i, i, *words.offsets(i), case, 2, conjunction, before=f"{lower} ")


def find_singular_slot(words: Words, i: int) -> Slot | None:
    """For *he*, *she* and *it*."""
    lower, after = words.lower[i], words.lower_at(i + 1)
    slot = Slot(i, i, *words.offsets(i), _case_of(words, i))
    if lower.endswith("self") or after in ("own", "who", "himself", "herself"):
        return None
    is_owner = words.tag[i] == "PRP$" or words.dep[i] == "poss"
    if lower in ("his", "hers", "its") or (lower == "her" and is_owner):
        return replace(slot, case="possessive")
    if lower in ("him", "her") or slot.case == "object":
        return replace(slot, case="object")
    return slot if after == "'s" else _subject(words, slot, in_questions=True)


def _subject(words: Words, slot: Slot, in_questions: bool) -> Slot | None:
    i = slot.word
    before = words.lower_at(i - 1)
    if _is_tag(words, i, in_questions) or (
        before in ("here", "there", "off") and _ends(words, i + 2)
    ):
        return None
    slot = replace(slot, count=_floating_count(words, i))
    verb = words.head[i]
    if words.tag_at(i - 1).startswith("NNP") and words.dep[verb] == "ccomp":
        # "told Tom Ann and Tom would go" needs a word between the names.
        tells = words.lemma[words.head[verb]] in _TELLING
        slot = replace(slot, before="that " if tells else "")
    if not re.match(r"['’]?\w", words.source[slot.end : slot.end + 2]):
        return slot
    match = _CONTRACTION.match(words.source, slot.end)
    if match is None:
        return None
    following = words.within((match.end(), match.end() + 80))
    full = _VERBS.get(match[1].lower()) or _had_or_would(words, following)
    return replace(slot, end=match.end(), after=f" {full}") if full else None


def _floating_count(words: Words, subject: int) -> int:
    """How many members "they both" or "we can all" speaks of, or 0."""
    i = subject + 1
    while i < min(subject + 4, len(words)) and (
        words.dep[i] in ("aux", "auxpass", "neg") or words.lemma[i] == "be"
    ):
        i += 1
    lower = words.lower_at(i)
    if lower == "both" and words.dep[i] == "preconj" and i > subject + 1:
        return 0  # "they are both tall and strong"
    return _COUNTS[lower] if lower in ("both", "all") else 0


def _had_or_would(words: Words, following: range) -> str | None:
    for i in following:
        lower, tag = words.lower[i], words.tag[i]
        if lower in ("better", "best", "been", "had", "got"):
            return "had"
        if lower in ("rather", "sooner", "be", "have", "like", "love"):
            return "would"
        if tag.startswith("VB"):
            is_base = lower == words.lemma[i]
            if tag in ("VBN", "VBD"):
                return None if is_base else "had"  # "they'd put" may be either.
            return "would" if is_base and lower not in _SAME_PARTICIPLE else None
        if not tag.startswith("RB") and lower not in ("both", "all", "each"):
            break
    return None


def _object(words: Words, slot: Slot) -> Slot | None:
    i = slot.word
    before, after = words.lower_at(i - 1), words.lower_at(i + 1)
    if before == "of":
        return _after_of(words, slot)
    if before == "let" and words.lower[i] == "us":
        return None
    if before == "between" and after in ("they", "we"):
        return None  # The subject is the better place for the names.
    floats = words.dep[i + 1] not in ("det", "predet") if after else False
    if after in ("both", "all") and (floats or _ends(words, i + 2)):
        if after == "all" and not (_ends(words, i + 2) or words.head[i + 1] == i):
            return slot  # "saw them all day"
        lead = "both " if after == "both" else ""
        return replace(slot, end=words.end[i + 1], count=_COUNTS[after], before=lead)
    return slot


def _after_of(words: Words, slot: Slot) -> Slot | None:
    """A list can take the place of "both of them", but not stand in "one of them"."""
    head = slot.word - 2
    lower = words.lower_at(head)
    whole = replace(slot, head=head, case=_case_of(words, head))
    if lower in _CONJUNCTIONS and words.lower_at(head - 1) != "the":
        conjunction = _CONJUNCTIONS[lower]
        start = words.start[head + 1]
        return replace(whole, start=start, count=2, conjunction=conjunction)
    if lower in _COUNTS:
        determined = words.lower_at(head - 1) in ("the", "all")
        if lower == "both" and not determined:
            return replace(whole, start=words.start[head + 1], count=2)
        hedged = words.lower_at(head - 1) in ("not", "almost", "nearly")
        if determined or (lower == "all" and not hedged):
            start = words.start[head - determined]
            return replace(whole, start=start, count=_COUNTS[lower])
        return None
    is_part = lower in _PARTS or words.tag_at(head) in (
        "CD",
        "JJS",
        "JJR",
        "RBS",
        "RBR",
    )
    return None if is_part else slot


def _quantifier(words: Words, i: int) -> Slot | None:
    """For *both*, and for *the two* and its like."""
    lower, after = words.lower[i], words.lower_at(i + 1)
    if _is_modified(words, i) or words.lower_at(i - 1) == "of":
        return None
    slot = Slot(i, i, *words.offsets(i), _case_of(words, i), _COUNTS[lower])
    if lower == "both":
        if slot.case == "unknown" and i != words.sentence_of(i).start:
            return None
        return replace(slot, before="both ")
    if words.lower_at(i - 1) != "the" or words.lower_at(i - 2) == "of":
        return None
    if any(child > i and words.dep[child] == "prep" for child in words.children[i]):
        return None
    slot = replace(slot, start=words.start[i - 1])
    if after == "'s":
        if words.tag[i + 1] != "POS":
            return None
        return replace(slot, end=words.end[i + 1], case="possessive")
    verbs = [words.head[i], *words.children[words.head[i]]]
    singular = any(words.tag[v] == "VBZ" or words.lower[v] == "was" for v in verbs)
    return None if singular and slot.case != "object" else slot


def _case_of(words: Words, i: int) -> Case:
    if i < 0:
        return "unknown"
    i = first_conjunct(words, i)
    if words.dep[i] in SUBJECTS:
        return "subject"
    return "object" if words.dep[i] in _OBJECTS else "unknown"


def _is_modified(words: Words, i: int) -> bool:
    """True for "we students", "us two", "they who wait" and "them and Bob"."""
    after = words.lower_at(i + 1)
    if after in ("who", "whom") and words.dep[i] != "dobj":
        return True
    if words.dep[i] in ("det", "nmod", "compound", "nummod") and words.head[i] > i:
        return True
    if first_conjunct(words, i) != i:
        return True
    return any(
        child > i
        and words.dep[child] in ("appos", "relcl", "nummod", "conj")
        and words.lower[child] not in ("both", "all", "each", *forms.PLURALS)
        and not (words.dep[child] == "conj" and words.tag[child].startswith("VB"))
        for child in words.children[i]
    )


def _is_tag(words: Words, i: int, needs_comma: bool) -> bool:
    """True in "..., aren't they?" and "..., shall we?"."""
    verb = i - 1 - (words.lower_at(i - 1) in ("n't", "nt"))
    is_set_off = not needs_comma or words.lower_at(verb - 1) == ","
    return (
        bool(_AUXILIARY.fullmatch(words.lower_at(verb)))
        and is_set_off
        and _ends(words, i + 1 + (words.lower_at(i + 1) == "not"))
        and verb > 0
    )


def _ends(words: Words, i: int) -> bool:
    """Whether a clause is over before this word."""
    return (
        not words.lower_at(i)[:1].isalnum()
        or words.sentence[i] != words.sentence[i - 1]
    )
