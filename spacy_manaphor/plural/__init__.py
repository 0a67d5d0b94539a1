"""Plural anaphors and their members."""
