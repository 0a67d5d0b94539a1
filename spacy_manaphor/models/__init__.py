"""The networks, their features and their decoding."""
