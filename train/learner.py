"""Plays one round of moves while learning from the round before, in which each kept position is used once."""

import copy
import dataclasses
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor

import fused
import method
import netfile
from farm import GOES_ON, GROUPS, Farm
from judge import Judge
from model import PLANES, Net
from optimiser import Optimiser
from slate import DEVICE, ON_GPU

# Steps that the running mean of the weights covers. It plays the games, and is the network that is kept.
MEAN_SPAN = 400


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


def _zeros(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.zeros(shape, dtype=dtype, device=DEVICE)


@dataclasses.dataclass
class Kept:
    """What is noted of a position that will be learnt, by row or by game. The cells are the moves tried."""

    planes: Tensor
    white_to_play: Tensor
    policy: Tensor
    cells: Tensor


class Learner:
    def __init__(self, net: Net, farm: Farm, moves: int, stride: int) -> None:
        if ON_GPU:
            torch.backends.cuda.matmul.allow_tf32 = True
            torch.cuda.synchronize()
            torch.cuda.set_stream(torch.cuda.Stream())  # the default stream cannot be recorded
        self.net, self.farm, self.slate = net.to(DEVICE), farm, farm.slate
        self.stride, self.steps, self.rounds = stride, moves // stride * GROUPS, 0
        self.mean = copy.deepcopy(self.net).requires_grad_(False)
        self.optimiser = Optimiser(self.net)
        self.judge = Judge(self.mean, farm)
        rows, boards, tries, fields = self.slate.rows, self.slate.boards, farm.tries, len(method.Turns._fields)

        def kept(*steps: int) -> Kept:
            planes, policy = _zeros(*steps, rows, PLANES, dtype=torch.uint8), _zeros(*steps, rows)
            return Kept(planes, _zeros(*steps, boards), policy, _zeros(*steps, boards, tries, dtype=torch.int64))

        # These hold the two rounds, one after the other.
        both = 2 * self.steps
        self.kept, self.worths, self.targets = kept(both), _zeros(both, boards, tries), _zeros(both, boards)
        # By move and group in this round: the turns, then the sequel and worth of the move before.
        self.course = _zeros(moves, GROUPS, boards, fields + 2)
        # A recorded step writes only these.
        self.now, self.now_worths, self.now_course = kept(), _zeros(boards, tries), _zeros(boards, fields + 2)
        self.moves, self.staged = _zeros(tries, boards, 3), torch.empty(tries, boards, 3, pin_memory=ON_GPU)
        self.when, self.losses = _zeros(boards, dtype=torch.int64), _zeros(len(method.LOSS_WEIGHTS))
        self.loss_weights = torch.tensor(list(method.LOSS_WEIGHTS.values()), device=DEVICE)
        self.game = torch.arange(boards, device=DEVICE)
        self.choose = [replayable(functools.partial(self._choose, phase)) for phase in range(stride)]
        self.learn = replayable(self._learn)
        farm.start()

    def round(self, rate: float) -> dict[str, float]:
        """Gives the losses, which are on positions not seen before, and what the games were like."""
        first = self.rounds % 2 * self.steps
        order = torch.rand(self.steps, self.slate.boards, device=DEVICE).argsort(0) + self.steps - first
        self.losses.zero_()

        def learn(step: int) -> None:
            if self.rounds:
                self.when.copy_(order[step])
                self.optimiser.prepare(rate)
                self.learn()

        if ON_GPU:
            self._play_round(first, learn)
        else:  # each fills the time in which the other waits
            with ThreadPoolExecutor(1) as beside:
                learning = beside.map(learn, range(self.steps))
                self._play_round(first, lambda _: None)
                list(learning)
        self.rounds += 1
        return self._finish(slice(first, first + self.steps))

    def _play_round(self, first: int, meanwhile: Callable[[int], None]) -> None:
        for move, course in enumerate(self.course):
            for group in range(GROUPS):
                phase, step = move % self.stride, move // self.stride * GROUPS + group
                chosen = self._play(phase, first + step)
                course[group] = self.now_course
                if phase == 0:  # when the farm is about to have the most to do
                    meanwhile(step)
                chosen()
                self.farm.play(self.staged if phase == 0 else self.staged[:1], priors=phase == self.stride - 1)

    def _play(self, phase: int, step: int) -> Callable[[], None]:
        """Starts choosing the next group's moves, and returns a function that waits for them."""
        self.judge.fetch(self.farm.tries if phase == 1 else 1)
        self.choose[phase]()
        self.staged.copy_(self.moves, non_blocking=True)
        chosen = torch.cuda.current_stream().record_event().synchronize if ON_GPU else lambda: None
        if phase == 0:
            for name, now in vars(self.now).items():
                getattr(self.kept, name)[step] = now
        elif phase == 1:
            self.worths[step] = self.now_worths
        return chosen

    @torch.no_grad()
    def _choose(self, phase: int) -> None:
        """A position is kept in phase 0, and its tried moves are judged in phase 1. The move before it may be loose."""
        out, winrates = self.judge.run(self.farm.tries if phase == 1 else 1)
        found = self.judge.positions
        worths = method.reached(found.sequels[: len(winrates)], winrates)
        cells, turns = method.draw(out, min(0.2 * self.stride, 0.6) if phase == self.stride - 1 else 0)
        if phase == 0:
            cells = method.with_others(out, cells, self.farm.tries)
            policy = method.policy_targets(out, self.slate.by_board(found.priors[0]))
            kept = Kept(found.planes[0], found.white_to_play[0], self.slate.by_row(policy), cells)
            for name, now in vars(self.now).items():
                now.copy_(getattr(kept, name))
        elif phase == 1:
            self.now_worths.copy_(worths.mT)
        torch.stack([*turns, found.sequels[0], worths[0]], 1, out=self.now_course)
        self.moves[..., 0], self.moves[..., 1:] = cells.mT, self.now_course[:, :2]

    def _learn(self) -> None:
        slate, kept, games = self.slate, self.kept, (self.when, self.game)
        rows, cells, worths = (self.when[slate.board], slate.row), kept.cells[games], self.worths[games]
        planes = kept.planes.view(torch.int64)[rows].view(torch.uint8)  # wide words are gathered faster
        out = fused.run(self.net, planes, kept.white_to_play[games], slate)
        losses = method.losses(out, slate.by_board(kept.policy[rows]), self.targets[games], cells, worths)
        self.optimiser.step((losses * self.loss_weights).sum())
        with torch.no_grad():
            self.losses += losses
            for mean, now in zip(self.mean.parameters(), self.net.parameters(), strict=True):
                mean.lerp_(now, 1 / MEAN_SPAN)

    def _finish(self, steps: slice) -> dict[str, float]:
        """Works out the win rates' targets."""
        *turn, sequels, worths = self.course.flatten(1, 2).unbind(2)
        turns, worths, goes_on = method.Turns(*turn), worths.roll(-1, 0), sequels.roll(-1, 0) == GOES_ON
        worths[-1] = torch.nan
        targets = method.winrate_targets(turns, worths, goes_on)
        self.targets[steps] = targets[:: self.stride].reshape(self.steps, -1)
        if not self.losses.isfinite().all() or not turns.before.isfinite().all():
            raise FloatingPointError("the network has diverged")
        # On a CPU the engine's kernels are much the faster, but weights round well only once there are covariances.
        if self.optimiser.steps and not ON_GPU:
            self.farm.use(netfile.dumps(self.mean, self.optimiser.covariances(), for_search=False))
        figures = dict(zip(method.LOSS_WEIGHTS, self.losses / self.steps, strict=True)) | {
            "entropy": torch.special.entr(self.kept.policy[steps][::16]).sum(1).mean() / self.slate.boards,
            "winrate_error": (targets - turns.before).square().nanmean().sqrt(),
            "move_error": (worths - turns.after).square().nanmean().sqrt(),
            "undecided": ((turns.before - 0.5).abs() < 0.4).float().mean(),
            "game_length": 1 / (~goes_on).float().mean(),
        }
        return {name: round(float(figure), 4) for name, figure in figures.items()}
