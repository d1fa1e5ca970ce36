"""A batch of boards of any sizes, as one long list of cells."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if ON_GPU else "cpu")

type Points = Sequence[tuple[int, int]]

# What a convolution reads besides the cell itself, clockwise from the right.
_AROUND = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
_ACROSS = [(1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2), (2, -1)]
NEIGHBOURS, BRIDGES = range(2)


def _steps(points: Points) -> np.ndarray:
    """By stencil and cell, eight bytes: how far down the list each tap lies, or 0 if it is off the board."""
    index = {point: i for i, point in enumerate(points)}
    steps = [
        [[0, *(index.get((x + dx, y + dy), i) - i for dx, dy in stencil), 0] for i, (x, y) in enumerate(points)]
        for stencil in (_AROUND, _ACROSS)
    ]
    return np.array(steps, np.int8).view(np.int64)[..., 0]


class Slate:
    """Every batch has the same boards in the same order, so a GPU meets only one shape."""

    def __init__(self, kinds: Sequence[tuple[Sequence[Points], int]]) -> None:
        """Takes, for each kind of board, its cells with Black and with White to play, and how many there are."""
        by_colour = [[np.tile(_steps(views[colour]), count) for views, count in kinds] for colour in range(2)]
        self._steps = torch.from_numpy(np.stack([np.concatenate(steps, 1) for steps in by_colour])).to(DEVICE)
        self.cells = torch.tensor([len(views[0]) for views, count in kinds for _ in range(count)], device=DEVICE)
        self.kind = torch.repeat_interleave(torch.tensor([count for _, count in kinds], device=DEVICE))
        self.boards, self.rows, self.widest = len(self.cells), int(self.cells.sum()), int(self.cells.max())
        self.first = self.cells.cumsum(0) - self.cells
        self.board = torch.repeat_interleave(self.cells)
        self._place = self.board * self.widest + torch.arange(self.rows, device=DEVICE) - self.first[self.board]
        # Lets a mean over the board act as a sum: an advantage counts the same however much is empty around it.
        self.size_weight = ((self.cells.sqrt() - 12) / 6)[:, None]

    def steps(self, white_to_play: Tensor) -> Tensor:
        """Where each row's taps are, by stencil. White sees the board mirrored."""
        return torch.where(white_to_play[self.board] > 0, self._steps[1], self._steps[0])

    def by_board(self, rows: Tensor) -> Tensor:
        """Gives each board as many cells as the largest, by adding zeros."""
        padded = rows.new_zeros(self.boards * self.widest, *rows.shape[1:])
        return padded.index_copy(0, self._place, rows).unflatten(0, (self.boards, self.widest))

    def by_row(self, boards: Tensor) -> Tensor:
        return boards.flatten(0, 1).index_select(0, self._place)
