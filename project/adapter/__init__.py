"""Adapt the top layers of the `accurate` preset's encoder to anaphora."""
