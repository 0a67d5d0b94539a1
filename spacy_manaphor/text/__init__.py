"""The only code that reads the raw text and its parse."""
