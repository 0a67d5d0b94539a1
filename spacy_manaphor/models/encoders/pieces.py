"""Words as a transformer's word pieces."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .spelling import BLANK


class Pieces(NamedTuple):
    ids: Tensor
    #: The text's two edges and the pieces of the points come first, then the rest.
    order: Tensor
    n_leading: int
    #: Places in that order: each point's first piece, and the later pieces of any.
    firsts: Tensor
    laters: Tensor
    #: The point of each later piece, and the points that have any.
    owners: Tensor
    long: Tensor
    #: How many pieces each point has: (n_points, 1)
    sizes: Tensor

    def totals(self, X: Tensor, dim: int = 0) -> Tensor:
        """Sums over each point's pieces, which lie along this dimension."""
        firsts = X.index_select(dim, self.firsts)
        return firsts.index_add_(dim, self.owners, X.index_select(dim, self.laters))

    def means(self, states: Tensor) -> Tensor:
        return self.totals(states) / self.sizes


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
        member = np.zeros((len(points), len(keep) + 2), dtype=bool)
        member[:, 1:-1] = (np.array(points)[:, None] == owners) & ~space
        for row in np.flatnonzero(~member.any(1)).tolist():
            member[row, 1 + np.searchsorted(owners, points[row])] = True
        return self._pieces(np.r_[self.edges[0], ids[keep], self.edges[1]], member)

    def _pieces(self, ids: NDArray[np.int_], member: NDArray[np.bool_]) -> Pieces:
        """member: For each point and piece, whether the piece is in the point."""
        leads = member.sum(0) > 0
        leads[[0, -1]] = True
        member = member[:, leads]
        firsts, sizes = member.argmax(1), member.sum(1, keepdims=True)
        member[np.arange(len(member)), firsts] = False
        owners, laters = member.nonzero()
        order = np.argsort(~leads, kind="stable")
        arrays = ids, order, firsts, laters, owners, np.unique(owners), sizes
        ids_, order_, *rest = (
            torch.from_numpy(array.astype("int64")).to(self.device) for array in arrays
        )
        return Pieces(ids_, order_, member.shape[1], *rest)
