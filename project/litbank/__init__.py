"""LitBank's annotated excerpts as gold records."""
