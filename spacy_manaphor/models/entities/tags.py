"""Speech tags and vocatives: the mentions that say who speaks, and to whom."""

from ...text import forms
from ...text.quotations import Quoted
from ...text.words import Words

#: In words: how far a tag's verb may be from its quotation.
MAX_TAG = 14
_BEFORE_CALL = frozenset("my dear old you oh o hi hey hello thanks".split())
_SHARES_SUBJECT = (
    "conj",
    "advcl",
    "xcomp",
    "ccomp",
    "dep",
    "pcomp",
    "prep",
    "parataxis",
)


def introducer(words: Words, quote: Quoted, earliest: int) -> int | None:
    """The subject of the clause that leads into the quotation: "Ann rose and said,"."""
    before = range(quote.start - 1, max(earliest, quote.start - MAX_TAG) - 1, -1)
    verbs = []
    for i in before:
        if words.text[i] in (".", "!", "?") and i < quote.start - 1:
            break
        verbs += [i] * words.tag[i].startswith("VB")
    speaking = [i for i in verbs if words.lemma[i] in forms.SPEECH_VERBS]
    is_led = words.lower_at(quote.start - 1) in (",", ":")
    verb = next(iter(speaking or verbs * is_led), None)
    for _ in range(4):
        if verb is None:
            break
        subjects = (c for c in words.children[verb] if words.dep[c].startswith("nsubj"))
        subject = next(subjects, None)
        if words.dep[verb] in ("relcl", "acl") and (
            subject is None or words.lower[subject] == "who"
        ):
            return words.head[verb]
        if subject is not None:
            return subject
        verb = words.head[verb] if words.dep[verb] in _SHARES_SUBJECT else None
    return None


def follows(words: Words, quote: Quoted, first: int, leads_on: bool) -> bool:
    """Whether the mention that starts at `first` opens a clause after the quotation.

    leads_on: It introduces the next one, as Tom in: Ann said "No," and Tom said "Yes."
    """
    between = range(quote.end, first)
    stops = ("NN", "IN", "TO", "CC") if leads_on else ("NN", "IN", "TO")
    return (
        words.paragraph[quote.end - 1] == words.paragraph[first]
        and len(between) < 5
        and not any(
            words.tag[j].startswith(stops) or words.tag[j] == "PRP"
            for j in between
            if words.lemma[j] not in forms.SPEECH_VERBS
        )
    )


def is_spoken_to(words: Words, i: int) -> bool:
    """True for the porter in "said Ann to the porter"."""
    to = words.head[i]
    return words.lower[to] == "to" and words.lemma[words.head[to]] in forms.SPEECH_VERBS


def is_set_off(words: Words, first: int, head: int) -> bool:
    """Whether the mention stands like a vocative: "Come, my dear, sit down"."""
    if words.text[head][0] == "@" or words.lower_at(first - 1) == "@":
        return True
    while head - first < 4 and (
        words.tag_at(first - 1) == "JJ" or words.lower_at(first - 1) in _BEFORE_CALL
    ):
        first -= 1
    return all(
        not 0 <= j < len(words)
        or words.paragraph[j] != words.paragraph[head]
        or not (words.text[j][0].isalnum() or words.lower[j] == "'s")
        for j in (first - 1, head + 1)
    )
