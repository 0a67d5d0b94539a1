"""Spell anaphors out, so that a text can stand alone."""

from .edits import Edit, Rewrite
from .text import DEFAULT_MIN_SCORE, KINDS, check_kinds, rewrite

__all__ = ["DEFAULT_MIN_SCORE", "KINDS", "Edit", "Rewrite", "check_kinds", "rewrite"]
