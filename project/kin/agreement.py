"""Compare two passes of the labeller over the same passages."""

from collections import Counter
from collections.abc import Iterable

from spacy_manaphor.papers.markdown import table
from spacy_manaphor.results.schema import Record


def agreement_table(first: Iterable[Record], second: Iterable[Record]) -> str:
    same: Counter[str] = Counter()
    compared: Counter[str] = Counter()

    def compare(what: str, a: object, b: object) -> None:
        compared[what] += 1
        same[what] += a == b

    for passes in zip(first, second, strict=True):
        one, other = (
            {tuple(label["word"]): label for label in (*record["ones"], *record["kin"])}
            for record in passes
        )
        for word in one | other:
            a, b = one.get(word, {}), other.get(word, {})
            if "use" in a:
                compare("the use of *one*", a["use"], b["use"])
            else:
                compare("that another word is an anaphor", bool(a), bool(b))
            for field, what in (("head", "the noun"), ("referent", "the referent")):
                if field in a and field in b and (a[field] or b[field]):
                    compare(f"{what}, as the very same word", a[field], b[field])
    rows = [[what, f"{same[what]} of {count}"] for what, count in compared.items()]
    return table(["the passes agree on", "where either has it"], sorted(rows))
