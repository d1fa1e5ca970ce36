"""Picks the positions that are worth learning.

A gradient costs as much as ten moves of play, and its size follows the win rate's error, which play has already found.
So a position is picked in proportion to that error, and counts for that much less. The mean gradient stays the same.
"""

import torch
from torch import Tensor

# Every error counts as this much larger, since the policy and the advantages are to learn everywhere.
LEAST_ERROR = 0.05


def pick(errors: Tensor, shares: Tensor, kinds: Tensor, steps: int) -> tuple[Tensor, Tensor]:
    """Gives by step and game a position on that game's kind of board, as a flat index, and its weight.

    Errors and shares go by game and position, and a position is to count for its share. Games of a kind lie together.
    """

    def scaled(values: Tensor) -> Tensor:
        """To an average of steps for a game of each kind."""
        sums = values.new_zeros(len(kinds)).index_add(0, kinds, values.sum(1))
        return (values * (steps * kinds.bincount()[kinds] / sums[kinds])[:, None]).flatten()

    due = scaled(shares.double() * (errors.nan_to_num().abs() + LEAST_ERROR))
    # Even spacing keeps a game's picks apart. The margin keeps a rounding error from reaching into the next kind.
    offset = torch.empty(()).uniform_(1e-6, 1 - 1e-6)
    marks = torch.arange(len(kinds) * steps, dtype=due.dtype, device=due.device) + offset
    picks = torch.searchsorted(due.cumsum(0), marks).view(-1, steps)
    picks = picks.gather(1, torch.rand(picks.shape, device=due.device).argsort(1)).mT
    return picks, (scaled(shares.double()) / due)[picks].float()
