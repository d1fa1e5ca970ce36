"""Fits a network to batches of self-play positions."""

import copy
import dataclasses
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

import native
from model import DEVICE, HALF, Net, precision
from optimiser import layers_of
from streams import Batch

# The values are noisy and alike throughout a game. With more weight the layers learn the games by heart.
LOSS_WEIGHTS = {"policy": 1.0, "winrate": 1.0, "short_term": 1.5, "reply": 0.15, "future": 2.0}


def boldness(cells: int) -> float:
    """How many times the true logits the network's are: 1.41 on 11x11 and 1.16 on 19x19.

    A search averages many values, and the mean of true win rates that err apart is too timid, the more so the
    smaller the board. This adds no knowledge; it makes the search's win rates come true.
    """
    return float(1.33 * (cells / 13**2) ** -0.18)


def _empty(batch: Batch) -> Tensor:
    return (batch.planes[..., 0] > 0).flatten(1).unsqueeze(2)


def _policies(maps: Tensor, empty: Tensor) -> Tensor:
    """The logarithms of the policy and the reply."""
    return F.log_softmax(maps[..., :2].masked_fill(~empty, -1e4).mT, 2).mT


def losses(maps: Tensor, values: Tensor, batch: Batch) -> Tensor:
    """In the order of LOSS_WEIGHTS."""
    empty = _empty(batch)
    policy, reply = -(batch.maps[..., :2] * _policies(maps, empty)).sum(1).mean(0)
    honest = values / boldness(batch.cells)
    winrate, short_term = F.binary_cross_entropy_with_logits(honest, batch.values, reduction="none").mean(0)
    future = F.binary_cross_entropy_with_logits(maps[..., 2:], batch.maps[..., 2:], reduction="none")
    return torch.stack([policy, winrate, short_term, reply, (future * empty).mean()])


class Trainer:
    """Trains a network, and keeps a running mean of its weights."""

    def __init__(self, net: Net) -> None:
        # native.c uses one core, and PyTorch catches up where it has many.
        self.fast = DEVICE.type == "cpu" and torch.get_num_threads() <= 4 and native.library(net.sizes[0]) is not None
        self.net = net.to(DEVICE)
        self.average = copy.deepcopy(self.net)
        self.steps = 0
        self.layers = layers_of(self.net)
        self.weights = torch.tensor(list(LOSS_WEIGHTS.values()), device=DEVICE)

    def step(self, batch: Batch, rate: float, span: int) -> Tensor:
        """Learns from a batch and returns its losses. The average covers about span steps."""
        with precision(HALF and not self.fast):
            maps, values = self.net(batch.planes, batch.cells, self.fast)
        parts = losses(maps, values, batch)
        self.net.zero_grad()
        torch.autograd.backward(parts @ self.weights)
        self.steps += 1
        self._update(rate, min(span, 1 + self.steps / 4))
        return parts.detach()

    @torch.no_grad()
    def _update(self, rate: float, span: float) -> None:
        for layers in self.layers:
            layers.update(rate)
        for mean, now in zip(self.average.parameters(), self.net.parameters(), strict=True):
            mean.lerp_(now, 1 / span)

    @torch.no_grad()
    def label(self, batch: Batch, share: float) -> Batch:
        """Returns a batch whose targets are, by this share, what the averaged network says."""
        with precision():
            maps, values = self.average(batch.planes, batch.cells)
        own = torch.cat([_policies(maps, _empty(batch)).exp(), maps[..., 2:].sigmoid()], 2)
        values = batch.values.lerp((values / boldness(batch.cells)).sigmoid(), share)
        return dataclasses.replace(batch, values=values, maps=batch.maps.lerp(own, share))

    def covariances(self) -> list[Tensor]:
        """Of each convolution's inputs, as the latest steps saw them."""
        stem, convs, *_ = self.layers
        return [*stem.covariance, *convs.covariance]

    def state(self) -> list[Any]:
        """The optimiser is left out: it is large, and warms up again in a few dozen steps."""
        return [self.net.sizes, self.steps, self.net.state_dict(), self.average.state_dict()]

    @classmethod
    def restore(cls, state: list[Any]) -> "Trainer":
        sizes, steps, net, average = state
        trainer = cls(Net(*sizes))
        trainer.steps = steps
        trainer.net.load_state_dict(net)
        trainer.average.load_state_dict(average)
        return trainer
