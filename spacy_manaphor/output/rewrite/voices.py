"""What the anaphor's own speaker would call each member."""

from collections.abc import Sequence
from typing import NamedTuple

from ...text import forms
from ...text.inflection import is_plural, spell
from ...text.labels import LABELLED_NOUNS
from ...text.lexicon import noun_class
from ...text.names import Name
from ...text.traits import is_name
from ...text.words import Words
from .members import MemberWords

_PARTICIPANTS = forms.SPEAKER | forms.HEARER
_DEFINITE = {"a": "the", "an": "the", "one": "the", "some": "the", "several": "the"}
_DEFINITE |= {"another": "the other"}
# A phrase that starts with one of these picks out nobody that a list could name.
_VAGUE = forms.INDEFINITES | set(
    "each every no any either neither which what whose who many few most much more "
    "such all both".split()
)
_NO_NOUNS = forms.DETERMINERS | forms.PRONOUNS | forms.PLURALS | forms.INDEFINITES
_NO_NOUNS |= forms.NUMBERS | {"other", "others", "ones", "who", "i."}


class Label(NamedTuple):
    text: str  # A pronoun is in its subject form.
    is_plural: bool = False
    is_pronoun: bool = False


_I, _YOU = Label("I", is_pronoun=True), Label("you", is_pronoun=True)


def label_members(
    words: Words, anaphor: int, mentions: Sequence[MemberWords]
) -> list[Label] | None:
    """The members in polite order, or None unless each can be told from the others."""
    form = words.lower[anaphor]
    found = [_participant(words, anaphor, mention) for mention in mentions]
    if form in forms.WE:
        if _I not in found:
            _infer_speaker(words, anaphor, mentions, found)
        if _I not in found or _may_address_member(words, anaphor, mentions, found):
            return None
    elif form in forms.THEY and any(found):
        return None
    labels = []
    among_names = any(_has_proper_name(mention) for mention in mentions)
    for mention, known in zip(mentions, found, strict=True):
        label = known or label_third_person(words, anaphor, mention, among_names)
        if label is None:
            return None
        labels.append(label)
    texts = {label.text.lower() for label in labels}
    if len(texts) < max(2, len(labels)) or texts <= {"he", "she"}:
        return None
    return sorted(labels, key=lambda label: (label == _I) - (label == _YOU))


def _participant(words: Words, anaphor: int, mention: MemberWords) -> Label | None:
    """*I* or *you*, if the member is known to be the anaphor's speaker or hearer."""
    lower = mention.words.lower[mention.head]
    if lower in _PARTICIPANTS and _same_voice(
        words, anaphor, mention.words, mention.head
    ):
        return _I if lower in forms.SPEAKER else _YOU
    speaker, hearer = _turn_of(words, anaphor)
    name = _name(mention)
    if speaker is None or name is None:
        return None
    if _is_called(name, speaker):
        return _I
    if hearer is not None and _is_called(name, hearer):
        # Among three or more, the hearer is a guess, and a name is always right.
        return _YOU if _has_two_speakers(words, anaphor) else None
    return None


def _infer_speaker(
    words: Words,
    anaphor: int,
    mentions: Sequence[MemberWords],
    found: list[Label | None],
) -> None:
    """*We* holds its speaker, who is the *I* or *you* of a line just before."""
    if _turn_of(words, anaphor)[0] is not None:
        return
    talking = [
        n
        for n, m in enumerate(mentions)
        if found[n] is None
        and m.words is words
        and words.lower[m.head] in _PARTICIPANTS
        and bool(words.quote[m.head]) == bool(words.quote[anaphor])
    ]
    if len(talking) + found.count(_YOU) <= 2:
        for n, label in zip(talking, (_I, _YOU), strict=False):
            found[n] = label


def _may_address_member(
    words: Words,
    anaphor: int,
    mentions: Sequence[MemberWords],
    found: list[Label | None],
) -> bool:
    """True in '"We should go," Ann told Tom' and "Tom, we should go"."""
    for mention, label in zip(mentions, found, strict=True):
        there, head = mention.words, mention.head
        if label is None and words.quote[anaphor] and not there.quote[head]:
            return True
        if label is None and there.dep[head] in ("npadvmod", "vocative", "intj"):
            return True
    return False


def _has_proper_name(mention: MemberWords) -> bool:
    return bool(mention.name_range) and is_name(mention.name_words, mention.noun)


