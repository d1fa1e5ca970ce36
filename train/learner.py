"""Plays one round of moves while learning from the round before, in which each position is used once."""

import copy
import dataclasses
from collections.abc import Callable

import torch
from torch import Tensor

import fused
import method
from farm import GOES_ON, GROUPS, Farm
from model import PLANES, Net
from optimiser import Optimiser
from slate import DEVICE

ON_GPU = DEVICE.type == "cuda"
# Steps that the running mean of the weights covers. It plays the games, and is the network that is kept.
MEAN_SPAN = 200


def replayable(step: Callable[[], None]) -> Callable[[], None]:
    """On a GPU, records a step's thousand small launches once it is warm, and from then on replays them."""
    if not ON_GPU:
        return step
    graph, calls = torch.cuda.CUDAGraph(), 0

    def run() -> None:
        nonlocal calls
        calls += 1
        if calls < 3:
            return step()
        if calls == 3:
            with torch.cuda.graph(graph, stream=torch.cuda.current_stream()):
                step()
        graph.replay()

    return run


@dataclasses.dataclass
class Step:
    """What is kept of a step, by row or by game. The sequels and worths are of the moves in the group's step before."""

    planes: Tensor
    white_to_play: Tensor
    policy: Tensor
    turns: Tensor
    cells: Tensor
    sequel: Tensor
    worths: Tensor


class Learner:
    def __init__(self, net: Net, farm: Farm, steps: int) -> None:
        if ON_GPU:
            torch.backends.cuda.matmul.allow_tf32 = True
            torch.cuda.synchronize()
            torch.cuda.set_stream(torch.cuda.Stream())  # the default stream cannot be recorded
        self.net, self.farm, self.slate, self.steps = net.to(DEVICE), farm, farm.slate, steps * GROUPS
        self.mean = copy.deepcopy(self.net).requires_grad_(False)
        self.optimiser = Optimiser(self.net)
        self.rounds = 0
        rows, boards, tries = self.slate.rows, self.slate.boards, farm.tries

        def zeros(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
            return torch.zeros(shape, dtype=dtype, device=DEVICE)

        def step(*steps: int) -> Step:
            planes, cells = (
                zeros(*steps, rows, PLANES, dtype=torch.uint8),
                zeros(*steps, boards, tries, dtype=torch.int64),
            )
            turns, worths = zeros(*steps, boards, len(method.Turns._fields)), zeros(*steps, boards, tries)
            return Step(planes, zeros(*steps, boards), zeros(*steps, rows), turns, cells, zeros(*steps, boards), worths)

        # The two rounds, one after the other.
        self.kept, self.winrates = step(2 * self.steps), zeros(2 * self.steps, boards)
        # A recorded step reads and writes only these.
        self.now, self.moves = step(), zeros(tries, boards, 3)
        self.positions = zeros(tries, rows, PLANES, dtype=torch.uint8), zeros(tries, boards, 2)
        self.when, self.losses = zeros(boards, dtype=torch.int64), zeros(len(method.LOSS_WEIGHTS))
        self.loss_weights = torch.tensor(list(method.LOSS_WEIGHTS.values()), device=DEVICE)
        self.game = torch.arange(boards, device=DEVICE)
        self.staged = [
            torch.empty(now.shape, dtype=now.dtype, pin_memory=ON_GPU) for now in (*self.positions, self.moves)
        ]
        self.choose, self.learn = replayable(self._choose), replayable(self._learn)

    def round(self, rate: float) -> dict[str, float]:
        """Gives the losses, which are on positions not seen before, and what the games were like."""
        first = self.rounds % 2 * self.steps
        order = torch.rand(self.steps, self.slate.boards, device=DEVICE).argsort(0) + self.steps - first
        self.losses.zero_()
        for step in range(self.steps):
            chosen = self._play(first + step)
            if self.rounds:
                self.when.copy_(order[step])
                self.optimiser.prepare(rate)
                self.learn()
            chosen()
            self.farm.play(self.staged[-1])
        self.rounds += 1
        return self._finish(slice(first, first + self.steps))

    def _play(self, step: int) -> Callable[[], None]:
        """Starts choosing the next group's moves, and returns a function that waits for them."""
        for source, staged, now in zip(self.farm.positions(), self.staged, self.positions, strict=False):
            now.copy_(staged.copy_(source), non_blocking=True)
        self.choose()
        self.staged[-1].copy_(self.moves, non_blocking=True)
        chosen = torch.cuda.current_stream().record_event().synchronize if ON_GPU else lambda: None
        for name, now in vars(self.now).items():
            getattr(self.kept, name)[step] = now
        return chosen

    @torch.no_grad()
    def _choose(self) -> None:
        planes, news = self.positions
        outs = [
            fused.run(self.mean, tried, white, self.slate) for tried, white in zip(planes, news[..., 0], strict=True)
        ]
        worths = method.reached(news[..., 1], torch.stack([out.winrate for out in outs]).sigmoid()).mT
        improved, cells, turns = method.choose(outs[0], self.farm.tries)
        found = Step(
            planes[0], news[0, :, 0], self.slate.by_row(improved), torch.stack(turns, 1), cells, news[0, :, 1], worths
        )
        for name, now in vars(self.now).items():
            now.copy_(getattr(found, name))
        self.moves[..., 0], self.moves[..., 1:] = cells.mT, found.turns[:, :2]

    def _learn(self) -> None:
        slate, kept, games = self.slate, self.kept, (self.when, self.game)
        rows = self.when[slate.board], slate.row
        planes = kept.planes.view(torch.int64)[rows].view(torch.uint8)  # wide words are gathered faster
        out = fused.run(self.net, planes, kept.white_to_play[games], slate)
        losses = method.losses(
            out, slate.by_board(kept.policy[rows]), self.winrates[games], kept.cells[games], kept.worths[games]
        )
        self.optimiser.step((losses * self.loss_weights).sum())
        with torch.no_grad():
            self.losses += losses
            for mean, now in zip(self.mean.parameters(), self.net.parameters(), strict=True):
                mean.lerp_(now, 1 / MEAN_SPAN)

    def _finish(self, steps: slice) -> dict[str, float]:
        """Moves the worths back to the steps whose moves they are of, and works out the win rates' targets."""
        kept = self.kept
        worths, goes_on = kept.worths[steps], kept.sequel[steps].roll(-GROUPS, 0) == GOES_ON
        worths[:-GROUPS], worths[-GROUPS:] = worths[GROUPS:].clone(), torch.nan
        turns = method.Turns(*kept.turns[steps].view(self.steps // GROUPS, -1, len(method.Turns._fields)).unbind(2))
        winrates = method.winrate_targets(turns, worths[..., 0].reshape_as(turns.before), goes_on.view_as(turns.before))
        self.winrates[steps] = winrates.view(self.steps, -1)
        if not self.losses.isfinite().all() or not turns.before.isfinite().all():
            raise FloatingPointError("the network has diverged")
        figures = dict(zip(method.LOSS_WEIGHTS, self.losses / self.steps, strict=True)) | {
            "entropy": torch.special.entr(kept.policy[steps][::16]).sum(1).mean() / self.slate.boards,
            "winrate_error": (winrates - turns.before).square().nanmean().sqrt(),
            "move_error": (worths[..., 0].reshape_as(turns.after) - turns.after).square().nanmean().sqrt(),
            "undecided": ((turns.before - 0.5).abs() < 0.4).float().mean(),
            "typical": turns.typical.mean(),
            "game_length": 1 / (~goes_on).float().mean(),
        }
        return {name: round(float(figure), 4) for name, figure in figures.items()}
