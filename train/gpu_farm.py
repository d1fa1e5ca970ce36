"""Does the work of farm.py on a GPU, which no few cores can keep fed.

An order only joins the current stream. The games are played in one, and revisited in another.
"""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

import farm
import fused
import gpu_judge
import method
import netfile
from farm import GROUPS, REVISITS, Positions, Settings
from gpu_games import Rules
from method import GOES_ON, LINES
from model import ADVANTAGE_UNIT, MAPS, PLANES, Net
from recording import replayable
from slate import DEVICE, Slate

BUILT_IN = farm.PROJECT / "internal/nn/hexane.net"


class GpuFarm:
    def __init__(self, program: Path, boards: Mapping[str, int], settings: Settings) -> None:
        """The program only describes the boards. Each count is rounded up to a multiple of LINES."""
        kinds, counts = farm.describe(program, boards), [LINES * math.ceil(n / LINES) for n in boards.values()]
        self.slate = Slate([([view.cells for view in views], n) for views, n in zip(kinds, counts, strict=True)])
        self.tries, self._settings, self._rules = settings.tries, settings, Rules(kinds, self.slate)
        self._built_in = netfile.loads(BUILT_IN.read_bytes()).to(DEVICE)
        self._convolvers = dict[Net, Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]]()
        random, count = torch.Generator().manual_seed(settings.seed), self.slate.boards
        self._games = [self._rules.new_games(random) for _ in range(GROUPS)]
        self._now, self._past = (self._rules.empty_positions(GROUPS, *n) for n in ((), (settings.remembered,)))
        self._past_logits = torch.zeros(*self._past.shape[:3], self.slate.widest, dtype=torch.half, device=DEVICE)
        self._shown = torch.zeros(GROUPS, 1, dtype=torch.int64, device=DEVICE)
        self._found, self._lines = [self._room(n) for n in (*[1] * GROUPS, self.tries)], self._room(1)
        # A recorded step takes its orders from these.
        self._moves = torch.zeros(GROUPS, count, 3, device=DEVICE)
        self._places, self._tried = (torch.zeros(count, n, device=DEVICE).long() for n in (3, self.tries - 1))
        self._steps = [replayable(functools.partial(self._play, group)) for group in range(GROUPS)]
        self._steps.append(replayable(self._revisit))

    def _room(self, tries: int) -> Positions:
        planes = torch.zeros(tries, self.slate.rows, PLANES, dtype=torch.uint8, device=DEVICE)
        notes = torch.zeros(3, tries, self.slate.boards, device=DEVICE)
        return Positions(planes, torch.zeros(self.slate.rows, MAPS, device=DEVICE), *notes)

    def use(self, net: Net, _covariances: Sequence[Tensor] = ()) -> None:
        """Keeps the network itself, so every change to it counts at once."""
        self._net = net

    def start(self) -> None:
        for group in range(GROUPS):
            self.play(group, torch.full_like(self._moves[group], -1))

    def positions(self, group: int) -> Positions:
        return self._found[group]

    def play(self, group: int, moves: Tensor) -> None:
        self._moves[group] = moves
        self._steps[group]()

    def revisit(self, places: Tensor, _winrates: Tensor, cells: Tensor) -> None:
        self._places.copy_(places)
        self._tried.copy_(cells)
        self._steps[REVISITS]()

    def close(self) -> None:
        """There is no process to end."""

    def _judge(self, net: Net, found: Positions, attempt: int) -> Tensor:
        """Writes the win rates, and gives the maps as the network has them."""
        if net not in self._convolvers:
            general = functools.partial(fused.convolve_all, net, slate=self.slate)
            self._convolvers[net] = gpu_judge.Judge(net, self.slate) if gpu_judge.suits(net, self.slate) else general
        maps, pooled = self._convolvers[net](found.planes[attempt], self.slate.steps(found.white_to_play[attempt]))
        torch.sigmoid(net.winrate(pooled), out=found.winrates[attempt])
        maps[:, 1] *= ADVANTAGE_UNIT
        return maps

    def _show(self, positions: Tensor, cells: Tensor, found: Positions, attempt: int) -> None:
        self._rules.advance(positions, F.pad(cells.float()[:, None], (0, 2)), None, found, attempt)

    @torch.no_grad()
    def _play(self, group: int) -> None:
        found, slot = self._found[group], self._shown[group] % self._settings.remembered
        self._rules.advance(self._now[group], self._moves[group], self._games[group], found)
        found.maps.copy_(self._judge(self._net, found, 0))
        self._past[group].index_copy_(0, slot, self._now[group, None])
        self._past_logits[group].index_copy_(0, slot, self.slate.by_board(found.maps[:, 0].half())[None])
        self._shown[group].add_(1)

    @torch.no_grad()
    def _revisit(self) -> None:
        found, (group, game, number) = self._found[REVISITS], self._places.unbind(1)
        place = group, number % self._settings.remembered, game
        positions = self._past[place]
        self._show(positions, torch.full_like(game, -1), found, 0)
        found.maps[:, 0] = self._judge(self._built_in, found, 0)[:, 0]
        for attempt, cells in enumerate(self._tried.unbind(1), 1):
            self._show(positions.clone(), cells, found, attempt)
            self._judge(self._net, found, attempt)
        legal = self.slate.by_board(found.planes[0, :, 0])[::LINES] > 0
        prior, firsts = method.first_moves(self._past_logits[place][::LINES].float(), legal)
        worths = self._follow(positions[::LINES, None].repeat(1, LINES, 1).flatten(0, 1), firsts.flatten())
        # The share that is searched is fixed here, so the schedule's sets what a search counts for.
        policy = method.searched_policy(prior, firsts, worths.view(-1, LINES)) * (self._settings.searched * LINES)
        found.maps[:, 1] = self.slate.by_row(F.pad(policy[:, None], (0, 0, 0, LINES - 1)).flatten(0, 1))

    def _follow(self, positions: Tensor, cells: Tensor) -> Tensor:
        """Plays these moves and then the network's best. Gives their makers' mean win rate along the way."""
        found, movers, worths = self._lines, positions[:, 0] % 2, []
        for _ in range(math.ceil(self._settings.playouts / LINES)):
            self._show(positions, cells, found, 0)
            found.maps.copy_(self._judge(self._net, found, 0))
            worth = method.reached(found.sequels[0], found.winrates[0])
            worths.append(worth.where(found.white_to_play[0] != movers, 1 - worth))
            cells = method.best(found.outputs(self.slate)).masked_fill(found.sequels[0] != GOES_ON, -1)
        return torch.stack(worths).mean(0)
