"""The only code that reads the parse."""
