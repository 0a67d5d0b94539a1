"""Frozen sources of vectors for words, and of features for pairs of words."""
