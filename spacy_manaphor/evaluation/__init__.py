"""The figures in the docs. Inference imports nothing from here."""
