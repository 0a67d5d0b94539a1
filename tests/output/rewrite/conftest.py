import re

import pytest

from spacy_manaphor import Member, OneAnaphor, PluralAnaphor, from_turns

_MARK = re.compile(r"\[(?P<member>[^]=]+)(?:=(?P<name>[^]]+))?\]|<(?P<anaphor>[^>]+)>")


def _unmark(marked):
    return _MARK.sub(lambda m: m["member"] or m["anaphor"], marked)


@pytest.fixture(scope="session")
def link(base):
    """Parse a text or turns, and link each <anaphor> to all the [members].

    [He=Ivo] is a member with a name. For <one>, the member is the antecedent.
    """

    def make(marked, kind="split", score=1.0):
        if isinstance(marked, str):
            doc = base(_unmark(marked))
        else:
            doc = from_turns(base, [(who, _unmark(text)) for who, text in marked])
            marked = "\n".join(text for _, text in marked)
        members, tokens = [], []
        for match in _MARK.finditer(marked):
            start = len(_unmark(marked[: match.start()]))
            end = start + len(match["member"] or match["anaphor"])
            span = doc.char_span(start, end, alignment_mode="expand")
            if match["anaphor"]:
                tokens.append(span[-1])
            else:
                members.append(Member(span, name=match["name"]))
        if tokens[0].lower_ in ("one", "ones"):
            head = members[0].span[-1]
            doc._.one_anaphors = [
                OneAnaphor(t, None, head, score=score) for t in tokens
            ]
        else:
            doc._.plural_anaphors = [
                PluralAnaphor(t, kind, members, score=score) for t in tokens
            ]
        return doc

    return make