def label_third_person(
    words: Words, anaphor: int, mention: MemberWords, among_names: bool
) -> Label | None:
    if len(mention.name_range) == 1 and among_names:
        # Taggers take "Opal" or "Carys" for a common noun when it opens a sentence.
        there, noun = mention.name_words, mention.noun
        is_common = there.tag[noun] == "NNS" and noun_class(there.lemma[noun])
        if there.text[noun].istitle() and not is_common and not is_name(there, noun):
            return None if there.lower[noun] in _NO_NOUNS else Label(there.text[noun])
    if mention.name_range:
        return _phrase(words, anaphor, mention)
    if (name := _name(mention)) is not None:
        return Label(as_definite(name))
    lower = mention.words.lower[mention.head]
    if lower in forms.HE | forms.SHE:
        return Label("he" if lower in forms.HE else "she", is_pronoun=True)
    return None


def _phrase(words: Words, anaphor: int, mention: MemberWords) -> Label | None:
    """The member's name or noun phrase, as on a second mention."""
    there, inside, noun = mention.name_words, mention.name_range, mention.noun
    opening, lower = there.lower[inside[0]], there.lower[noun]
    is_bare = len(inside) == 1 or there.lower[noun - 1] in forms.DETERMINERS
    if opening in _VAGUE or (is_bare and lower in _NO_NOUNS):
        return None
    if there.lower[inside[-1]] in ("mine", "yours", "his", "hers", "ours", "theirs"):
        return None  # "the friend of mine"
    swaps = {}
    for i in inside:
        if there.lower[i] in _PARTICIPANTS | forms.WE and there.text[i] != "US":
            if (said := _retold(words, anaphor, there, i)) is None:
                return None
            swaps[i] = said
    plural = noun not in there.opaque and is_plural(there, noun)
    if is_name(there, noun) and opening not in forms.DETERMINERS | forms.POSSESSIVES:
        if lower in LABELLED_NOUNS and _is_common_nearby(there, noun):
            return Label(spell(there, inside, {}))  # "plan B"
        return Label(there.quoted(inside[0], inside[-1]), plural)
    if opening in _DEFINITE and len(inside) > 1:
        swaps[inside[0]] = _DEFINITE[opening]
    text = spell(there, inside, swaps)
    is_counted = opening in forms.NUMBERS - {"one"} and there.dep[inside[0]] == "nummod"
    return Label(f"the {text}" if is_counted else text, plural)


def _is_common_nearby(words: Words, noun: int) -> bool:
    return words.lower[noun] in words.text[max(0, noun - 200) : noun + 200]


def _retold(words: Words, anaphor: int, there: Words, i: int) -> str | None:
    """What the anaphor's speaker says for the "my" or "your" in a member's phrase."""
    lower = there.lower[i]
    if _same_voice(words, anaphor, there, i):
        return there.quoted(i, i)
    speaker, hearer = _turn_of(words, anaphor)
    owner = dict(zip(("my", "your"), _turn_of(there, i), strict=True)).get(lower)
    if owner is None or speaker is None:
        return None
    if owner == speaker:
        return "my"
    if _has_two_speakers(words, anaphor):
        return "your" if owner == hearer else None
    return f"{as_definite(owner)}'s" if lower == "my" else None


def _same_voice(words: Words, anaphor: int, there: Words, i: int) -> bool:
    """Whether "I" or "you" at word `i` would mean the same at the anaphor."""
    here_turn, there_turn = _turn_of(words, anaphor), _turn_of(there, i)
    if here_turn[0] is not None and there_turn[0] is not None:
        parties = 2 if there.lower[i] in forms.HEARER else 1
        return here_turn[:parties] == there_turn[:parties]
    if there is not words or words.quote[i] != words.quote[anaphor]:
        return False
    return words.paragraph[i] == words.paragraph[anaphor]


def _turn_of(words: Words, i: int) -> tuple[str | None, str | None]:
    """The speaker and hearer by the turns, which say nothing about a quotation."""
    return (None, None) if words.quote[i] else (words.speaker[i], words.hearer[i])


def _has_two_speakers(words: Words, anaphor: int) -> bool:
    nearby = words.speaker[max(0, anaphor - 500) : anaphor + 500]
    return len(set(nearby) - {None}) <= 2


def _name(mention: MemberWords) -> str | None:
    lower = mention.words.lower[mention.head]
    if mention.name is None and lower in _PARTICIPANTS:
        return _turn_of(mention.words, mention.head)[lower in forms.HEARER]
    return mention.name


def _is_called(name: str, label: str) -> bool:
    own = Name.parse(name)
    is_proper = all(part[0].isupper() for part in name.split())
    is_proper &= own.parts[0] not in forms.DETERMINERS | forms.POSSESSIVES
    return name.lower() == label.lower() or (
        is_proper and own.may_be(Name.parse(label))
    )


def as_definite(name: str) -> str:
    """For a name that is not in the text: "a nurse", or a speaker such as "user"."""
    first, _, rest = name.partition(" ")
    if rest and first.lower() in ("a", "an", "the"):
        return f"the {rest}"
    is_role = name.islower() and noun_class(name) == "person"
    return f"the {name}" if is_role else name
