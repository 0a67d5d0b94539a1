"""Enter each linked node in the memory."""

from typing import TYPE_CHECKING

from ...text.given_names import FEMALE, MALE
from ...text.names import Name
from ...text.phrases import mention_extent
from ...text.traits import NAMES, Sort, name_end
from .memory import Entity, Given, Memory, Turn
from .nodes import EAR, VOICE, Place, sex_of, shelf_of

if TYPE_CHECKING:
    from .reader import Reader

_INTRODUCTIONS = (["my", "name", "is"], ["my", "name", "'s"], ["call", "me"])
# In paragraphs. Someone who was last seen before this is not in the scene.
_ABSENT = 20
# An entity's nouns attract every later use, so one guess must not add to them.
_SURE = 0.7


def note(reader: "Reader", n: int, entity: Entity, score: float) -> None:
    nodes, memory = reader.nodes, reader.memory
    sort, i = nodes.sort[n], nodes.word[n]
    entity.seen = max(entity.seen, reader.clock + i)
    if sort in (VOICE, EAR):
        _note_turn(reader, n, entity)
        return
    entity.count += 1
    entity.add_sex(sex_of(sort))
    if _worth(sort) > _worth(entity.sort):
        entity.sort = sort
    memory.touch(entity, shelf_of(sort))
    _note_place(reader, n, entity)
    if (key := reader.key(n)) is not None:
        memory.add_key(entity, key)
    if name := nodes.name[n]:
        _note_name(reader, n, name, entity)
    elif sort > Sort.ONES:
        if score >= _SURE or entity.count == 1:
            memory.add_noun(entity, nodes.noun[n], reader.owner(n))
        if entity.description is None and nodes.place[n] != Place.VOCATIVE:
            entity.description = nodes.words.quoted(*mention_extent(nodes.words, i))


def _note_place(reader: "Reader", n: int, entity: Entity) -> None:
    nodes = reader.nodes
    place, role = nodes.place[n], nodes.role[n]
    now, paragraph = reader.clock + nodes.word[n], reader.page + nodes.paragraph[n]
    if nodes.quote[n] < 0:
        entity.seen_in_narration, entity.narrated = now, paragraph
        entity.acted = now if role == 1 else entity.acted
    if place == Place.TAG:
        entity.tagged = paragraph
    elif place == Place.VOCATIVE:
        entity.called = paragraph
    elif place != Place.NARRATION and nodes.sort[n] > Sort.HEARER:
        entity.discussed = paragraph
    if role == 1:
        entity.subject = now
    if role in (1, 2, 3):
        entity.governor = reader.clock + nodes.governor[n]


def _note_name(reader: "Reader", n: int, name: Name, entity: Entity) -> None:
    nodes, memory = reader.nodes, reader.memory
    words, first = nodes.words, nodes.name_start[n]
    if not entity.names:
        entity.add_sex(memory.roster.likely_sex(name), 2)
    entity.add_name(name)
    entity.add_spelling(words.quoted(first, name_end(words, nodes.word[n])))
    entity.sex = entity.sex or sex_of(nodes.sort[n])
    memory.index(entity, name)
    identity = reader.identities[n]
    if identity and identity.key:
        other = memory.by_key.get(identity.key)
        if other is None:
            memory.add_key(entity, identity.key)
        elif n in reader.given and _may_absorb(entity, other):
            # The user's chain is incomplete, and the name joins it to the rest.
            memory.merge(entity, other)
    if name.title:
        memory.add_noun(entity, name.title, None)
    if nodes.place[n] == Place.VOCATIVE and nodes.quote[n] >= 0 and memory.turns:
        memory.turns[-1].called = entity
    if any(words.lower[max(0, first - len(s)) : first] == s for s in _INTRODUCTIONS):
        speaker = reader.party(n, VOICE).entity
        if speaker and not speaker.names and _may_absorb(speaker, entity):
            memory.merge(speaker, entity)


def _note_turn(reader: "Reader", n: int, entity: Entity) -> None:
    memory, paragraph = reader.memory, reader.page + reader.nodes.paragraph[n]
    last = memory.turns[-1] if memory.turns else None
    if reader.nodes.sort[n] == EAR:
        entity.heard = paragraph
        if last and last.hearer is not entity:
            last.hearer = entity
            last.speaker.add_partner(entity)
            entity.add_partner(last.speaker)
        return
    entity.spoke = paragraph
    memory.touch(entity, "people")
    memory.touch(entity, "speakers")
    if last and paragraph - last.paragraph > 1:
        last = None
    if last and last.speaker is entity:
        last.paragraph = paragraph
        return
    entity.turns += 1
    memory.turns.append(Turn(paragraph, entity))
    if last is None or last.called is None:
        return
    was_talking = len(memory.turns) > 2 and memory.turns[-3].speaker is entity
    if entity.is_narrator:
        _name_narrator(memory, entity, last.called.current())
    elif was_talking and entity.tagged == paragraph:
        _name_stranger(memory, entity, last.called.current())


def _name_narrator(memory: Memory, narrator: Entity, called: Entity) -> None:
    """The narrator answers to a name that the narration itself never uses."""
    roster, votes = memory.roster, memory.narrator_votes
    keys = [key for key in called.keys if isinstance(key, Name)]
    if called is narrator or len(keys) < len(called.keys) or called.turns > 2:
        return
    own = [key for key in narrator.keys if isinstance(key, Name)]
    fits = all(roster.may_be_one(a, b) for a in keys for b in own)
    if keys and fits and not any(map(roster.is_narrated, keys)):
        votes[called] += 1
        if votes[called] > len(own):
            memory.merge(narrator, called)


def _name_stranger(memory: Memory, stranger: Entity, called: Entity) -> None:
    """Someone known only as "a stout man" answers to the name of one who is away."""
    is_away = stranger.spoke - max(called.narrated, called.spoke) > _ABSENT
    fits = {stranger.likely_sex, called.likely_sex} != {MALE, FEMALE}
    if is_away and fits and not (stranger.names or stranger.keys or called.is_narrator):
        memory.merge(called, stranger)


def _may_absorb(entity: Entity, other: Entity) -> bool:
    sources = (key.source for key in entity.keys if isinstance(key, Given))
    is_named = any(isinstance(key, Name) for key in entity.keys)
    is_apart = is_named or other.is_narrator or any(map(other.has_given, sources))
    return entity is not other and not is_apart


def _worth(sort: int) -> int:
    return -1 if sort < 0 else 2 if sort in NAMES else int(sort > Sort.ONES)
