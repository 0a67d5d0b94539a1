"""The discourse model: who is who, and who speaks to whom."""
