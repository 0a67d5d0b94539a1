"""The pipeline factories. spaCy imports this module whenever it makes a pipeline."""

from contextlib import suppress
from typing import Any

from spacy.language import Language

from . import entity_scorer  # noqa: F401
from .entity_tracker import EntityTracker
from .one_antecedent import OneAntecedent
from .one_classifier import OneClassifier
from .pipe import Scorer
from .plural_clusterer import PluralClusterer


def _defaults(scorer: str, **extra: None) -> dict[str, Any]:
    return {
        "preset": None,
        "model": None,
        "encoder": None,
        "threshold": None,
        "scorer": {"@scorers": f"spacy_manaphor.{scorer}.v1"},
        **extra,
    }


@Language.factory(
    "entity_tracker",
    assigns=["doc._.entities", "doc._.quotations"],
    requires=["token.tag", "token.dep"],
    default_config=_defaults(
        "EntityScorer", cast=None, chains_prefix=None, span_prefix=None
    ),
    default_score_weights={"entity_conll_f": 0.7, "speaker_acc": 0.3},
)
def make_entity_tracker(
    nlp: Language,
    name: str,
    preset: str | None,
    model: Any,
    encoder: str | None,
    threshold: float | None,
    cast: str | None,
    chains_prefix: str | None,
    span_prefix: str | None,
    scorer: Scorer | None,
) -> EntityTracker:
    pipe = EntityTracker(
        nlp,
        name,
        {"model": model},
        preset=preset,
        encoder=encoder,
        threshold=threshold,
        scorer=scorer,
    )
    pipe.cast_path = cast
    # A saved pipe brings its own rows, so a missing file is an error only when used.
    with suppress(OSError):
        _ = pipe.cast
    pipe.chains_prefix, pipe.span_prefix = chains_prefix, span_prefix
    return pipe


@Language.factory(
    "one_classifier",
    assigns=["doc._.one_uses"],
    requires=["token.tag", "token.dep"],
    default_config=_defaults("UseScorer"),
    default_score_weights={"one_use_acc": 1.0, "one_anaphoric_f": 0.0},
)
def make_one_classifier(
    nlp: Language,
    name: str,
    preset: str | None,
    model: Any,
    encoder: str | None,
    threshold: float | None,
    scorer: Scorer | None,
) -> OneClassifier:
    return OneClassifier(
        nlp,
        name,
        {"model": model},
        preset=preset,
        encoder=encoder,
        threshold=threshold,
        scorer=scorer,
    )


@Language.factory(
    "one_antecedent",
    assigns=["doc._.one_anaphors"],
    requires=["token.tag", "token.dep", "doc._.one_uses"],
    default_config=_defaults("AntecedentScorer", sense=None, items=None),
    default_score_weights={
        "one_antecedent_acc": 0.6,
        "one_relation_acc": 0.2,
        "one_fill_acc": 0.2,
    },
)
def make_one_antecedent(
    nlp: Language,
    name: str,
    preset: str | None,
    model: Any,
    sense: Any,
    encoder: str | None,
    threshold: float | None,
    scorer: Scorer | None,
    items: Any = None,
) -> OneAntecedent:
    return OneAntecedent(
        nlp,
        name,
        {"model": model, "sense": sense, "items": items},
        preset=preset,
        encoder=encoder,
        threshold=threshold,
        scorer=scorer,
    )


@Language.factory(
    "plural_clusterer",
    assigns=["doc._.plural_anaphors"],
    requires=["token.tag", "token.dep"],
    default_config=_defaults("PluralScorer", chains_prefix=None),
    default_score_weights={
        "plural_f": 0.8,
        "plural_split_f": 0.0,
        "plural_left_alone": 0.0,
        "plural_kind_acc": 0.2,
    },
)
def make_plural_clusterer(
    nlp: Language,
    name: str,
    preset: str | None,
    model: Any,
    encoder: str | None,
    threshold: float | None,
    chains_prefix: str | None,
    scorer: Scorer | None,
) -> PluralClusterer:
    pipe = PluralClusterer(
        nlp,
        name,
        {"model": model},
        preset=preset,
        encoder=encoder,
        threshold=threshold,
        scorer=scorer,
    )
    pipe.chains_prefix = chains_prefix
    return pipe
