"""The networks for the use, the antecedent and the sense of *one*."""
