"""The network for plural anaphors."""
