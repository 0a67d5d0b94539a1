"""Make a config that trains our components on top of a frozen base pipeline."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import Lemmatizer
from spacy.util import CONFIG_SECTION_ORDER
from thinc.api import Config

from ..pipeline.pipe import AnaphorPipe
from ..pipeline.presets import ANAPHOR_COMPONENTS, COMPONENTS, preset_folder
from .labels import TAUGHT_BY, teaches

_TEMPLATE = Path(__file__).with_name("template.cfg")
#: The sections that replace the template's when training starts from weights.
_ADAPTATION = Path(__file__).with_name("adaptation.cfg")
_EVALUATIONS = 4


class _Schedule(NamedTuple):
    steps: int
    rate: float


_FROM_SCRATCH, _FROM_WEIGHTS = _Schedule(2000, 0.002), _Schedule(100, 0.0005)


class Plan(NamedTuple):
    """What to train. Without `labels`, the data is taken to have every sort."""

    components: Collection[str]
    preset: str
    from_scratch: bool
    labels: Counter[str] | None = None
    encoder: Path | None = None

    def has_labels(self, component: str, part: str = "model") -> bool:
        return self.labels is None or teaches(self.labels, component, part)

    def trains(self, component: str) -> bool:
        return component in self.components and self.has_labels(component)


def make_config(nlp: Language, base: str, plan: Plan) -> tuple[Config, list[str]]:
    """The config for the pipeline `nlp`, loaded from `base`, and what it will do."""
    preset_folder(plan.preset)
    if not any(map(plan.trains, COMPONENTS)):
        raise ValueError(
            f"The training data has no labels for {' or '.join(plan.components)}. "
            "See what it holds with `manaphor validate`."
        )
    ours = {
        pipe.factory: name
        for name, pipe in nlp.pipeline
        if isinstance(pipe, AnaphorPipe)
    }
    frozen = [name for name in nlp.pipe_names if name not in ours.values()]
    components: dict[str, Any] = {name: {"source": base} for name in frozen}
    metas = [nlp.get_pipe_meta(name) for name in frozen]
    if not plan.from_scratch:
        # Rules learn nothing, frozen or not. With every sourced component frozen,
        # `spacy debug data` would demand enough examples for a new pipeline.
        frozen = [name for name in frozen if hasattr(nlp.get_pipe(name), "update")]
    notes = []
    # Another tracker's entities would change the answers of a saved plural_clusterer.
    keeps_own = "plural_clusterer" in ours and "entity_tracker" not in ours
    has_tracker = plan.trains("entity_tracker") or not keeps_own
    for component in COMPONENTS if has_tracker else ANAPHOR_COMPONENTS:
        if plan.from_scratch and plan.trains(component):
            components[component], start = _new_networks(component, plan), None
        elif component in ours:
            if plan.encoder is not None:
                raise ValueError(
                    f"The {component} in {base} keeps its own encoder setting. Leave "
                    "out --encoder, or change `encoder` in that pipeline's config.cfg."
                )
            components[component] = {"source": base, "component": ours[component]}
            start = f"the weights in {base}"
        else:
            components[component] = {**_factory(component, plan), "preset": plan.preset}
            start = f"the {plan.preset} preset's weights"
        if not plan.trains(component):
            frozen.append(component)
            metas.append(nlp.get_factory_meta(component))
        notes.append(f"{component}: {_describe(component, plan, start)}")

    schedule = _FROM_SCRATCH if plan.from_scratch else _FROM_WEIGHTS
    settings = {
        "nlp": {
            "lang": nlp.lang,
            "pipeline": list(components),
            "batch_size": nlp.batch_size,
            "tokenizer": nlp.config["nlp"]["tokenizer"],
        },
        "components": components,
        "training": {
            "max_steps": schedule.steps,
            "eval_frequency": schedule.steps // _EVALUATIONS,
            "frozen_components": frozen,
            "optimizer": {"learn_rate": {"initial_rate": schedule.rate}},
            "score_weights": {
                score: None
                for meta in metas
                for score in meta.default_score_weights or ()
            },
        },
        "initialize": {
            "before_init": {"base": base},
            "components": _lemmatizer_tables(nlp, base),
        },
    }
    config = Config().from_disk(_TEMPLATE, interpolate=False)
    if not plan.from_scratch:
        adaptation = Config().from_disk(_ADAPTATION, interpolate=False)
        config["training"] |= adaptation["training"]
    _update(config, settings)
    # Unlike `spacy train`, `spacy debug` fills in no defaults.
    complete = nlp.default_config.merge(config)
    return Config(complete, section_order=CONFIG_SECTION_ORDER), notes


def _lemmatizer_tables(nlp: Language, base: str) -> dict[str, Any]:
    loader = {"@misc": "spacy_manaphor.BaseLookups.v1", "base": base}
    return {
        name: {"lookups": {**loader, "component": name}}
        for name, pipe in nlp.pipeline
        if isinstance(pipe, Lemmatizer)
    }


def _factory(component: str, plan: Plan) -> dict[str, Any]:
    if plan.encoder is None:
        return {"factory": component}
    return {"factory": component, "encoder": str(plan.encoder.resolve())}


def _new_networks(component: str, plan: Plan) -> dict[str, Any]:
    """The preset's architectures without its weights, where there are labels."""
    parts = Config().from_disk(preset_folder(plan.preset) / component / "preset.cfg")
    taught = {
        name: part for name, part in parts.items() if plan.has_labels(component, name)
    }
    return {**_factory(component, plan), **taught}


def _describe(component: str, plan: Plan, start: str | None) -> str:
    if component not in plan.components:
        return f"keeps {start}."
    if not plan.trains(component):
        labels = " or ".join(TAUGHT_BY[component]["model"])
        return f"keeps {start}, since the data has no labelled {labels}."
    note = f"trains from {start or 'scratch'}."
    if "sense" in TAUGHT_BY[component] and not plan.has_labels(component, "sense"):
        result = "sense model stays as it is" if start else "sense fields will be None"
        note += f" The data has no labelled senses, so the {result}."
    return note


def _update(section: dict[str, Any], settings: dict[str, Any]) -> None:
    # Config.merge drops the settings of a function unless both sides name it.
    for key, value in settings.items():
        if isinstance(value, dict) and key in section:
            _update(section[key], value)
        else:
            section[key] = value
