"""The tables that compare the two papers with the presets."""
