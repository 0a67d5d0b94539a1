"""A character network: who acts with whom, and who speaks to whom."""
