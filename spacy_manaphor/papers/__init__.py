"""The published systems of Gardiner (2003) and of Vala, Piper and Ruths (2016)."""
