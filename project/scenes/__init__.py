"""Label long runs of novels: who is who, who speaks, and who is in each group."""
