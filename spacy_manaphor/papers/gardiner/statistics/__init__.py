"""The thesis's tables that describe a labelled corpus."""
