"""One-anaphora and split antecedents for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .output.json import from_json, to_json
from .pipeline import factories as _factories  # noqa: F401
from .pipeline.loading import load
from .results.extensions import register_extensions
from .results.records import (
    Entity,
    Member,
    Mention,
    OneAnaphor,
    OneUse,
    PluralAnaphor,
    Quotation,
)

if TYPE_CHECKING:
    from .long import resolve_long
    from .output.chains import merge_chains
    from .output.html import render
    from .output.rewrite import rewrite
    from .pipeline.dialogue import from_turns

__all__ = [
    "Entity",
    "Member",
    "Mention",
    "OneAnaphor",
    "OneUse",
    "PluralAnaphor",
    "Quotation",
    "from_json",
    "from_turns",
    "load",
    "merge_chains",
    "render",
    "resolve_long",
    "rewrite",
    "to_json",
]

# spaCy imports this package for every pipeline it makes, so these wait until used.
_LAZY = {
    "from_turns": ".pipeline.dialogue",
    "merge_chains": ".output.chains",
    "render": ".output.html",
    "resolve_long": ".long",
    "rewrite": ".output.rewrite",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


register_extensions()
