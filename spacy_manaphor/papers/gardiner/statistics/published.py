"""What the thesis prints about its corpus."""

from ..roles import (
    ADVERBIAL,
    APPOSITION,
    COMPLEMENT,
    OBJECT,
    OTHER,
    PREPOSITIONAL,
    QUANTIFIER,
    STRAY,
    SUBJECT,
)
from ..tags import NUMERAL, PRONOUN, Bigram

USES = ("numeric", "generic", "partitive", "anaphoric", "idiomatic")

#: Table 3.2: the size of each test set, and its count of each use.
TEST_SETS = {
    Bigram(-1, "adjective"): (573, (6, 15, 13, 495, 17)),
    Bigram(-1, "conjunction", NUMERAL): (100, (51, 1, 41, 7, 0)),
    Bigram(-1, "conjunction"): (100, (2, 45, 0, 52, 0)),
}
#: Table 3.3, summed over the three sets. "Other" holds Connexor's post-modifiers.
USES_BY_ROLE = {
    SUBJECT: (1, 53, 20, 219, 7),
    COMPLEMENT: (2, 2, 7, 154, 1),
    PREPOSITIONAL: (2, 2, 0, 80, 4),
    OBJECT: (1, 0, 6, 64, 3),
    QUANTIFIER: (53, 2, 0, 5, 1),
    APPOSITION: (0, 0, 0, 14, 0),
    STRAY: (0, 0, 3, 4, 0),
    ADVERBIAL: (0, 0, 1, 1, 1),
    OTHER: (0, 2, 17, 13, 0),
}

#: Table 4.1: anaphors at each distance in sentences.
DISTANCES = {0: 378, 1: 62, 2: 9, 3: 2}
ANAPHORS = sum(DISTANCES.values())
ANY = "any"
#: Tables 4.2 to 4.4: (antecedent's role, anaphor's) at any distance, at 0 and at 1.
ROLE_PAIRS = {
    (SUBJECT, ANY): (174, 156, 13),
    (PREPOSITIONAL, ANY): (90, 71, 15),
    (OBJECT, ANY): (89, 67, 20),
    (COMPLEMENT, ANY): (46, 37, 0),
    (STRAY, ANY): (19, 17, 2),
    (ANY, SUBJECT): (180, 136, 39),
    (ANY, COMPLEMENT): (117, 109, 6),
    (ANY, PREPOSITIONAL): (77, 73, 6),
    (ANY, OBJECT): (55, 42, 10),
    (ANY, APPOSITION): (11, 9, 2),
    (SUBJECT, COMPLEMENT): (79, 77, 1),
    (SUBJECT, SUBJECT): (57, 45, 9),
    (OBJECT, SUBJECT): (40, 26, 13),
    (PREPOSITIONAL, SUBJECT): (39, 29, 9),
    (PREPOSITIONAL, PREPOSITIONAL): (25, 22, 2),
    (COMPLEMENT, SUBJECT): (23, 18, 5),
    (OBJECT, OBJECT): (22, 17, 5),
    (OBJECT, PREPOSITIONAL): (21, 20, 1),
    (SUBJECT, PREPOSITIONAL): (19, 19, 0),
    (SUBJECT, OBJECT): (12, 9, 2),
    (PREPOSITIONAL, OBJECT): (12, 8, 2),
}
#: Table 4.9, whose sums are tables 4.7 and 4.8.
TYPE_BY_RELATION = {
    ("kind", "identical"): 1,
    ("kind", "additional"): 25,
    ("set", "identical"): 1,
    ("set", "contrasting"): 12,
    ("set", "additional"): 64,
    ("individual", "identical"): 4,
    ("individual", "contrasting"): 121,
    ("individual", "additional"): 223,
}

#: Appendix B: how often *one* occurs in the British National Corpus.
ONES = 258_317
#: Table B.1. The rest have an ambiguous or a reflexive tag.
TAGS = {NUMERAL: 181_339, PRONOUN: 54_744}
#: Tables B.2 and B.3.
FREQUENT_BIGRAMS = {
    Bigram(-1, "preposition", NUMERAL): 40_162,
    Bigram(-1, "sentence edge", NUMERAL): 23_493,
    Bigram(-1, "adverb", NUMERAL): 18_077,
    Bigram(-1, "is", NUMERAL): 9_251,
    Bigram(-1, "adjective"): 8_840,
    Bigram(-1, "singular noun", NUMERAL): 8_542,
    Bigram(-1, "determiner"): 6_649,
    Bigram(-1, "article"): 6_624,
    Bigram(-1, "conjunction", NUMERAL): 6_568,
    Bigram(-1, "of", NUMERAL): 6_012,
    Bigram(1, "singular noun", NUMERAL): 73_249,
    Bigram(1, "of", NUMERAL): 62_602,
    Bigram(1, "adjective", NUMERAL): 11_847,
    Bigram(1, "modal"): 8_034,
    Bigram(1, NUMERAL, NUMERAL): 7_072,
    Bigram(1, "conjunction", NUMERAL): 6_786,
    Bigram(1, "preposition"): 5_866,
    Bigram(1, "adverb"): 4_580,
    Bigram(1, "-s verb"): 4_356,
}
#: Tables B.4 to B.7: the size of each likely source, and its commonest word n-gram.
LIKELY_SOURCES = {
    Bigram(-1, "determiner"): (6_649, "that one"),
    Bigram(-1, "article"): (6_624, "the one"),
    Bigram(-1, "adjective"): (8_840, "the only one"),
    Bigram(-1, "ordinal"): (1_585, "first one"),
    Bigram(-1, "wh-determiner"): (1_365, "which one"),
    Bigram(1, "modal"): (8_034, "one can"),
    Bigram(1, "wh-determiner"): (2_233, "one which"),
    Bigram(1, "wh-pronoun"): (2_153, "one who"),
    Bigram(-1, "was/were", NUMERAL): (5_738, "it was one"),
    Bigram(-1, "participle", NUMERAL): (2_263, "'ve got one"),
    Bigram(1, "adverb"): (4_580, "one there ."),
    Bigram(1, "is"): (2_913, "one is the"),
    Bigram(1, "that"): (2_836, "one that 's"),
    Bigram(1, "to"): (1_381, "one to be"),
}
