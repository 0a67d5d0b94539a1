"""One-anaphora: uses, antecedents and sense."""
