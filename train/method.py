"""What the network plays, and what it learns from that. There is no search.

This is KLENT (Ota and others, arXiv 2602.10894), with moves valued in log odds, so that a side that is far ahead or
behind still has a reason to play well.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from farm import DROPPED, GOES_ON, WON
from model import Outputs

# The policy tends to one in which this much advantage makes a move e times as likely.
TEMPERATURE = 0.08
# How firmly each new policy is held to the last.
INERTIA = 0.4
# The share of each later surprise that reaches a win rate.
TRACE = 0.96
# The temperature of the policy from which looser moves are drawn.
LOOSENESS = 2.5
LOSS_WEIGHTS = {"policy": 1.5, "winrate": 1.0, "moves": 3.0}

_ILLEGAL = -1e4


class Turns(NamedTuple):
    """The mover's chances in each game, before and after the move that is played."""

    before: Tensor
    after: Tensor
    # The mean of after over the moves of the improved policy.
    expected: Tensor
    # How far the move is that policy's own, and not a looser one: from 0 to 1.
    typical: Tensor


def _log_policy(out: Outputs) -> Tensor:
    return F.log_softmax(out.policy.masked_fill(~out.legal, _ILLEGAL), 1)


def _shuffled(chances: Tensor) -> Tensor:
    """The largest of these is a draw by the chances, the next a draw from the rest, and so on."""
    return chances / torch.empty_like(chances).exponential_().clamp_min(1e-20)


def choose(out: Outputs, tries: int) -> tuple[Tensor, Tensor, Turns]:
    """Improves the policy by the moves' values. Also draws for each game a move to play, and then others to try."""
    log_policy, winrate = _log_policy(out), out.winrate.sigmoid()[:, None]
    # Little is learnt of the moves in a decided game, so there the policy changes little.
    pace = 2 * (winrate * (1 - winrate)).sqrt().clamp_min(0.1) / (TEMPERATURE + INERTIA)
    logits = (log_policy + pace * (out.advantages - TEMPERATURE * log_policy)).masked_fill(~out.legal, _ILLEGAL)
    improved, loose = logits.softmax(1), (logits / LOOSENESS).softmax(1)
    loose = loose.lerp(out.legal / out.legal.sum(1, keepdim=True), 0.05)
    # The side that is ahead plays most of the looser moves, which keeps the games even for longer.
    played = improved.lerp(loose, 0.3 * winrate)
    cell = _shuffled(played).argmax(1, keepdim=True)
    left, others = _shuffled(loose).scatter(1, cell, 0).topk(tries - 1)
    values = (
        out.winrate[:, None] + out.advantages - (log_policy.exp() * out.advantages).sum(1, keepdim=True)
    ).sigmoid()
    typical = (improved.gather(1, cell) / played.gather(1, cell)).clamp_max(1)
    parts = winrate, values.gather(1, cell), (improved * values).sum(1, keepdim=True), typical
    return improved, torch.cat([cell, others.where(left > 0, cell)], 1), Turns(*(part[:, 0] for part in parts))


def reached(sequels: Tensor, winrates: Tensor) -> Tensor:
    """What moves proved worth to their makers, given the win rates in the positions after them. NaN if dropped."""
    return torch.where(sequels == GOES_ON, 1 - winrates, (sequels == WON).float()).masked_fill(
        sequels == DROPPED, torch.nan
    )


def winrate_targets(turns: Turns, worth: Tensor, goes_on: Tensor) -> Tensor:
    """Works back through a round, in which all go by move and then game. NaN where the game was not followed."""
    # Taking off the move's own value leaves out the luck of drawing it.
    errors = turns.expected - turns.before + turns.typical * (worth - turns.after)
    carried = TRACE * turns.typical * goes_on
    for move in reversed(range(len(errors) - 1)):
        errors[move] -= carried[move] * errors[move + 1].nan_to_num()
    return turns.before + errors


def _log_loss(logit: Tensor, target: Tensor) -> Tensor:
    """A target can lie just outside 0..1. It is right on average, which clipping would spoil."""
    return ~target.isnan() * (F.softplus(logit) - target.nan_to_num() * logit)


def losses(out: Outputs, policy: Tensor, winrate: Tensor, cells: Tensor, worths: Tensor) -> Tensor:
    """In the order of LOSS_WEIGHTS. The moves tried and their worths go by game and try."""
    advantages = out.advantages.gather(1, cells)
    # Only the differences between a position's moves are learnt, so that an error which they share does no harm.
    with torch.no_grad():
        level = worths.nanmean(1, keepdim=True).nan_to_num(0.5).logit(1e-3) - advantages.mean(1, keepdim=True)
        for _ in range(3):
            guess = (level + advantages).sigmoid()
            slope = (guess * (1 - guess) * ~worths.isnan()).sum(1, keepdim=True) + 1e-3
            level += ((worths - guess).nansum(1, keepdim=True) / slope).clamp(-1, 1)
    parts = (
        -(policy * _log_policy(out)).sum(1),
        _log_loss(out.winrate, winrate),
        _log_loss(level + advantages, worths).sum(1),
    )
    return torch.stack(parts).mean(1)
