"""The plain data of entities and quotations, in which an entity is known by its id."""

# Pydantic copies a mutable default for each instance.
# ruff: noqa: RUF012

from collections.abc import Container, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictInt, model_validator

from ..text.cast import EntityKind
from .fields import FieldError, Head, Offsets, Record, Results, Score, Stretch, Strict

ENTITY_ATTRIBUTES = ("entities", "quotations")
ENTITY_KEYS = (*ENTITY_ATTRIBUTES, "coverage")

_Id = Annotated[StrictInt, Field(ge=0)]


class _MentionData(Strict):
    head: Head
    span: Offsets | None = None
    score: Score = 1.0

    @model_validator(mode="after")
    def _head_is_inside(self) -> Self:
        span, head = self.span, self.head
        if span and not (span[0] < head[1] and head[0] < span[1]):
            raise ValueError(
                f"the head {list(head)} lies outside the span {list(span)}: "
                "correct both together"
            )
        return self


class EntityData(Strict):
    id: _Id
    name: str | None = None
    aliases: list[str] = []
    is_named: bool = False
    kind: EntityKind | None = None
    is_narrator: bool = False
    mentions: list[_MentionData] = []
    members: list[_Id] = []
    #: In gold data only.
    gender: Literal["male", "female"] | None = None
    #: In a piece of a long text: earlier ids that turned out to be this entity.
    absorbed: list[_Id] = []


class QuotationData(Strict):
    span: Offsets
    speaker: _Id | None = None
    addressees: list[_Id] = []
    score: Score = 1.0


class CoverageData(Strict):
    """How complete the gold entities and quotations are."""

    entities: Literal["all", "people", "some"] = "all"
    quotations: bool = True
    unknown: list[Stretch] = []


def name_of(entity: Record) -> str | None:
    """What a cast and a network call the entity. A description is no name."""
    if entity.get("is_named", True) and (name := (entity.get("name") or "").strip()):
        return name
    return "Narrator" if entity.get("is_narrator") else None


def coverage_of(gold: Results) -> Record:
    """The coverage with all its keys. Unless it says otherwise, a list is complete."""
    return {
        "entities": "some" if gold.get("entities") is None else "all",
        "quotations": gold.get("quotations") is not None,
        "unknown": [],
        **(gold.get("coverage") or {}),
    }


def entity_keys_in(data: Mapping[str, Any]) -> list[str]:
    """Which of `ENTITY_KEYS` hold our data.

    Users' records may have fields of their own by these names, as a tweet has.
    """
    entities, quotations, coverage = map(data.get, ENTITY_KEYS)
    quotes = any(isinstance(q.get("span"), list | tuple) for q in _dicts(quotations))
    mentions = any(_are_mentions(entity.get("mentions")) for entity in _dicts(entities))
    # Speakers need no mentions.
    speakers = quotes and any("speaker" in q for q in _dicts(quotations))
    keys = ["entities"] * (mentions or entities == [] or (speakers and bool(entities)))
    keys += ["quotations"] * (quotes or quotations == [])
    return keys + ["coverage"] * (bool(keys) and isinstance(coverage, dict))


def _dicts(items: Any) -> list[Record]:
    listed = items if isinstance(items, list | tuple) else ()
    return [item for item in listed if isinstance(item, dict)]


def _are_mentions(items: Any) -> bool:
    return isinstance(items, list | tuple) and (
        not items
        or any(isinstance(item, int | list | tuple) for item in items)
        or any(item.keys() & {"head", "span"} for item in _dicts(items))
    )


def check_entities(results: Results) -> None:
    """Check what refers to what, then put mentions and quotations in text order."""
    entities, quotations = (results.get(key) or [] for key in ENTITY_ATTRIBUTES)
    ids: set[int] = set()
    for n, entity in enumerate(entities):
        if entity["id"] in ids:
            raise FieldError(
                ["entities", n, "id"],
                f"two entities have the id {entity['id']}: give each its own",
            )
        ids.add(entity["id"])
        entity.setdefault("mentions", [])
    _check_mentions(entities)
    for n, entity in enumerate(entities):
        path, members = ("entities", n, "members"), entity.get("members", ())
        _check_ids(path, members, ids)
        if entity["id"] in members:
            raise FieldError(path, "the entity is its own member: remove that member")
        entity["mentions"].sort(key=lambda mention: mention["head"])
    spans = set()
    for n, quotation in enumerate(quotations):
        if (speaker := quotation.get("speaker")) is not None:
            _check_ids(["quotations", n, "speaker"], [speaker], ids)
        _check_ids(
            ["quotations", n, "addressees"], quotation.get("addressees", ()), ids
        )
        if (span := tuple(quotation["span"])) in spans:
            raise FieldError(
                ["quotations", n], f"{list(span)} has two records: keep one"
            )
        spans.add(span)
    quotations.sort(key=lambda quotation: (quotation["span"][0], -quotation["span"][1]))


def _check_ids(path: Sequence[Any], given: Sequence[int], ids: Container[int]) -> None:
    for number in given:
        if number not in ids:
            raise FieldError(
                path,
                f"no entity has the id {number}: add it to the entities first, or "
                "remove it here",
            )
    if len(set(given)) < len(given):
        raise FieldError(path, f"{list(given)} has an entity twice: keep one")


def _check_mentions(entities: Sequence[Record]) -> None:
    """Mentions may share a head, as "Ann" and "Ann and Tom" do, but not a span too."""
    owners: dict[tuple[int, ...], int] = {}
    for n, entity in enumerate(entities):
        for m, mention in enumerate(entity["mentions"]):
            head = mention["head"]
            place = (*head, *(mention.get("span") or head))
            if place in owners:
                raise FieldError(
                    ["entities", n, "mentions", m],
                    f"{head} is already a mention of entity {owners[place]}: keep "
                    "one, or give them different spans",
                )
            owners[place] = entity["id"]
