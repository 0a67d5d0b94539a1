"""Who is listed beside the text, and under what name."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...results.schema import Record
from ..printable import printable


class CastMember(NamedTuple):
    id: int
    name: str  # No other member has it.
    aliases: Sequence[str]
    is_person: bool
    is_narrator: bool
    is_namesake: bool  # Of an earlier member, so that its name has a number.


def read_cast(
    entities: Sequence[Record], quotations: Sequence[Record]
) -> dict[int, CastMember]:
    """The people and speakers, and whatever else has a name, by id."""
    speakers = {quotation.get("speaker") for quotation in quotations}
    cast = {}
    taken: Counter[str] = Counter()
    for entity in entities:
        number, name = entity["id"], entity.get("name")
        is_narrator = entity.get("is_narrator", False)
        is_person = is_narrator or entity.get("kind") in ("person", None)
        if not (is_person or number in speakers or entity.get("is_named", bool(name))):
            continue
        name = printable(name or ("narrator" if is_narrator else "someone"))
        # With one name, two people would hide a link to the wrong one.
        taken[name.lower()] += 1
        if (nth := taken[name.lower()]) > 1:
            name = f"{name} #{nth}"
        aliases = [printable(alias) for alias in entity.get("aliases", ())]
        cast[number] = CastMember(
            number, name, aliases, is_person, is_narrator, nth > 1
        )
    return cast
