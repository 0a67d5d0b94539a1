"""The thesis's tables on our labels, as Markdown."""
