"""Corpora, validation and scoring. Inference imports nothing from here."""
