"""Choose a set of entities for each plural anaphor."""
