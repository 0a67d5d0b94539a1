"""The components, their factories and their scorers."""
