"""Words as a transformer's word pieces."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from .spelling import BLANK


class Pieces(NamedTuple):
    ids: Tensor
    #: The text's two edges and the pieces of the points come first, then the rest.
    order: Tensor
    #: (n_points, n_leading): 1 where the piece is in the point.
    member: Tensor
    #: The same with rows that add up to 1, and the first column of each.
    means: Tensor
    firsts: Tensor


class Splitter:
    def __init__(self, tokenizer: Any, max_pieces: int, device: torch.device) -> None:
        self.tokenizer = tokenizer.backend_tokenizer
        # A saved tokenizer may have these on, which would lose or add pieces.
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.edges = tokenizer.cls_token_id, tokenizer.sep_token_id
        self.mask = tokenizer.mask_token_id
        self.max_pieces = max_pieces
        self.device = device

    def first_piece(self, word: str) -> int:
        """Of the word in mid-sentence."""
        ids = self.tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return ids[0] if ids else self.mask

    def split(self, words: Sequence[str], points: Sequence[int]) -> Pieces:
        """`words` have their own leading spaces. `BLANK` becomes the model's mask."""
        spelled = [" it" if word is BLANK else word for word in words]
        encoding = self.tokenizer.encode("".join(spelled), add_special_tokens=False)
        ends = list(accumulate(map(len, spelled)))
        offsets = np.array(encoding.offsets, dtype=int).reshape(-1, 2)
        # Each piece goes to the word of its last character; "'s" may span two words.
        owners = np.searchsorted(ends, offsets[:, 1], side="left")
        masked = np.array([word is BLANK for word in words])[owners]
        ids = np.where(masked, self.mask, encoding.ids)
        space = np.array([token in ("Ċ", "Ġ") for token in encoding.tokens], dtype=bool)
        rank = np.arange(len(owners)) - np.searchsorted(owners, owners, side="left")
        # Odd text may not fit: shorten its longest words rather than lose its end.
        keep = np.sort(np.argsort(rank + 99 * space, kind="stable")[: self.max_pieces])
        owners, space = owners[keep], space[keep]
        member = np.zeros((len(points), len(keep) + 2), dtype="float32")
        member[:, 1:-1] = (np.array(points)[:, None] == owners) & ~space
        for row in np.flatnonzero(member.sum(1) == 0).tolist():
            member[row, 1 + np.searchsorted(owners, points[row])] = 1
        leads = member.sum(0) > 0
        leads[[0, -1]] = True
        member = np.ascontiguousarray(member[:, leads])
        arrays = (
            np.r_[self.edges[0], ids[keep], self.edges[1]].astype("int64"),
            np.argsort(~leads, kind="stable"),
            member,
            member / member.sum(1, keepdims=True),
            member.argmax(1),
        )
        return Pieces(*(torch.from_numpy(array).to(self.device) for array in arrays))
