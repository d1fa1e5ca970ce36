"""Talks to the program in farm/, which keeps the games.

The program first prints each kind of board's cells as JSON. After that the two share a file, which holds for each
group of games every cell's two maps, those of the built-in network, and for each try every cell's planes and a note on
every game. The first try is the move that is played, and the others are taken back. The trainer writes a group's
number, how many tries to make, whether to ask the built-in network, and perhaps a network of its own. The program
writes the number back once it has made those moves.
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

GROUPS = 2
PROJECT = Path(__file__).resolve().parent.parent
# What came of a move.
GOES_ON, WON, LOST, DROPPED = range(4)
# A note has the farm's three numbers, then the trainer's three.
_NEWS, _NOTE = 3, 6


class Positions(NamedTuple):
    """All go by try, and then by row or by game. Without a network the farm leaves out the maps and win rates."""

    planes: Tensor
    # Only the first try has maps, and the built-in network's logits if they were asked for.
    maps: Tensor
    priors: Tensor
    white_to_play: Tensor
    sequels: Tensor
    winrates: Tensor


def build(folder: Path) -> Path:
    subprocess.run(["go", "build", "-o", folder / "farm", "./train/farm"], cwd=PROJECT, check=True)
    return folder / "farm"


class Farm:
    def __init__(self, program: Path, boards: Mapping[str, int], tries: int, seed: int, threads: int) -> None:
        with tempfile.NamedTemporaryFile() as shared:
            flags = [f"--shared={shared.name}", f"--tries={tries}", f"--seed={seed}", f"--threads={threads}"]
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
            memory = torch.from_numpy(np.memmap(shared.name, np.uint8, "r+")).view(GROUPS, -1)
        views = [[[(p["X"], p["Y"]) for p in view] for view in kind] for kind in json.loads(line)]
        self.slate = Slate(list(zip(views, boards.values(), strict=True)))
        maps, by_try = memory.tensor_split([self.slate.rows * 8 * MAPS], 1)
        planes, notes = by_try.unflatten(1, (tries, -1)).tensor_split([self.slate.rows * PLANES], 2)
        self._planes = planes.unflatten(2, (-1, PLANES))
        self._maps, built_in = maps.view(torch.float32).unflatten(1, (2, -1, MAPS)).chunk(2, 1)
        self._priors = built_in[..., 0]
        self._notes = notes.view(torch.float32).unflatten(2, (-1, _NOTE))
        self.tries, self._network, self._has_network = tries, b"", False
        self._judged = [False] * GROUPS

    def use(self, network: bytes) -> None:
        """Has the positions after all later moves judged by this network file."""
        self._network, self._has_network = network, True

    @property
    def judged(self) -> bool:
        """Whether the latest positions came with maps and win rates."""
        return self._judged[self._group]

    def start(self) -> None:
        for group in range(GROUPS):
            self._send(group, 1, priors=True)

    def positions(self) -> Positions:
        """Waits for the next group."""
        if not (group := self._out.read(1)):
            raise RuntimeError("the farm has stopped")
        self._group = group[0]
        news = self._notes[self._group, ..., :_NEWS].unbind(2)
        return Positions(self._planes[self._group], self._maps[self._group], self._priors[self._group], *news)

    def play(self, moves: Tensor, priors: bool = False) -> None:
        """Takes for some tries and each game of that group the cell, and the mover's win rate before and after it."""
        self._notes[self._group, : len(moves), :, _NEWS:] = moves
        self._send(self._group, len(moves), priors)

    def _send(self, group: int, tries: int, priors: bool) -> None:
        self._in.write(struct.pack("4I", group, tries, priors, len(self._network)) + self._network)
        self._in.flush()
        self._network, self._judged[group] = b"", self._has_network

    def close(self) -> None:
        self._process.communicate()
