"""Tell whether stored results belong to a Doc's text.

`Span.as_doc(copy_user_data=True)` hands them to a Doc with a part of that text.
"""

import hashlib

from ..text import forms
from .offsets import all_offsets
from .schema import ATTRIBUTES, Results, spelling

TEXT_HASH = "text_hash"
_PLURAL_WORDS = forms.PLURALS.union(forms.COUNTS)


def hash_text(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def belong_to(results: Results, text: str) -> bool:
    if TEXT_HASH in results:
        return results[TEXT_HASH] == hash_text(text)
    return _fit(results, text)


def _fit(results: Results, text: str) -> bool:
    """Release 0.1 stored no hash, so its offsets have to speak for themselves."""
    offsets = list(all_offsets([results.get(key) for key in (*ATTRIBUTES, "chains")]))
    if any(end > len(text) for _, end in offsets):
        return False
    ones = [*results.get("one_uses", ()), *results.get("one_anaphors", ())]
    if any(spelling(text[slice(*one["word"])]) not in forms.ONES for one in ones):
        return False
    # Gold without a score was typed by hand, and may have a slip in its offsets.
    words = [
        text[slice(*plural["word"])]
        for plural in results.get("plural_anaphors", ())
        if "score" in plural
    ]
    if all(spelling(word) in _PLURAL_WORDS for word in words):
        return True
    # Users may take any word for an anaphor, but not half of one.
    return all(
        text[start:end] == text[start:end].strip()
        and not (_is_inside_word(text, start) or _is_inside_word(text, end))
        for start, end in offsets
        if start >= 0
    )


def _is_inside_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and text[at - 1 : at + 1].isalpha()
