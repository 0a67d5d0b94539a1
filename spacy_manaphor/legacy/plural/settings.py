"""The plural model's constants. `build_plural_resolver` says what each one means."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Candidates
    max_back: int
    max_ahead: int
    max_antecedents: int
    max_earlier_anaphors: int
    shortlist: int
    # Clustering
    min_link: float
    join_above: float
    merge_above: float
    affinity_prior: float
    # Decoding
    temperature: float
    kept_answers: int
    compared_sets: int
    continues_above: float
    deference: float
    doubt: float
    set_above: float
    unsure_sets: float
    mention_share: float
    hearer_share: float
