"""The experiments of the paper, on open data."""
