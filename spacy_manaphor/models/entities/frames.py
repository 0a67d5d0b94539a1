"""Stretches of a text whose speaker is known beforehand, such as a letter."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ...text.letters import find_letters
from ...text.words import Words
from .memory import Entity, Given, Memory
from .naming import name_at


class Frame(NamedTuple):
    words: range
    speaker: Entity | None
    hearer: Entity | None
    #: Whether the quotations in it are its speaker's too.
    is_speech: bool


def letter_frames(
    words: Words, memory: Memory, offset: int, given: dict[int, Given]
) -> Iterator[Frame]:
    """The writer of each letter is who signs it. This adds to `given`."""

    def key_at(i: int) -> Hashable:
        name, _ = name_at(words, i, memory.roster)
        if i in given or name is None:
            return given.get(i)
        return memory.cast.get(name) or memory.roster.identify(name).key

    for letter in find_letters(words):
        writer = key_at(letter.writer)
        reader = None if letter.reader is None else key_at(letter.reader)
        # "M. Vane" may be any of the family, and what leads up to a quotation says who.
        has_initial = len(words.lower_at(letter.writer - 1).rstrip(".")) < 2 and (
            words.paragraph[letter.writer - 1] == words.paragraph[letter.writer]
            and words.text[letter.writer - 1] not in ",\"'"
        )
        if letter.is_quoted and (writer is None or has_initial):
            continue
        if writer is None or writer == reader:
            writer = Given("letter", offset + words.start[letter.writer])
            given[letter.writer] = writer
        speaker = memory.keyed(writer)
        is_whole_text = offset == 0 and len(letter.words) > 0.8 * len(words)
        if is_whole_text and not letter.is_quoted and memory.narrator is None:
            memory.set_narrator(speaker)
        hearer = memory.keyed(reader) if reader and reader != writer else None
        yield Frame(letter.words, speaker, hearer, letter.is_quoted)
