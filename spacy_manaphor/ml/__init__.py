"""Encoders and the layers that the three components share."""
