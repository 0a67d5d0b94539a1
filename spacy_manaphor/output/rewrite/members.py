"""Find the words that name each member of a plural."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from spacy.tokens import Doc, Span

from ...results.records import Member, PluralAnaphor
from ...results.schema import Record
from ...text import forms
from ...text.lexicon import noun_class
from ...text.phrases import mention_extent
from ...text.traits import is_name
from ...text.words import Words, read_words

_PRONOUNS = forms.PRONOUNS | forms.PLURALS


@dataclass(frozen=True)
class MemberWords:
    """A member's linked word, and its name. Either may lie in an earlier Doc."""

    words: Words
    head: int
    name: str | None
    # Where the name stands, unless it is a speaker's label or the user's own.
    name_words: Words
    name_range: range

    @property
    def noun(self) -> int:
        """The head of the name, if that is in the text."""
        return head_in(self.name_words, self.name_range)

    @property
    def keys(self) -> set[str]:
        """The words by which to know this member in a list."""
        keys = {self.words.lower[self.head]}
        if self.name_range:
            keys.add(self.name_words.lower[self.noun])
        elif self.name:
            keys.add(self.name.split()[-1].lower())
        for person in (forms.SPEAKER, forms.HEARER, forms.HE, forms.SHE):
            if keys & person:
                keys |= person - (forms.POSSESSIVES - {"her"})
        return keys


class MemberReader:
    """Reads the words of each Doc once, however many members lie in it."""

    def __init__(self, doc: Doc, words: Words) -> None:
        self._doc = doc
        self._words = {doc: words}

    def read(self, anaphor: PluralAnaphor, record: Record) -> list[MemberWords] | None:
        """The anaphor's members, or None if they can't be told apart as words."""
        mentions = []
        stored_members = record.get("members", ())
        for member, stored in zip(anaphor.members, stored_members, strict=True):
            head = member.head
            words = self._words_of(head.doc)
            # The stored offsets are exact even inside a merged token.
            exact = head.doc is self._doc
            inside = words.within(
                stored["head"] if exact else (head.idx, head.idx + len(head))
            )
            if not inside or words.opaque.get(inside[-1]) == "address":
                return None
            mentions.append(self._mention(member, words, head_in(words, inside)))
        return None if _run_together(mentions) or _end_title(mentions) else mentions

    def _mention(self, member: Member, words: Words, head: int) -> MemberWords:
        name = " ".join((member.name or "").split()) or None
        if name is None and words.lower[head] not in _PRONOUNS:
            inside = _words_in(words, member.span)
            first, last = mention_extent(words, head)
            inside = inside if len(inside) > 1 else range(first, last + 1)
            name = words.quoted(inside[0], inside[-1])
            return MemberWords(words, head, name, words, _completed(words, inside))
        place = member.span if member.name_span is None else member.name_span
        name_words = self._words_of(place.doc)
        inside = _find(name_words, _words_in(name_words, place), name)
        return MemberWords(
            words, head, name, name_words, _completed(name_words, inside)
        )

    def _words_of(self, doc: Doc) -> Words:
        if doc not in self._words:
            self._words[doc] = read_words(doc)
        return self._words[doc]


def _run_together(mentions: Sequence[MemberWords]) -> bool:
    """A noun that leads straight into a name is its title or a misread verb."""
    return any(
        a.words is b.words
        and a.head + 1 == b.head
        and a.words.text[a.head].islower()
        and is_name(b.words, b.head)
        and a.words.lower[a.head] not in _PRONOUNS
        and a.words.sentence[a.head] == b.words.sentence[b.head]
        for a, b in pairwise(mentions)
    )


def _end_title(mentions: Sequence[MemberWords]) -> bool:
    """True for "the Wind" in "saw Gone with the Wind", if that was not seen as one."""
    nouns = {m.noun for m in mentions if m.name_range}
    for mention in mentions:
        words, first = mention.name_words, mention.name_range.start
        if first > 2 and words.text[first] == "the" and is_name(words, mention.noun):
            opens = first - 2 == words.sentence_of(first).start
            is_other = words.text[first - 2].istitle() and first - 2 not in nouns
            if words.tag[first - 1] == "IN" and is_other and not opens:
                return True
    return False


def _words_in(words: Words, span: Span) -> range:
    return words.within((span.start_char, span.end_char))


def _find(words: Words, inside: range, name: str | None) -> range:
    for first in inside:
        for last in range(first, inside.stop):
            if words.quoted(first, last) == name:
                return range(first, last + 1)
    return range(0)


def head_in(words: Words, inside: Sequence[int]) -> int:
    """The last word before any "of" that hangs on no other of these words."""
    lowers = [words.lower[i] for i in inside]
    nouns = inside[: lowers.index("of", 1)] if "of" in lowers[1:] else inside
    roots = [i for i in nouns if words.head[i] == i or words.head[i] not in inside]
    return (roots or nouns)[-1]


def _completed(words: Words, inside: range) -> range:
    """The name with what it needs to stand alone: "the Bank of England", "room 4"."""
    if not inside or words.lower[inside[-1]] in _PRONOUNS:
        return inside
    if len(inside) == 1 and inside[0] in words.opaque:
        return inside
    head, first, last = head_in(words, inside), inside[0], inside[-1]
    if is_name(words, head):
        start, end = mention_extent(words, head)
        if words.lower[start] in forms.DETERMINERS | forms.POSSESSIVES:
            is_plain = words.lower_at(first - 1) == "the" or words.tag[head] == "NNPS"
            if (
                is_plain
                or (first == last and noun_class(words.lower[head]) == "person")
                or words.lower[start] != "the"
                or words.text[start + 1].istitle()
            ):
                first = min(first, start)
        if end > last and words.text[end].istitle():
            is_person = words.lower[first].rstrip(".") in forms.TITLES
            last = last if is_person else end
    before = words.tag_at(first - 1)
    if len(words.text[first].rstrip(".")) == 1 and before == "NN" and first == last:
        first -= 1  # "plan B"
    elif words.text[head].islower() and words.tag[first] not in ("DT", "PRP$"):
        # The parser may have given the article to a later word.
        first -= words.lower_at(first - 1) in ("a", "an", "the") or before == "PRP$"
    if words.tag_at(last + 1) == "CD" and words.head[last + 1] == last:
        last += 1
    return range(first, last + 1)
