"""The network that says what an anaphor takes over from its antecedent."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.util import registry
from thinc.api import Model, use_ops

from ...results.schema import SENSE_FIELDS, Record, Results
from ...results.words import by_word
from ...text.fill import has_rival, make_fill
from ...text.lexicon import attribute, noun_class
from ...text.phrases import Modifier, Phrase, determiner, noun_phrase, one_phrase
from ...text.words import Words
from ..base import AnaphorModel
from ..encoders.base import Encoder, Encoding
from ..features import Featurizer, feature_id
from ..layers import Floats, Ints
from ..losses import binary_loss, label_loss, softmax
from ..pairs import Nodes, Pairs, PairScorer, View
from ..settings import check_labels
from ..windows import Window
from .uses import with_context

# The columns of the scores. An anaphor has a row, and then each modifier has one.
_TYPE, _RELATION, _FATE, _FILLS = slice(0, 3), slice(3, 6), slice(6, 9), 9
_FATES = ("dropped", "inherited", "contrasting")
_TYPES = ("kind", "set", "individual")
_RELATIONS = ("identical", "additional", "contrasting")

# A modifier of the anaphor and one of the antecedent. None stands for the head.
_Compared = tuple[Modifier | None, Modifier | None]


class Link(NamedTuple):
    own: Phrase
    antecedent: Phrase


class SenseInputs(NamedTuple):
    words: Words
    links: list[Link]
    nodes: Nodes
    pairs: Pairs
    runs: Ints


class SenseModel(AnaphorModel):
    """Each modifier of the antecedent is paired with each word of the anaphor's."""

    def __init__(
        self,
        encoder: Encoder,
        network: Model,
        features: Featurizer,
        types: Sequence[str],
        relations: Sequence[str],
        no_fill_below: float,
    ) -> None:
        super().__init__(encoder, network)
        self.features = features
        self.types = types
        self.relations = relations
        self.no_fill_below = no_fill_below

    def select(self, window: Window, given: Sequence[Record]) -> list[Link]:
        words, links = window.words, []
        for one, record in by_word(words, window.ones, given).items():
            heads = words.within(record.get("antecedent_head") or (0, 0))
            if heads:
                antecedent = noun_phrase(words, heads[-1], without=one)
                window.extra.add(antecedent.head)
                links.append(Link(one_phrase(words, one), antecedent))
        return links

    def select_gold(self, window: Window, gold: Results) -> list[Link]:
        anaphors = gold.get("one_anaphors") or ()
        labelled = [record for record in anaphors if record.keys() & SENSE_FIELDS]
        return self.select(window, labelled)

    def preprocess(
        self, window: Window, encoding: Encoding, selected: list[Link]
    ) -> SenseInputs:
        words, points = window.words, set(window.points)
        runs, pairs, ids = [], [], []
        for link in selected:
            for n, run in enumerate(_comparisons(link)):
                runs.append(len(run))
                for own, other in run:
                    left = _point(link.own, own, points, link.own.head)
                    pairs.append((left, _point(link.antecedent, other, points, left)))
                    ids.append(_compare(words, link, own, other, whole=n == 0))
        at = sorted({i for pair in pairs for i in pair})
        view = View(window, encoding, self.features(words, at))
        found = view.pairs(*np.searchsorted(at, pairs).T)
        found = found._replace(ids=np.concatenate([found.ids, np.array(ids)], axis=1))
        nodes = with_context(
            view.nodes, words, at, [link.own.head for link in selected]
        )
        return SenseInputs(words, selected, nodes, found, np.array(runs))

    def targets(self, inputs: SenseInputs, gold: Results) -> Any:
        words, rows = inputs.words, []
        for own, antecedent in inputs.links:
            label = by_word(words, [own.head], gold["one_anaphors"])[own.head]
            row = np.zeros(_FILLS + 1, dtype="int64")
            row[_TYPE] = [label.get("antecedent_type") == t for t in self.types]
            row[_RELATION] = [label.get("relation") == r for r in self.relations]
            row[_FILLS] = label["fill"] is not None if "fill" in label else -1
            rows.append(row)
            for modifier in antecedent.modifiers:
                row = np.zeros(_FILLS + 1, dtype="int64")
                row[_FATE], row[_FILLS] = _gold_fates(words, modifier, label), -1
                rows.append(row)
        return np.array(rows)

    def loss(
        self, inputs: SenseInputs, scores: Floats, targets: Any
    ) -> tuple[float, Floats]:
        gradient = np.zeros_like(scores)
        total, gradient[:, _FILLS] = binary_loss(
            scores[:, _FILLS], targets[:, _FILLS], 0.5
        )
        for columns, weight in ((_TYPE, 0.5), (_RELATION, 1.0), (_FATE, 1.0)):
            loss, part = label_loss(scores[:, columns], targets[:, columns] > 0)
            total += weight * loss
            gradient[:, columns] = weight * part
        return total, gradient

    def postprocess(
        self, scored: Iterable[tuple[SenseInputs, Floats]], given: Sequence[Any]
    ) -> list[Record]:
        records = []
        for inputs, scores in scored:
            at = 0
            for link in inputs.links:
                end = at + 1 + len(link.antecedent.modifiers)
                records.append(
                    _sense(self, inputs.words, link, scores[at], scores[at + 1 : end])
                )
                at = end
        return records


def _comparisons(link: Link) -> list[list[_Compared]]:
    """The pairs that are pooled into each row of scores."""
    own = [None, *link.own.modifiers]
    runs: list[list[_Compared]] = [
        [(a, b) for a in own] for b in link.antecedent.modifiers
    ]
    return [[*((a, None) for a in own), *(pair for run in runs for pair in run)], *runs]


