"""What is stored on a Doc, and the typed views of it."""
