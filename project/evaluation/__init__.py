"""The figures in the docs."""
