"""What the network plays, and what it learns from that. There is no search.

This is KLENT (Ota and others, arXiv 2602.10894), with moves valued in log odds, so that a side that is far ahead or
behind still has a reason to play well.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from farm import DROPPED, GOES_ON, GROUPS, WON
from model import Outputs

# The policy tends to one in which this much advantage makes a move e times as likely. internal/nn assumes the same.
TEMPERATURE = 0.12
# How firmly each new policy is held to the last.
INERTIA = 0.6
# The share of each later surprise that reaches a win rate, and a move's value. A move cannot be judged better than
# the position after it is, so it learns mostly from that.
WINRATE_TRACE, MOVE_TRACE = 0.96, 0.5
LOSS_WEIGHTS = {"policy": 1.5, "winrate": 1.0, "move": 6.0}

_ILLEGAL = -1e4


class Turns(NamedTuple):
    """A move in each game, and the mover's chances."""

    cell: Tensor
    before: Tensor
    after: Tensor
    # The mean of after over the moves of the improved policy.
    expected: Tensor
    # How far the move is that policy's own, and not a trial: from 0 to 1.
    typical: Tensor


class Targets(NamedTuple):
    cell: Tensor
    before: Tensor
    after: Tensor
    # 0 where the game was not followed, so that there are only the policy's targets.
    known: Tensor


def _log_policy(out: Outputs) -> Tensor:
    return F.log_softmax(out.policy.masked_fill(~out.legal, _ILLEGAL), 1)


def _move_values(out: Outputs, log_policy: Tensor) -> Tensor:
    """In log odds. Their mean under the policy is the position's."""
    mean = (log_policy.detach().exp() * out.advantages).sum(1, keepdim=True)
    return out.winrate.detach()[:, None] + out.advantages - mean


def choose(out: Outputs) -> tuple[Tensor, Turns]:
    """Improves the policy by the moves' values, and draws a move for each game."""
    log_policy, winrate = _log_policy(out), out.winrate.sigmoid()[:, None]
    # Little is learnt of the moves in a decided game, so there the policy changes little.
    pace = 2 * (winrate * (1 - winrate)).sqrt().clamp_min(0.1) / (TEMPERATURE + INERTIA)
    logits = (log_policy + pace * (out.advantages - TEMPERATURE * log_policy)).masked_fill(~out.legal, _ILLEGAL)
    improved = logits.softmax(1)
    # The side that is ahead makes most of the trials, which keeps the games even for longer.
    loose, wild = 0.3 * winrate, 0.04 * winrate**3
    played = (1 - loose - wild) * improved + loose * (logits / 2.5).softmax(1)
    played += wild * out.legal / out.legal.sum(1, keepdim=True)
    cell = (played / torch.empty_like(played).exponential_().clamp_min(1e-20)).argmax(1, keepdim=True)
    values = _move_values(out, log_policy).sigmoid()
    typical = (improved.gather(1, cell) / played.gather(1, cell)).clamp_max(1)
    parts = cell.float(), winrate, values.gather(1, cell), (improved * values).sum(1, keepdim=True), typical
    return improved, Turns(*(part[:, 0] for part in parts))


def targets(turns: Turns, sequels: Tensor) -> Targets:
    """Works back through a round. All go by step and game, and a step's sequel is that of its group's step before."""
    turns = Turns(*(part.unflatten(0, (-1, GROUPS)) for part in turns))
    sequels = F.pad(sequels[GROUPS:], (0, 0, 0, GROUPS), value=DROPPED).view_as(turns.cell)
    goes_on, known = sequels == GOES_ON, sequels != DROPPED
    reached = torch.where(goes_on, 1 - turns.before.roll(-1, 0), (sequels == WON).float())
    # Taking off the move's own value leaves out the luck of drawing it.
    weight = turns.typical * known
    first_errors = (turns.expected - turns.before) * known + weight * (reached - turns.after)
    errors, carried = F.pad(first_errors, (0, 0, 0, 0, 0, 1)), WINRATE_TRACE * weight * goes_on
    for step in reversed(range(len(carried))):
        errors[step] -= carried[step] * errors[step + 1]
    after = reached - MOVE_TRACE * goes_on * errors[1:]
    return Targets(*(part.flatten(0, 1) for part in (turns.cell, turns.before + errors[:-1], after, known.float())))


def losses(out: Outputs, policy: Tensor, wanted: Targets) -> Tensor:
    """In the order of LOSS_WEIGHTS."""
    log_policy = _log_policy(out)
    move = _move_values(out, log_policy).gather(1, wanted.cell.long()[:, None])[:, 0]

    def log_loss(logit: Tensor, target: Tensor) -> Tensor:
        # A target can lie just outside 0..1. It is right on average, which clipping would spoil.
        return (wanted.known * (F.softplus(logit) - target * logit)).mean()

    parts = -(policy * log_policy).sum(1).mean(), log_loss(out.winrate, wanted.before), log_loss(move, wanted.after)
    return torch.stack(parts)
