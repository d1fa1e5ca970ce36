"""Talks to the program in farm/, which keeps the games.

The program first prints each kind of board's cells as JSON. After that the two share a file, which holds for each
group of games and each try the planes of every cell and then a note on every game. The first try is the move that is
played, and the others are taken back. The trainer writes a group's number, and the
program writes it back once it has played that group's moves.
"""

import json
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from model import PLANES
from slate import Slate

GROUPS = 2
PROJECT = Path(__file__).resolve().parent.parent
# What came of a move.
GOES_ON, WON, LOST, DROPPED = range(4)
# A note has the farm's two numbers, then the trainer's three.
_NEWS, _NOTE = 2, 5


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
            memory = torch.from_numpy(np.memmap(shared.name, np.uint8, "r+")).view(GROUPS, tries, -1)
        views = [[[(p["X"], p["Y"]) for p in view] for view in kind] for kind in json.loads(line)]
        self.slate = Slate(list(zip(views, boards.values(), strict=True)))
        self._planes = memory[..., : self.slate.rows * PLANES].unflatten(2, (-1, PLANES))
        self._notes = memory[..., self.slate.rows * PLANES :].view(torch.float32).unflatten(2, (-1, _NOTE))
        self.tries = tries
        for group in range(GROUPS):
            self._send(group)

    def positions(self) -> tuple[Tensor, Tensor]:
        """Waits for the next group. Gives by try its planes, and by game whether White is to play and the sequel."""
        if not (group := self._out.read(1)):
            raise RuntimeError("the farm has stopped")
        self._group = group[0]
        return self._planes[self._group], self._notes[self._group, ..., :_NEWS]

    def play(self, moves: Tensor) -> None:
        """Takes for each try and game of that group the cell, and the mover's win rate before and after it."""
        self._notes[self._group, ..., _NEWS:] = moves
        self._send(self._group)

    def _send(self, group: int) -> None:
        self._in.write(bytes([group]))
        self._in.flush()

    def close(self) -> None:
        self._process.communicate()
