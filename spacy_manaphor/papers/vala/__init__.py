"""The systems of Vala, Piper & Ruths (2016), "The More Antecedents, the Merrier"."""
