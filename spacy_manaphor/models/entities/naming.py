"""The name that a mention gives, and the sort that follows from it."""

from ...text import forms
from ...text.given_names import FEMALE, MALE
from ...text.honorifics import TITLES
from ...text.kinship import FEMALE_KIN, MALE_KIN
from ...text.names import Name
from ...text.roster import Roster
from ...text.traits import NAMES, Sort, name_end
from ...text.words import Words

_SEXED = {MALE: Sort.MALE_NAME, FEMALE: Sort.FEMALE_NAME, None: Sort.NAME}
_MEN, _WOMEN = forms.MALE_NOUNS | MALE_KIN, forms.FEMALE_NOUNS | FEMALE_KIN


def name_at(words: Words, head: int, roster: Roster) -> tuple[Name | None, int]:
    """The name that ends at this word, and where it starts."""
    if head in words.opaque:
        if words.opaque[head] == "name":
            return roster.parse(words.text[head].lstrip("@")), head
        return Name("", (words.lower[head],)), head
    lower, is_tagged = words.lower[head], words.tag[head].startswith("NNP")
    if words.text[head].islower() and not (is_tagged and roster.is_proper(lower)):
        return None, head
    if words.tag[head].startswith("PRP") or lower in forms.PRONOUNS | forms.PLURALS:
        return None, head
    first = head
    while first > max(0, head - 6) and (step := _name_before(words, first)):
        first -= step
    last = name_end(words, head)
    is_tagged = is_tagged or (
        words.text[head].istitle() and "-" in words.text[first:head]
    )
    text = (
        " ".join(words.text[first : last + 1]).replace(" - ", "-").replace(" . ", " ")
    )
    name = roster.parse(text)
    if name is None or not (is_tagged or name.title or roster.is_proper(lower)):
        return None, head
    if "of" in name.parts or last > head:
        name = Name("", (" ".join(name.parts),))
    while first < head and words.lower[first].rstrip(".") not in TITLES:
        if len(words.lower[first].rstrip(".")) == 1 or name.parts[0].startswith(
            words.lower[first].rstrip(".")
        ):
            break
        first += 1
    return name, first


def hyphened_name_end(words: Words, i: int) -> int | None:
    """From "Smith" the "Jones" of "Smith-Jones", and likewise in "Jack-o-Lantern"."""
    for last in (i + 2, i + 4):
        if last >= len(words) or words.text[last - 1] != "-":
            break
        if not (words.touches(last - 1) and words.touches(last)):
            break
        if words.text[last].istitle():
            return last if words.text[i].istitle() else None
        if len(words.text[last]) > 3:
            break
    return None


def _name_before(words: Words, i: int) -> int:
    """How many more words the name has just before this one."""
    if i >= 4 and hyphened_name_end(words, i - 4) == i:
        return 4
    return int(_continues_name(words, i))


def _continues_name(words: Words, i: int) -> bool:
    before = words.text[i - 1]
    if words.paragraph[i - 1] != words.paragraph[i] or i - 1 in words.opaque:
        return False
    if before in (".", "-"):
        word = words.lower_at(i - 2)
        joins = word in forms.DOTTED_TITLES if before == "." else words.touches(i)
        return joins and words.touches(i - 1) and words.text[i - 2][0].isupper()
    if before in ("de", "van", "von", "da", "du") or before.isdigit():
        return words.tag_at(i - 2) == "NNP"
    is_capital = before[0].isupper() or (
        words.tag[i - 1] == "NNP" and not before.islower()
    )
    return is_capital and before != "I"


def named_sort(
    words: Words, i: int, sort: int, name: Name | None, roster: Roster
) -> int:
    if name is not None:
        if sort == Sort.PLURAL_NAME and words.lower[i].endswith("s"):
            return sort
        return _SEXED[roster.sex(name) or roster.sex(roster.identify(name).key or name)]
    lower = words.lower[i].rstrip(".")
    if sort in NAMES or (lower in MALE_KIN | FEMALE_KIN and words.tag[i] != "NNS"):
        if lower in _MEN or lower in _WOMEN:
            return Sort.MAN if lower in _MEN else Sort.WOMAN
        return Sort.PEOPLE if sort == Sort.PLURAL_NAME else Sort.PERSON
    return sort
