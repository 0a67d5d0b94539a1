"""The systems of Gardiner (2003), *Identifying and resolving one-anaphora*."""
