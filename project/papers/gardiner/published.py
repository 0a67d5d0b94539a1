"""What the thesis prints about its systems."""

from spacy_manaphor.papers.gardiner import rules

LABELLED_USES = 773
#: Appendix B: the share of *one* among the words of the British National Corpus.
ONES_PERCENT = 0.26

#: Table 3.4: precision and recall.
CLASSIFIER = {
    "numeric": (66.7, 91.5),
    "generic": (49.3, 60.6),
    "partitive": (69.7, 83.6),
    "anaphoric": (86.9, 85.4),
}
#: Tables 3.5 and 3.6: how often a rule fired, and the true uses where it was wrong.
RULE_ERRORS = {
    rules.OF_PLURAL: (74, {"anaphoric": 27, "generic": 1}),
    rules.OF_SINGULAR: (36, {"partitive": 9}),
    rules.QUANTIFIES: (60, {"anaphoric": 9, "generic": 1}),
    rules.MODAL: (22, {"anaphoric": 4}),
    rules.VERB_CHAIN: (34, {"anaphoric": 25}),
    rules.ANIMATE: (13, {"anaphoric": 3}),
    rules.DEFAULT: (453, {"numeric": 4, "generic": 4}),
}
#: Tables 4.5 and 4.6: % of antecedents found, of all 451 and of the first 50.
RANKERS = {
    "previous phrase": (29.5, 36.0),
    "previous subject": (31.0, 36.0),
    "heuristic": (33.5, 38.0),
    "salience": (33.9, 42.0),
    "counts": (None, 24.0),
    "counts + grammar": (None, 42.0),
}
#: Table 4.10, where a row is unambiguous: the baseline's words, a property of the
#: antecedent, whether it contrasts, and the hits without it and with it.
PROPERTY_HITS = (
    ("longing urgent teacher", "wife", True, 27_480, 1_152),
    ("insecticide systemic", "contact", True, 82_200, 53_450),
    ("names additional", "secular", True, 22_560_000, 747_200),
    ("players single", "39", True, 12_900_000, 6_109_000),
    ("players single", "British", False, 12_900_000, 4_006_000),
    ("experience concentrated", "theatrical", False, 1_096_000, 47_580),
    ("version basic North", "evangelical", False, 49_300_000, 138_000),
    ("concept important", "majority", False, 7_430_000, 6_400_000),
)
