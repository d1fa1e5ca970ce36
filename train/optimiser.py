"""Muon, in coordinates in which each layer's inputs are white.

The inputs of a layer are much alike, and what tells positions apart lies in their small differences. That is
most so for means over the board. Plain Muon and Adam barely move the weights that read those differences.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from model import Net

MOMENTUM = 0.9
WEIGHT_DECAY = 0.035
MEMORY = 200  # steps over which the inputs' covariance is estimated
REFRESH = 128  # steps between its inversions, once it has settled
WARM_UP = 200  # steps over which the rate rises, while that estimate is rough


def orthogonalise(x: Tensor) -> Tensor:
    """Brings the singular values of a stack of wide matrices near 1, by Newton-Schulz steps."""
    x = x / (x.norm(dim=(-2, -1), keepdim=True) + 1e-20)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.7750, alpha=2.0315), x, beta=3.4445)
    return x


class Layers:
    """Layers of one shape. A bias counts as the weight of one more input, so that whitening also centres."""

    def __init__(self, weights: Tensor, biases: Tensor | None, count: int, pace: float, damping: float) -> None:
        """The pace multiplies the rate. No input is taken to have less variance than damping, where 1 is the mean.

        Of each even and odd layer, only the first has a bias.
        """
        self.weights, self.pace, self.damping = weights.detach(), pace, damping
        self.biases, self.count = None if biases is None else biases.detach(), count
        self.velocity = torch.zeros_like(self._joined(self.weights, self.biases))
        self.covariance = self.velocity.mT @ self.velocity
        self.whitener = self.covariance.clone()

    def _joined(self, weights: Tensor, biases: Tensor | None) -> Tensor:
        if biases is None:
            return weights.flatten(0, -3)
        column = biases.reshape(-1, 1, biases.shape[-1], 1)
        column = F.pad(column, (0, 0, 0, 0, 0, self.count // len(column) - 1)).flatten(0, 1)
        return torch.cat([weights.reshape(*column.shape[:2], -1), column], 2)

    def update(self, of_weights: Tensor, of_biases: Tensor | None, rate: Tensor) -> None:
        gradient = self._joined(of_weights, of_biases)
        # A gradient is mostly noise times the inputs, so its covariance is theirs but for scale.
        self.covariance.baddbmm_(gradient.mT, gradient, beta=1 - 1 / MEMORY)
        self.velocity.lerp_(gradient, 1 - MOMENTUM)
        change = orthogonalise(gradient.lerp(self.velocity, MOMENTUM) @ self.whitener.mT) @ self.whitener
        change *= rate * self.pace
        if self.biases is not None:
            self.biases -= change[::2, :, -1].reshape(self.biases.shape)
            change = change[..., :-1]
        self.weights.mul_(1 - rate * WEIGHT_DECAY).sub_(change.reshape(self.weights.shape))

    def invert(self) -> None:
        scale = self.covariance.diagonal(0, 1, 2).mean(1)[:, None, None] + 1e-30
        identity = torch.eye(self.covariance.shape[1], dtype=torch.float64, device=scale.device)
        root, failed = torch.linalg.cholesky_ex(self.covariance / scale + self.damping * identity)
        # Rounding can spoil an estimate for a while, and the last whitener then has to do.
        fresh = torch.linalg.solve_triangular(root, identity, upper=False)
        self.whitener.copy_(torch.where(failed[:, None, None] > 0, self.whitener, fresh))


class Optimiser:
    """A step asks the GPU no question and makes no choice, so that it can be recorded. Those are in prepare."""

    def __init__(self, net: Net) -> None:
        self.net, self.steps, self.rate = net, 0, net.stem.new_zeros(())
        # Layers that read pooled inputs go slower, since one step there moves every cell alike.
        self.layers = [
            Layers(net.stem, net.biases[:1], 2, pace=1, damping=0.1),
            Layers(net.convs, net.biases[1:], 2 * len(net.convs), pace=1, damping=0.1),
            Layers(net.contexts, None, 2 * len(net.contexts), pace=0.05, damping=3e-3),
            Layers(net.hidden, net.hidden_bias, 2, pace=0.3, damping=1e-3),
            Layers(net.value.weight, net.value.bias, 1, pace=0.3, damping=0.1),
        ]

    def prepare(self, rate: float) -> None:
        self.rate.fill_(rate * min(self.steps / WARM_UP, 1))
        if self.steps and (self.steps.bit_count() == 1 or self.steps % REFRESH == 0):
            for layers in self.layers:
                layers.invert()
        self.steps += 1

    def step(self, loss: Tensor) -> None:
        stem, convs, biases, contexts, *dense = torch.autograd.grad(loss, list(self.net.parameters()))
        weights, offsets = (stem, convs, contexts, *dense[::2]), (biases[:1], biases[1:], None, *dense[1::2])
        for layers, of_weights, of_biases in zip(self.layers, weights, offsets, strict=True):
            layers.update(of_weights, of_biases, self.rate)

    def covariances(self) -> list[Tensor]:
        """Of each convolution's even and odd inputs, as the latest steps saw them."""
        return [both for layers in self.layers[:2] for both in layers.covariance.split(2)]
