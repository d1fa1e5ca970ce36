"""The settings of a run. schedule.toml explains each."""

import dataclasses
import tomllib
from pathlib import Path

import numpy as np

from model import KINDS


@dataclasses.dataclass
class Schedule:
    channels: int
    blocks: list[str]
    hidden: int
    moves: int
    stride: int
    tries: int
    searched: float
    playouts: int
    rates: list[tuple[float, float]]
    boards: dict[str, int]

    @property
    def positions(self) -> float:
        return self.rates[-1][0] * 1e6

    def rate(self, positions: int) -> float:
        millions, rates = zip(*self.rates, strict=True)
        return float(np.interp(positions / 1e6, millions, rates))


def load(path: Path) -> Schedule:
    try:
        schedule = Schedule(**tomllib.loads(path.read_text()))
    except (TypeError, tomllib.TOMLDecodeError) as error:
        raise ValueError(f"{path}: {error}") from error
    if schedule.channels not in (64, 128, 256):
        raise ValueError(f"{path}: channels must be 64, 128 or 256")
    if min(schedule.tries, schedule.stride, schedule.moves) < 2 or schedule.moves % schedule.stride:
        raise ValueError(f"{path}: tries and stride must be at least 2, and moves a multiple of stride")
    if not 0 < schedule.searched <= 1 or schedule.playouts < 2:
        raise ValueError(f"{path}: searched must be above 0 and at most 1, and playouts at least 2")
    if "pooled" not in schedule.blocks or not set(schedule.blocks) <= KINDS.keys():
        raise ValueError(f"{path}: each block must be one of {', '.join(KINDS)}, and at least one pooled")
    if not schedule.rates or schedule.rates != sorted(schedule.rates):
        raise ValueError(f"{path}: rates must be in order of positions")
    return schedule
