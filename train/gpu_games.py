"""Plays a move on every board of a slate, and makes the network's inputs, by way of gpu_games.cu."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from cuda_source import CudaSource
from farm import Positions, View
from slate import DEVICE, Slate

_NONE, _CELL = -1, 4
_FIXED_PLANES = slice(3, 7)


def _coins(points: int) -> np.ndarray:
    """The engine's, which Go's PCG draws from the seeds 1 and 2."""
    state, draws = 1 << 64 | 2, []
    for _ in range(2 * points):
        state = (state * 0x2360ED051FC65DA44385DF649FCCF645 + 0x5851F42D4C957F2D14057B7EF767814F) % 2**128
        high = (state >> 64 ^ state >> 96) * 0xDA942042E4DD58B5 % 2**64
        draws.append((high ^ high >> 48) * (state | 1) % 2**64)
    heads = np.array(draws, np.uint64).reshape(-1, 2)
    coins = np.hstack([heads, ~heads])
    coins[0] = 0
    return coins.view(np.int32)


def _table(views: Sequence[View], white: int, points: int, cells: int) -> np.ndarray:
    """A View of gpu_planes.h."""
    view, (columns, rows) = views[white], views[white].grid
    blank, by_cell = np.full(points, _NONE, np.int32), np.zeros((3, cells), np.int32)
    for holds, places in enumerate([*view.edges, view.cells]):
        blank[[(y + 1) * (columns + 2) + x + 1 for x, y in places]] = holds
    by_cell[:, : len(view.cells)] = (
        np.flatnonzero(blank == _CELL),
        [views[0].cells.index((y, x) if white else (x, y)) for x, y in view.cells],
        view.empty_planes[:, _FIXED_PLANES].copy().view(np.int32)[:, 0],
    )
    return np.concatenate([np.array([columns, rows, len(view.cells)], np.int32), blank, by_cell.ravel()])


class Rules:
    def __init__(self, kinds: Sequence[Sequence[View]], slate: Slate) -> None:
        points = max((columns + 2) * (rows + 2) for (columns, rows) in (views[0].grid for views in kinds))
        tables = np.stack([_table(views, white, points, slate.widest) for views in kinds for white in range(2)])
        self._slate = slate
        self._source = CudaSource(Path(__file__).with_suffix(".cu"), POINTS=points, CELLS=slate.widest)
        self._constants = *(torch.from_numpy(a).to(DEVICE) for a in (tables, _coins(points))), slate.kind, slate.first

    def empty_positions(self, *shape: int) -> Tensor:
        return torch.zeros(*shape, self._slate.boards, 1 + self._slate.widest, dtype=torch.int16, device=DEVICE)

    def new_games(self, random: torch.Generator) -> Tensor:
        games = torch.zeros(self._slate.boards, 3, dtype=torch.int64)
        games[:, 0].random_(generator=random)
        return games.to(DEVICE)

    def advance(
        self, positions: Tensor, moves: Tensor, games: Tensor | None, found: Positions, attempt: int = 0
    ) -> None:
        """Changes the positions, and writes their planes, whether White is to play, and the sequels.

        A move is a cell, or -1 for none, and the mover's win rate before and after it. With games, one that is over
        gives way to a new one. Without them its planes stay as they were.
        """
        shown = found.planes[attempt], found.white_to_play[attempt], found.sequels[attempt]
        self._source.launch(self._slate.boards, *self._constants, positions, moves, games, *shown)
