"""Muon, in coordinates in which each layer's inputs are white.

The inputs of a layer are much alike, and what tells positions apart lies in their small differences. That is
most so for means over the board. Plain Muon and Adam barely move the weights that read those differences.
"""

import dataclasses

import torch
from torch import Tensor

from model import Net

MOMENTUM = 0.9
WEIGHT_DECAY = 0.02
MEMORY = 200  # steps over which the inputs' covariance is estimated
REFRESH = 10  # steps between its inversions
WARM_UP = 40  # steps over which the rate rises, while that estimate is rough


def orthogonalise(x: Tensor) -> Tensor:
    """Brings the singular values of wide matrices near 1, by Newton-Schulz steps."""
    x = x / (x.norm(dim=(-2, -1), keepdim=True) + 1e-20)
    for _ in range(5):
        gram = x @ x.mT
        x = 3.4445 * x + (-4.7750 * gram + 2.0315 * gram @ gram) @ x
    return x


@dataclasses.dataclass
class Layers:
    """Layers of one shape. A bias counts as the weight of one more input, so that whitening also centres."""

    weights: Tensor
    biases: Tensor
    rows: slice  # of biases
    pace: float  # times the learning rate
    damping: float  # the least variance that an input is taken to have, where 1 is the mean

    def __post_init__(self) -> None:
        self.velocity = torch.zeros_like(self._joined(self.weights, self.biases)).detach()
        self.covariance = self.velocity.mT @ self.velocity
        self.whitener = self.covariance.clone()
        self.steps = 0

    def _joined(self, weights: Tensor, biases: Tensor) -> Tensor:
        column = biases[self.rows].reshape(-1, biases.shape[-1], 1)
        return torch.cat([weights.reshape(*column.shape[:2], -1), column], 2)

    @torch.no_grad()
    def update(self, rate: float) -> None:
        assert self.weights.grad is not None and self.biases.grad is not None
        gradient = self._joined(self.weights.grad, self.biases.grad)
        self.steps += 1
        # A gradient is mostly noise times the inputs, so its covariance is theirs but for scale.
        self.covariance.lerp_(gradient.mT @ gradient, 1 / min(self.steps, MEMORY))
        if self.steps % REFRESH == 1:
            self._invert()
        self.velocity.lerp_(gradient, 1 - MOMENTUM)
        change = orthogonalise(gradient.lerp(self.velocity, MOMENTUM) @ self.whitener.mT) @ self.whitener
        change *= rate * self.pace * min(self.steps / WARM_UP, 1)
        self.weights.mul_(1 - rate * WEIGHT_DECAY).sub_(change[..., :-1].reshape(self.weights.shape))
        self.biases[self.rows] -= change[..., -1].view_as(self.biases[self.rows])

    def _invert(self) -> None:
        scale = self.covariance.diagonal(0, 1, 2).mean(1)[:, None, None] + 1e-30
        identity = torch.eye(self.covariance.shape[1], dtype=torch.float64, device=scale.device)
        root, _ = torch.linalg.cholesky_ex(self.covariance / scale + self.damping * identity)
        self.whitener = torch.linalg.solve_triangular(root, identity, upper=False).float()


def layers_of(net: Net) -> list[Layers]:
    """Layers that read pooled inputs go slower, since one step there moves every cell alike."""
    every = slice(None)
    return [
        Layers(net.stem, net.biases, slice(0, 1), pace=1, damping=0.1),
        Layers(net.convs, net.biases, slice(1, None), pace=1, damping=0.1),
        Layers(net.contexts, net.biases, slice(1, -1, 2), pace=0.05, damping=1e-3),
        Layers(net.hidden.weight, net.hidden.bias, every, pace=0.3, damping=2e-4),
        Layers(net.values.weight, net.values.bias, every, pace=0.3, damping=0.1),
    ]
