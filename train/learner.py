"""Plays one round of moves while learning from some positions of the round before, which are then dropped."""

import copy
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import torch
from torch import Tensor

import fused
import method
import picking
from farm import GROUPS, REVISITS, Farm, Positions
from gpu_farm import GpuFarm
from method import GOES_ON
from model import Net
from optimiser import Optimiser
from recording import replayable
from slate import DEVICE, ON_GPU

# Steps that the running mean of the weights covers. It plays the games, and is the network that is kept.
MEAN_SPAN = 400
LOGGED = [*method.LOSS_WEIGHTS, "entropy"]


def _zeros(*shape: int) -> Tensor:
    return torch.zeros(shape, device=DEVICE)


def _settle() -> None:
    if ON_GPU:
        torch.cuda.synchronize()


class Lessons(NamedTuple):
    """What is known of the positions that are to be learnt, by step and game."""

    winrate: Tensor
    weight: Tensor
    # The move that was played, whose worth this is, and then those to try.
    worth: Tensor
    cells: Tensor


class Learner:
    def __init__(self, net: Net, farm: Farm | GpuFarm, moves: int, stride: int) -> None:
        if ON_GPU:
            torch.backends.cuda.matmul.allow_tf32 = True
            _settle()
            torch.cuda.set_stream(torch.cuda.Stream())  # the default stream cannot be recorded
        self.learning_stream = torch.cuda.Stream() if ON_GPU else None
        self.net, self.farm, self.slate = net.to(DEVICE), farm, farm.slate
        self.stride, self.steps, self.rounds = stride, moves * GROUPS // stride, 0
        self.mean = copy.deepcopy(self.net).requires_grad_(False)
        self.optimiser = Optimiser(self.net)
        farm.use(self.mean)
        boards, fields = self.slate.boards, len(method.Turns._fields) + 2 + farm.tries
        # By move and group in this round: the cells, the turns, then the sequel and worth of the move before.
        self.course = _zeros(moves, GROUPS, boards, fields)
        # A recorded step uses only these.
        self.played, self.revisited = (Positions(*map(torch.clone, farm.positions(group))) for group in (0, REVISITS))
        self.lesson = Lessons(_zeros(boards), _zeros(boards), _zeros(boards), _zeros(boards, farm.tries).long())
        self.now, self.move, self.sums = _zeros(boards, fields), _zeros(boards, 3), _zeros(len(LOGGED))
        self.loss_weights = torch.tensor(list(method.LOSS_WEIGHTS.values()), device=DEVICE)
        self.choose, self.learn = replayable(self._choose), replayable(self._learn)
        farm.start()

    def round(self, rate: float) -> dict[str, float]:
        """Gives the losses, which are on positions not seen before, and what the games were like."""
        # Playing and learning each fill the time in which the other waits.
        with ThreadPoolExecutor(1) as beside:
            learning = None
            for turn, course in enumerate(self.course.flatten(0, 1)):
                self._play(turn % GROUPS, course)
                step, phase = divmod(turn, self.stride)
                if self.rounds and phase == 0:
                    if learning:
                        learning.result()
                    with torch.cuda.stream(self.learning_stream):
                        self._prepare(step, rate)
                        if ON_GPU:
                            self.learn()
                        else:
                            learning = beside.submit(self.learn)
            if learning:
                learning.result()
        _settle()
        with torch.cuda.stream(self.learning_stream):
            figures = self._finish()
            self.sums.zero_()
        self.rounds += 1
        return figures

    def _fetch(self, group: int, to: Positions) -> None:
        for now, source in zip(to, self.farm.positions(group), strict=True):
            now.copy_(source)

    def _play(self, group: int, course: Tensor) -> None:
        self._fetch(group, self.played)
        self.choose()
        course.copy_(self.now)
        self.farm.play(group, self.move)

    @torch.no_grad()
    def _choose(self) -> None:
        out, sequels = self.played.outputs(self.slate), self.played.sequels[0]
        cells, turns = method.draw(out, self.farm.tries)
        rest = torch.stack([*turns, sequels, method.reached(sequels, turns.before)], 1)
        self.now.copy_(torch.cat([cells, rest], 1))
        self.move.copy_(torch.cat([cells[:, :1], rest[:, :2]], 1))

    def _prepare(self, step: int, rate: float) -> None:
        self._fetch(REVISITS, self.revisited)
        if step + 1 < self.steps:
            self.farm.revisit(*self.revisits[step + 1])
        for now, by_step in zip(self.lesson, self.lessons, strict=True):
            now.copy_(by_step[step])
        self.optimiser.prepare(rate)

    def _learn(self) -> None:
        found, lesson = self.revisited, self.lesson
        out = fused.run(self.net, found.planes[0], found.white_to_play[0], self.slate)
        with torch.no_grad():
            worths = torch.cat([lesson.worth[None], method.reached(found.sequels[1:], found.winrates[1:])]).mT
            policy = method.policy_targets(out, *self.slate.by_board(found.maps).unbind(2))
        losses = method.losses(out, policy, lesson.winrate, lesson.cells, worths, lesson.weight)
        self.optimiser.step((losses * self.loss_weights).sum())
        with torch.no_grad():
            self.sums += torch.cat([losses, method.entropy(out).mean(0, keepdim=True)])
            for mean, now in zip(self.mean.parameters(), self.net.parameters(), strict=True):
                mean.lerp_(now, 1 / MEAN_SPAN)

    def _finish(self) -> dict[str, float]:
        """Works out the win rates' targets, and the next round's lessons."""
        *turn, sequels, worths = self.course.flatten(1, 2)[..., self.farm.tries :].unbind(2)
        turns, worths, goes_on = method.Turns(*turn), worths.roll(-1, 0), sequels.roll(-1, 0) == GOES_ON
        worths[-1] = torch.nan
        targets = method.winrate_targets(turns, worths, goes_on)
        if not self.sums.isfinite().all() or not turns.before.isfinite().all():
            raise FloatingPointError("the network has diverged")
        self.farm.use(self.mean, self.optimiser.covariances())
        self._plan(targets, targets - turns.before, method.shares(turns, goes_on), worths)
        figures = dict(zip(LOGGED, self.sums / self.steps, strict=True)) | {
            "winrate_error": (targets - turns.before).square().nanmean().sqrt(),
            "move_error": (worths - turns.after).square().nanmean().sqrt(),
            "undecided": ((turns.before - 0.5).abs() < 0.4).float().mean(),
            "game_length": 1 / (~goes_on).float().mean(),
        }
        # Reading the figures waits for all that uses the course, which the next round overwrites.
        return {name: round(float(figure), 4) for name, figure in figures.items()}

    def _plan(self, *by_move: Tensor) -> None:
        """Takes the targets, their errors, the shares and the worths, by move and then group and game."""
        moves, groups, boards = self.course.shape[:3]
        targets, errors, shares, worths = (
            part.view(moves, groups, boards).permute(2, 1, 0).flatten(1) for part in by_move
        )
        picks, weights = picking.pick(errors, shares, self.slate.kind, self.steps)
        game, group, move = picks // (groups * moves), picks // moves % groups, picks % moves
        cells = self.course[move, group, game, : self.farm.tries].long()
        self.lessons = Lessons(targets.take(picks), weights, worths.take(picks), cells)
        places = torch.stack([group, game, move + self.rounds * moves], 2)
        winrates = self.course[move, group, game, self.farm.tries]
        self.revisits = list(zip(places, winrates, cells[..., 1:], strict=True))
        self.farm.revisit(*self.revisits[0])
