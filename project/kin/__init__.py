"""Labels for *one*, its kin and the chains around them, in present-day text."""