def _point(
    phrase: Phrase, part: Modifier | None, points: set[int], default: int
) -> int:
    """The word of the modifier that has an encoding."""
    options = [part.root, *range(part.last, part.first - 1, -1)] if part else []
    return next((i for i in [*options, phrase.head] if i in points), default)


def _compare(
    words: Words, link: Link, own: Modifier | None, other: Modifier | None, whole: bool
) -> list[int]:
    def role(part: Modifier | None) -> str:
        if part is None:
            return "head"
        dep = words.dep[part.root]
        return (
            f"{dep} {words.lower[part.root] if dep == 'prep' else words.tag[part.root]}"
        )

    def kind(part: Modifier | None) -> str:
        return attribute(words.lemma[part.root]) if part else ""

    def word(part: Modifier | None) -> str:
        return words.lemma[part.root] if part else ""

    head, one = link.antecedent.head, link.own.head
    alike = kind(own) == kind(other) if kind(own) and kind(other) else None
    match = f"{alike} {word(own) == word(other)}"
    counts = (
        f"{min(2, len(link.own.modifiers))} {min(3, len(link.antecedent.modifiers))}"
    )
    rivals = [m for m in link.antecedent.modifiers if m != other and kind(m)]
    rivalled = any(kind(m) == kind(own) for m in rivals)
    repeated = other is not None and has_rival(words, head, other)
    features = [
        f"{whole} {role(own)} {role(other)}",
        f"{whole} {match} {rivalled}",
        f"{whole} {counts}",
        f"{kind(other)} {repeated}",
        f"{kind(own)} {other is None}",
        f"{kind(own)} {kind(other)}",
        f"{word(own)}",
        f"{word(other)}",
        f"{determiner(words, one)} {determiner(words, head)} {words.tag[head]}",
        f"{other and max(-4, min(2, other.root - head))} {role(other)}",
    ]
    return [feature_id(feature) for feature in features]


def _gold_fates(words: Words, modifier: Modifier, label: Record) -> list[bool]:
    """Which fates fit the labels: several, if one of the two lists is missing."""
    lists = [label.get(fate) for fate in _FATES[1:]]
    fits = [
        any(modifier.root in words.within(s) for s in spans or ()) for spans in lists
    ]
    if any(fits):
        return [False, *fits]
    return [True, *(spans is None for spans in lists)]


def _is_unopposed(words: Words, own: Phrase, modifier: Modifier) -> bool:
    """Size and shape are in no contrast with a material: "a larger [bronze] one"."""
    kinds = {attribute(words.lemma[m.root]) for m in own.modifiers}
    word = words.lemma[modifier.root]
    is_material = attribute(word) == "material" or noun_class(word) == "substance"
    return is_material and bool(kinds) and kinds <= {"size", "shape"}


def _sense(
    model: SenseModel, words: Words, link: Link, scores: Floats, by_modifier: Floats
) -> Record:
    modifiers = link.antecedent.modifiers
    fates = np.array([softmax(row[_FATE]) for row in by_modifier]).reshape(-1, 3)
    for row, modifier in zip(fates, modifiers, strict=True):
        if _is_unopposed(words, link.own, modifier):
            row[1:] = row[1:].sum(), 0
    columns = list(map(model.relations.index, _RELATIONS))
    relations = softmax(scores[_RELATION])[columns]
    # Both parts of the network have a view on contrast, and the record must agree.
    contrast = (relations[2] + fates[:, 2].max(initial=0)) / 2
    relations[:2] *= (1 - contrast) / (relations[:2].sum() + 1e-9)
    relations[2] = contrast
    relation = _RELATIONS[relations.argmax()]
    if relation != "contrasting":
        fates[:, 2] = 0
    elif modifiers:
        fates[fates[:, 2].argmax(), 2] = 1
    chosen = {
        fate: [m for m, row in zip(modifiers, fates, strict=True) if row.argmax() == n]
        for n, fate in enumerate(_FATES)
    }
    head = link.antecedent.head
    inherited = [
        m
        for m in chosen["inherited"]
        if words.dep[m.root] not in ("poss", "nummod") and not has_rival(words, head, m)
    ]
    fill = make_fill(words, link.own, head, inherited)
    return {
        "word": words.offsets(link.own.head),
        "antecedent_type": model.types[int(scores[_TYPE].argmax())],
        "relation": relation,
        "inherited": [words.offsets(m.first, m.last) for m in inherited],
        "contrasting": [words.offsets(m.first, m.last) for m in chosen["contrasting"]],
        "fill": fill if scores[_FILLS] > model.no_fill_below else None,
    }


@registry.architectures("spacy_manaphor.SenseModel.v1")
def build_sense_model(
    encoder: Any,
    features: Featurizer,
    width: int,
    rows: int,
    types: Sequence[str] = _TYPES,
    relations: Sequence[str] = _RELATIONS,
    no_fill_below: float = -1.0,
) -> Model:
    """width: Of the hidden layers.
    rows: Of each table of hashed features.
    types, relations: The labels, in the order of the network's columns.
    no_fill_below: A logit. Having no fill is rare and costs the user an edit, so by
        default it needs clear evidence.
    """
    with use_ops("numpy"):
        network = PairScorer("sense_model", _FILLS + 1, width, rows)
    return SenseModel(
        encoder,
        network,
        features,
        check_labels("types", types, _TYPES),
        check_labels("relations", relations, _RELATIONS),
        no_fill_below,
    )
