"""Fits a network to batches of self-play positions."""

import copy
import dataclasses
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

import native
from model import DEVICE, HALF, Net, precision
from streams import Batch

MOMENTUM = 0.9
WEIGHT_DECAY = 0.02
LOSS_WEIGHTS = {"policy": 1.0, "winrate": 3.0, "short_term": 4.0, "reply": 0.15, "future": 2.0}


def _empty(batch: Batch) -> Tensor:
    return (batch.planes[..., 0] > 0).flatten(1).unsqueeze(2)


def _policies(maps: Tensor, empty: Tensor) -> Tensor:
    """The logarithms of the policy and the reply."""
    return F.log_softmax(maps[..., :2].masked_fill(~empty, -1e4).mT, 2).mT


def losses(maps: Tensor, values: Tensor, batch: Batch) -> Tensor:
    """In the order of LOSS_WEIGHTS."""
    empty = _empty(batch)
    policy, reply = -(batch.maps[..., :2] * _policies(maps, empty)).sum(1).mean(0)
    winrate, short_term = F.binary_cross_entropy_with_logits(values, batch.values, reduction="none").mean(0)
    future = F.binary_cross_entropy_with_logits(maps[..., 2:], batch.maps[..., 2:], reduction="none")
    return torch.stack([policy, winrate, short_term, reply, (future * empty).mean()])


def orthogonalise(x: Tensor) -> Tensor:
    """Brings the singular values of wide matrices near 1, by the Newton-Schulz steps of Muon."""
    x = x / (x.norm(dim=(-2, -1), keepdim=True) + 1e-9)
    for _ in range(5):
        gram = x @ x.mT
        x = 3.4445 * x + (-4.7750 * gram + 2.0315 * gram @ gram) @ x
    return x


class Trainer:
    """Muon for the convolutions and Adam for the rest, with a running mean of the weights."""

    def __init__(self, net: Net) -> None:
        # native.c uses one core, and PyTorch catches up where it has many.
        self.fast = DEVICE.type == "cpu" and torch.get_num_threads() <= 4 and native.library(net.sizes[0]) is not None
        self.net = net.to(DEVICE)
        self.average = copy.deepcopy(self.net)
        self.steps = 0
        self.kernels = [self.net.stem, self.net.convs]
        self.velocities = [torch.zeros_like(kernel) for kernel in self.kernels]
        others = [p for p in self.net.parameters() if all(p is not kernel for kernel in self.kernels)]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True)
        self.weights = torch.tensor(list(LOSS_WEIGHTS.values()), device=DEVICE)

    def step(self, batch: Batch, rate: float, span: int) -> Tensor:
        """Learns from a batch and returns its losses. The average covers about span steps."""
        with precision(HALF and not self.fast):
            maps, values = self.net(batch.planes, batch.cells, self.fast)
        parts = losses(maps, values, batch)
        self.net.zero_grad()
        torch.autograd.backward(parts @ self.weights)
        self.steps += 1
        warm_up = min(self.steps / 20, 1)
        self._update(rate * warm_up, min(span, 1 + self.steps / 4))
        return parts.detach()

    @torch.no_grad()
    def _update(self, rate: float, span: float) -> None:
        self.adam.param_groups[0]["lr"] = rate / 8
        self.adam.step()
        for kernel, velocity in zip(self.kernels, self.velocities, strict=True):
            assert kernel.grad is not None
            velocity.lerp_(kernel.grad, 1 - MOMENTUM)
            update = orthogonalise(kernel.grad.lerp(velocity, MOMENTUM).flatten(-2))
            kernel.mul_(1 - rate * WEIGHT_DECAY).sub_(update.view_as(kernel), alpha=rate)
        for mean, now in zip(self.average.parameters(), self.net.parameters(), strict=True):
            mean.lerp_(now, 1 / span)

    @torch.no_grad()
    def label(self, batch: Batch, share: float) -> Batch:
        """Returns a batch whose targets are, by this share, what the averaged network says."""
        with precision():
            maps, values = self.average(batch.planes, batch.cells)
        own = torch.cat([_policies(maps, _empty(batch)).exp(), maps[..., 2:].sigmoid()], 2)
        values = batch.values.lerp(values.sigmoid(), share)
        return dataclasses.replace(batch, values=values, maps=batch.maps.lerp(own, share))

    def state(self) -> list[Any]:
        parts = [self.net.state_dict(), self.average.state_dict(), self.adam.state_dict(), self.velocities]
        return [self.net.sizes, self.steps, *parts]

    @classmethod
    def restore(cls, state: list[Any]) -> "Trainer":
        sizes, steps, net, average, adam, velocities = state
        trainer = cls(Net(*sizes))
        trainer.steps = steps
        trainer.net.load_state_dict(net)
        trainer.average.load_state_dict(average)
        trainer.adam.load_state_dict(adam)
        trainer.velocities = [velocity.to(DEVICE) for velocity in velocities]
        return trainer
