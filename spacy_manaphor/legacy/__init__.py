"""Released architectures that the presets no longer use. Saved models still do."""
