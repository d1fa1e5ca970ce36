"""What the network plays, and what it learns from that. The games use no search.

This is KLENT (Ota and others, arXiv 2602.10894), with moves valued in log odds, so that a side that is far ahead or
behind still has a reason to play well. The policy learns from short searches, and not from the play.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from model import Outputs

# What came of a move.
GOES_ON, WON, LOST, DROPPED = range(4)

# This much advantage makes a move e times as likely, if 100 cells are empty.
TEMPERATURE = 0.075
# The advantages' share in the choice of a move, in an even game. The rest is the policy's.
ADVANTAGES_SHARE = 0.25
# The share of each later surprise that reaches a win rate.
TRACE = 0.97
# The temperatures at which the policy plays, and at which it draws looser moves.
SHARPNESS, LOOSENESS = 0.3, 1.75
# The chance of a looser move, for a side that is sure to win.
STRAYING = 0.15
# A search meets many more poor moves than a game does, so the position after one counts this many times.
STRAYED_SHARE = 4
# What the built-in network's policy counts for in every position, where a search counts for 1.
BUILT_IN_WEIGHT = 0.15
# A GPU's search follows this many moves, each along one line. internal/selfplay explains the other three.
LINES, SOFTNESS, SEARCH_SHARPNESS, UNTRIED_PENALTY = 4, 1.15, 9.5, 0.5
LOSS_WEIGHTS = {"policy": 0.4, "winrate": 1.0, "moves": 1.0}

_ILLEGAL = -1e4


class Turns(NamedTuple):
    """The mover's chances in each game, before and after the move that is played."""

    before: Tensor
    after: Tensor
    # The mean of after over the moves that the policy would play.
    expected: Tensor
    # How far the move is that policy's own, and not a looser one: from 0 to 1.
    typical: Tensor


def _masked(logits: Tensor, legal: Tensor) -> Tensor:
    return logits.masked_fill(~legal, _ILLEGAL)


def _logits(out: Outputs) -> Tensor:
    """Those by which the games are played: the policy's, shifted by the moves' values."""
    # The more of a game is to come, the less one move changes the win rate, and so the more a small advantage says.
    weight = (out.legal.sum(1, keepdim=True) / 100).clamp_min(0.5) ** 0.6 / TEMPERATURE
    # Little is learnt of the moves in a decided game.
    winrate = out.winrate.sigmoid()[:, None]
    share = ADVANTAGES_SHARE * 2 * (winrate * (1 - winrate)).sqrt()
    return _masked(out.policy.lerp(weight * out.advantages, share), out.legal)


def _shuffled(chances: Tensor) -> Tensor:
    """The largest of these is a draw by the chances, the next a draw from the rest, and so on."""
    return chances / -torch.rand_like(chances).clamp_min_(1e-20).log_()


def policy_targets(out: Outputs, built_in: Tensor, searched: Tensor) -> Tensor:
    """Takes the built-in network's logits, and the searched policy or 0. The advantages have no part.

    Short searches alone would lead the policy away from moves whose worth the win rate does not see at once.
    """
    return searched + BUILT_IN_WEIGHT * _masked(built_in, out.legal).softmax(1)


def best(out: Outputs) -> Tensor:
    return _logits(out).argmax(1)


def first_moves(logits: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
    """Gives a search's prior, and the moves that it is to follow. Where those run out, the first stands in."""
    prior = _masked(logits / SOFTNESS, legal).softmax(1)
    left, cells = _shuffled(prior).topk(LINES)
    return prior, cells.where(left > 0, cells[:, :1])


def searched_policy(prior: Tensor, cells: Tensor, worths: Tensor) -> Tensor:
    """The prior, with a bonus for what the moves that were followed proved worth."""
    chances = prior.gather(1, cells)
    mean = (chances * worths).sum(1, keepdim=True) / chances.sum(1, keepdim=True)
    bonus = SEARCH_SHARPNESS * (worths - mean) / (mean * (1 - mean) + 0.01).sqrt()
    return (prior.log() + torch.full_like(prior, -UNTRIED_PENALTY).scatter(1, cells, bonus)).softmax(1)


def entropy(out: Outputs) -> Tensor:
    by_cell: Tensor = torch.special.entr(_masked(out.policy, out.legal).softmax(1))
    return by_cell.sum(1)


def draw(out: Outputs, tries: int) -> tuple[Tensor, Turns]:
    """Gives for each game a move to play, and then looser ones to try. Where those run out, the first stands in."""
    logits = _logits(out)
    winrate, own = out.winrate.sigmoid()[:, None], (logits / SHARPNESS).softmax(1)
    loose = (logits / LOOSENESS).softmax(1).lerp(out.legal / out.legal.sum(1, keepdim=True), 0.05)
    # The side that is ahead plays most of the looser moves, which keeps the games even for longer.
    played = own.lerp(loose, STRAYING * winrate)
    cell = _shuffled(played).max(1, keepdim=True).indices
    values = (out.advantages + (out.winrate - (own * out.advantages).sum(1))[:, None]).sigmoid_()
    typical = (own.gather(1, cell) / played.gather(1, cell)).clamp_max(1)
    parts = winrate, values.gather(1, cell), (own * values).sum(1, keepdim=True), typical
    left, others = _shuffled(loose).scatter(1, cell, 0).topk(tries - 1)
    return torch.cat([cell, others.where(left > 0, cell)], 1), Turns(*(part[:, 0] for part in parts))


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


def shares(turns: Turns, goes_on: Tensor) -> Tensor:
    """How much each position of a round is to count."""
    return 1 + (STRAYED_SHARE - 1) * F.pad(((1 - turns.typical) * goes_on)[:-1], (0, 0, 1, 0))


def _log_loss(logit: Tensor, target: Tensor) -> Tensor:
    """A target can lie just outside 0..1. It is right on average, which clipping would spoil."""
    return ~target.isnan() * (F.softplus(logit) - target.nan_to_num() * logit)


def losses(out: Outputs, policy: Tensor, winrate: Tensor, cells: Tensor, worths: Tensor, weights: Tensor) -> Tensor:
    """In the order of LOSS_WEIGHTS. The moves tried and their worths go by game and try. A policy's sum is its weight.

    The weights undo the picking of positions by what came after them, on which the policy's target does not depend.
    """
    advantages = out.advantages.gather(1, cells)
    # Only the differences between a position's moves are learnt, so that an error which they share does no harm.
    with torch.no_grad():
        level = worths.nanmean(1, keepdim=True).nan_to_num(0.5).logit(1e-3) - advantages.mean(1, keepdim=True)
        for _ in range(3):
            guess = (level + advantages).sigmoid()
            slope = (guess * (1 - guess) * ~worths.isnan()).sum(1, keepdim=True) + 1e-3
            level += ((worths - guess).nansum(1, keepdim=True) / slope).clamp(-1, 1)
    parts = (
        -(policy * _masked(out.policy, out.legal).log_softmax(1)).sum(1),
        weights * _log_loss(out.winrate, winrate),
        # This keeps the size of the gradient the same for any number of tries.
        weights * _log_loss(level + advantages, worths).sum(1) / (cells.shape[1] - 1) ** 0.5,
    )
    return torch.stack(parts).mean(1)
