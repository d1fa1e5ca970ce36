"""Talks to the program in farm/, which keeps the games.

The program first describes each kind of board in JSON. After that the two share a file, which holds for each
group of games every cell's two maps, and for each try every cell's planes and a note on every game. The trainer writes
a group's number and perhaps a network, and the program writes the number back once that group's positions are ready.
The groups that play use only their first try. In a revisit that one is the position itself, and the others follow it.
"""

import base64
import json
import struct
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

import netfile
from model import MAPS, PLANES, Net, Outputs
from slate import Points, Slate

# Two groups play, and the last shows their earlier positions.
GROUPS = REVISITS = 2
PROJECT = Path(__file__).resolve().parent.parent
# The parts of a note.
_NEWS, _MOVE, _PLACE = slice(0, 3), slice(3, 6), slice(6, 9)


class Positions(NamedTuple):
    """All but the maps go by try, and then by row or by game."""

    planes: Tensor
    # The logits and the advantages. In a revisit, the built-in network's logits and the searched policy or 0.
    maps: Tensor
    white_to_play: Tensor
    sequels: Tensor
    winrates: Tensor

    def outputs(self, slate: Slate) -> Outputs:
        policy, advantages = slate.by_board(self.maps).unbind(2)
        return Outputs(policy, advantages, self.winrates[0].logit(1e-6), slate.by_board(self.planes[0, :, 0]) > 0)


class View(NamedTuple):
    """A kind of board as the network sees it with one colour to play."""

    cells: Points
    # The points beyond the top, bottom, left and right.
    edges: Sequence[Points]
    empty_planes: np.ndarray

    @property
    def grid(self) -> tuple[int, int]:
        columns, rows = (max(along) + 1 for along in zip(*self.cells, strict=True))
        return columns, rows


class Settings(NamedTuple):
    """The program's flags, which its help explains."""

    tries: int
    remembered: int
    seed: int = 1
    threads: int = 1
    searched: float = 0
    playouts: int = 0


def build(folder: Path) -> Path:
    subprocess.run(["go", "build", "-o", folder / "farm", "./train/farm"], cwd=PROJECT, check=True)
    return folder / "farm"


def _arguments(program: Path, boards: Mapping[str, int]) -> list[str]:
    return [str(program.resolve()), *(f"{board} {count}" for board, count in boards.items())]


def _kinds(line: bytes) -> list[list[View]]:
    if not line:
        raise ValueError("the farm refused the schedule's boards")

    def view(told: dict[str, Any]) -> View:
        cells, *edges = ([(p["X"], p["Y"]) for p in points] for points in (told["Cells"], *told["Edges"]))
        return View(cells, edges, np.frombuffer(base64.b64decode(told["EmptyPlanes"]), np.uint8).reshape(-1, PLANES))

    return [[view(told) for told in kind] for kind in json.loads(line)]


def describe(program: Path, boards: Mapping[str, int]) -> list[list[View]]:
    """Gives each kind of board with Black and with White to play."""
    return _kinds(subprocess.run(_arguments(program, boards), stdout=subprocess.PIPE, check=False).stdout)


class Farm:
    def __init__(self, program: Path, boards: Mapping[str, int], settings: Settings) -> None:
        with tempfile.NamedTemporaryFile() as shared:
            flags = [f"--{name}={value}" for name, value in dict(settings._asdict(), shared=shared.name).items()]
            # In a session of its own, so that Ctrl-C stops only the trainer, which then saves.
            self._process = subprocess.Popen(
                _arguments(program, boards) + flags,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
            assert self._process.stdin and self._process.stdout
            self._in, self._out = self._process.stdin, self._process.stdout
            if not (line := self._out.readline()):
                self.close()
            views = [[view.cells for view in kind] for kind in _kinds(line)]
            memory = torch.from_numpy(np.memmap(shared.name, np.uint8, "r+")).view(GROUPS + 1, -1)
        self.slate = Slate(list(zip(views, boards.values(), strict=True)))
        maps, by_try = memory.tensor_split([self.slate.rows * 4 * MAPS], 1)
        planes, notes = by_try.unflatten(1, (settings.tries, -1)).tensor_split([self.slate.rows * PLANES], 2)
        self._planes = planes.unflatten(2, (-1, PLANES))
        self._maps = maps.view(torch.float32).unflatten(1, (-1, MAPS))
        self._notes = notes.view(torch.float32).unflatten(2, (self.slate.boards, -1))
        self.tries, self._remembered = settings.tries, settings.remembered
        self._network, self._awaited = b"", set[int]()

    def use(self, net: Net, covariances: Sequence[Tensor] = ()) -> None:
        """Has later positions judged and searched by this network. The first call must come before start."""
        self._network = netfile.dumps(net, covariances, for_search=False)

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
        return Positions(
            self._planes[group, :tries], self._maps[group], *self._notes[group, :tries, :, _NEWS].unbind(2)
        )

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
