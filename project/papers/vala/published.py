"""The figures that the paper prints."""

#: The size of the external corpus.
TEXTS, SENTENCES = 798, 651_108
PRONOUNS = {"they": 278, "them": 165, "we": 140, "you": 43, "everybody": 12}
#: The m-anaphors of Pride and Prejudice, in percent of all *they* and *them*.
SHARES = {"they": 32.10, "them": 19.05}
SIZES = {"2": 79.3, "3": 13.2, "4": 3.7, "5 or more": 3.8}
#: Mean and standard deviation, for the first and the second most recent antecedent.
DISTANCES = {
    "Words": ((17.08, 23.80), (33.50, 40.66)),
    "Sentences": ((1.19, 3.18), (2.28, 5.10)),
    "Mentions between": ((1.44, 2.33), (4.21, 4.44)),
}
#: Coefficient and p-value, in the order of `anaphoricity.FEATURES`.
ANAPHORICITY = (
    (0.16, 0.13),
    (-0.18, 0.006),
    (0.27, 0.05),
    (0.08, 0.24),
    (-0.22, 0.07),
    (0.29, 0.08),
    (0.06, 0.31),
    (0.04, 0.21),
)
#: Precision, recall and F1.
SYSTEMS = {
    "RECENT-2": (21.46, 17.68, 19.39),
    "RECENT-3": (23.73, 30.10, 26.54),
    "RECENT-4": (21.43, 38.82, 27.62),
    "RANDOM": (30.02, 29.11, 29.56),
    "RULE": (39.23, 17.45, 24.16),
    "LEE": (46.78, 9.91, 16.36),
    "M-LCS": (41.35, 37.81, 39.50),
    "M-TREE": (41.94, 44.88, 43.36),
}
BY_SIZE = {
    2: (48.14, 52.90, 50.41),
    3: (35.92, 34.77, 35.34),
    4: (36.74, 12.87, 19.06),
}
#: MUC, B-cubed, CEAF-e and their mean. For the oracle the paper has only the mean.
COREFERENCE = {
    "alone": (42.3, 39.5, 32.4, 38.1),
    "with M-TREE": (43.4, 40.0, 31.9, 38.7),
    "with an oracle": (44.8,),
}
#: M-TREE's threshold in table 8, and its precision there on the validation set.
THRESHOLD, PRECISION = 0.89, 78.9
