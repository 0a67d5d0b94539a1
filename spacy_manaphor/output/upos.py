"""A universal part of speech for every word, as CoNLL-U demands."""

import unicodedata

_PENN_TAGS = {
    "ADJ": "AFX JJ JJR JJS",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "EX PRP PRP$ WDT WP WP$",
    "PROPN": "NNP NNPS",
    "PUNCT": "'' `` , . : -LRB- -RRB- HYPH NFP",
    "SCONJ": "",
    "SYM": "# $ SYM",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "ADD FW GW LS XX",
}
_OF_TAG = {tag: pos for pos, tags in _PENN_TAGS.items() for tag in tags.split()}
_OF_CATEGORY = {"N": "NUM", "P": "PUNCT", "S": "SYM"}


def upos(form: str, tag: str, pos: str) -> str:
    """The pipeline's `pos` if it is universal, as "" and SPACE are not, or a guess."""
    if pos in _PENN_TAGS:
        return pos
    if tag in _OF_TAG:
        return _OF_TAG[tag]
    categories = {unicodedata.category(character)[0] for character in form}
    return _OF_CATEGORY.get("".join(categories), "X")
