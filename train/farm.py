"""Talks to the program in farm/, which keeps the games.

The program first prints each kind of board's cells as JSON. After that the two share a file, which holds for each
group of games every cell's two maps, and for each try every cell's planes and a note on every game. The trainer writes
a group's number and perhaps a network, and the program writes the number back once that group's positions are ready.
The groups that play use only their first try. In a revisit that one is the position itself, and the others follow it.
"""

import json
import struct
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from model import MAPS, PLANES
from slate import Slate

# Two groups play, and the last shows their earlier positions.
GROUPS = REVISITS = 2
PROJECT = Path(__file__).resolve().parent.parent
# What came of a move.
GOES_ON, WON, LOST, DROPPED = range(4)
# The parts of a note.
_NEWS, _MOVE, _PLACE = slice(0, 3), slice(3, 6), slice(6, 9)


class Positions(NamedTuple):
    """All but the maps go by try, and then by row or by game. Only a farm that judges gives win rates."""

    planes: Tensor
    # In a revisit, the built-in network's logits and the searched policy, which is 0 without a search.
    # Otherwise empty unless the farm judges.
    maps: Tensor
    white_to_play: Tensor
    sequels: Tensor
    winrates: Tensor


class Settings(NamedTuple):
    """The program's flags, which its help explains."""

    tries: int
    remembered: int
    seed: int = 1
    threads: int = 1
    judges: bool = False
    searched: float = 0
    playouts: int = 0


def build(folder: Path) -> Path:
    subprocess.run(["go", "build", "-o", folder / "farm", "./train/farm"], cwd=PROJECT, check=True)
    return folder / "farm"


class Farm:
    def __init__(self, program: Path, boards: Mapping[str, int], settings: Settings) -> None:
        with tempfile.NamedTemporaryFile() as shared:
            flags = [f"--{name}={value}" for name, value in dict(settings._asdict(), shared=shared.name).items()]
            command = [str(program.resolve()), *flags, *(f"{board} {count}" for board, count in boards.items())]
            # In a session of its own, so that Ctrl-C stops only the trainer, which then saves.
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
            assert self._process.stdin and self._process.stdout
            self._in, self._out = self._process.stdin, self._process.stdout
            if not (line := self._out.readline()):
                self.close()
                raise ValueError("the farm refused the schedule's boards")
            memory = torch.from_numpy(np.memmap(shared.name, np.uint8, "r+")).view(GROUPS + 1, -1)
        views = [[[(p["X"], p["Y"]) for p in view] for view in kind] for kind in json.loads(line)]
        self.slate = Slate(list(zip(views, boards.values(), strict=True)))
        maps, by_try = memory.tensor_split([self.slate.rows * 4 * MAPS], 1)
        planes, notes = by_try.unflatten(1, (settings.tries, -1)).tensor_split([self.slate.rows * PLANES], 2)
        self._planes = planes.unflatten(2, (-1, PLANES))
        self._maps = maps.view(torch.float32).unflatten(1, (-1, MAPS))
        self._notes = notes.view(torch.float32).unflatten(2, (self.slate.boards, -1))
        self.tries, self.judges, self._remembered = settings.tries, settings.judges, settings.remembered
        self._network, self._awaited = b"", set[int]()

    def use(self, network: bytes) -> None:
        """Has later positions judged and searched by this network file. The first call must come before start."""
        self._network = network

    def start(self) -> None:
        for group in range(GROUPS):
            self._send(group)

    def positions(self, group: int) -> Positions:
        """Waits for a group. What it gives changes with that group's next order."""
        while group in self._awaited:
            if not (ready := self._out.read(1)):
                raise RuntimeError("the farm has stopped")
            self._awaited.remove(ready[0])
        tries = self.tries if group == REVISITS else 1
        maps = self._maps[group] if self.judges or group == REVISITS else torch.empty(0)
        return Positions(self._planes[group, :tries], maps, *self._notes[group, :tries, :, _NEWS].unbind(2))

    def play(self, group: int, moves: Tensor) -> None:
        """Takes for each game the cell, and the mover's win rate before and after it."""
        self._notes[group, 0, :, _MOVE] = moves
        self._send(group)

    def revisit(self, places: Tensor, winrates: Tensor, cells: Tensor) -> None:
        """Takes for each board a place, the win rate there, and cells to try.

        A place is the group and game of a board like it, and which of that game's positions, from 0.
        """
        self._notes[REVISITS, 0, :, _MOVE.start + 1] = winrates
        self._notes[REVISITS, 0, :, _PLACE] = torch.cat([places[:, :2], places[:, 2:] % self._remembered], 1)
        self._notes[REVISITS, 1:, :, _MOVE.start] = cells.mT
        self._send(REVISITS)

    def _send(self, group: int) -> None:
        self._in.write(struct.pack("2I", group, len(self._network)) + self._network)
        self._in.flush()
        self._network = b""
        self._awaited.add(group)

    def close(self) -> None:
        self._process.communicate()
