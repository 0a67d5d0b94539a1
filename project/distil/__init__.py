"""Let `accurate` label more text than the corpus has, for `fast` to learn from."""
