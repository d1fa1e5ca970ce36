"""Plays one round of moves while learning from the round before, in which each position is used once."""

import copy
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
        rows, boards = self.slate.rows, self.slate.boards

        def zeros(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
            return torch.zeros(shape, dtype=dtype, device=DEVICE)

        # The two rounds, one after the other.
        self.planes = zeros(2 * self.steps, rows, PLANES, dtype=torch.uint8)
        self.policies = zeros(2 * self.steps, rows)
        self.news = zeros(2 * self.steps, boards, 2)
        self.turns = zeros(2 * self.steps, boards, len(method.Turns._fields))
        self.targets = zeros(2 * self.steps, boards, len(method.Targets._fields))
        # A recorded step reads and writes only these.
        self.now = [torch.zeros_like(kept[0]) for kept in (self.planes, self.news, self.policies, self.turns)]
        self.when, self.losses = zeros(boards, dtype=torch.int64), zeros(len(method.LOSS_WEIGHTS))
        self.loss_weights = torch.tensor(list(method.LOSS_WEIGHTS.values()), device=DEVICE)
        self.game = torch.arange(boards, device=DEVICE)
        self.staged = [torch.empty(now.shape, dtype=now.dtype, pin_memory=ON_GPU) for now in self.now]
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
            self.farm.play(self.staged[-1][:, :3])
        self.rounds += 1
        return self._finish(slice(first, first + self.steps))

    def _play(self, step: int) -> Callable[[], None]:
        """Starts choosing the next group's moves, and returns a function that waits for them."""
        for source, staged, now in zip(self.farm.positions(), self.staged, self.now, strict=False):
            now.copy_(staged.copy_(source), non_blocking=True)
        self.choose()
        self.staged[-1].copy_(self.now[-1], non_blocking=True)
        chosen = torch.cuda.current_stream().record_event().synchronize if ON_GPU else lambda: None
        for kept, now in zip((self.planes, self.news, self.policies, self.turns), self.now, strict=True):
            kept[step] = now
        return chosen

    @torch.no_grad()
    def _choose(self) -> None:
        planes, news, policies, turns = self.now
        improved, chosen = method.choose(fused.run(self.mean, planes, news[:, 0], self.slate))
        policies.copy_(self.slate.by_row(improved))
        turns.copy_(torch.stack(chosen, 1))

    def _learn(self) -> None:
        slate = self.slate
        rows = self.when[slate.board], slate.row
        planes = self.planes.view(torch.int64)[rows].view(torch.uint8)  # wide words are gathered faster
        out = fused.run(self.net, planes, self.news[self.when, self.game, 0], slate)
        wanted = method.Targets(*self.targets[self.when, self.game].unbind(1))
        losses = method.losses(out, slate.by_board(self.policies[rows]), wanted)
        self.optimiser.step((losses * self.loss_weights).sum())
        with torch.no_grad():
            self.losses += losses
            for mean, now in zip(self.mean.parameters(), self.net.parameters(), strict=True):
                mean.lerp_(now, 1 / MEAN_SPAN)

    def _finish(self, steps: slice) -> dict[str, float]:
        turns, sequels = method.Turns(*self.turns[steps].unbind(2)), self.news[steps, :, 1]
        wanted = method.targets(turns, sequels)
        self.targets[steps] = torch.stack(wanted, 2)
        if not self.targets[steps].isfinite().all() or not self.losses.isfinite().all():
            raise FloatingPointError("the network has diverged")
        figures = dict(zip(method.LOSS_WEIGHTS, self.losses / self.steps, strict=True)) | {
            "entropy": torch.special.entr(self.policies[steps][::16]).sum(1).mean() / self.slate.boards,
            "winrate_error": (wanted.before - turns.before).square().mean().sqrt(),
            "move_error": (wanted.known * (wanted.after - turns.after)).square().mean().sqrt(),
            "undecided": ((turns.before - 0.5).abs() < 0.4).float().mean(),
            "typical": turns.typical.mean(),
            "game_length": 1 / (sequels != GOES_ON).float().mean(),
        }
        return {name: round(float(figure), 4) for name, figure in figures.items()}
