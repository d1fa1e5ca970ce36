"""Rounds a convolution's weights to bytes.

A layer's inputs are much alike, so the error of rounding one weight can mostly be made up for by those not yet
rounded, and at last by the bias (Frantar et al. 2022).
"""

import numpy as np
import torch
from torch import Tensor

from model import FULL

DAMPING = 0.01  # the least variance that an input is taken to have, where 1 is the mean


def quantise(weight: Tensor, bias: Tensor, covariance: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
    """Returns whole weights, each output's unit, and the biases that go with them.

    The covariance is of the inputs and then a constant, to any scale. Without it each weight is rounded alone.
    """
    exact = torch.cat([weight.flatten(1), bias[:, None]], 1).detach().cpu()
    shares = _shares(torch.eye(exact.shape[1]) if covariance is None else covariance.cpu())
    unit = exact[:, :-1].abs().amax(1).clamp_min(1e-8) / FULL
    while True:
        rounded = _round_in_turn(exact / unit[:, None], shares)
        excess = _excess(rounded[:, :-1])
        if not (excess > 1).any():
            return rounded[:, :-1].reshape(weight.shape), unit, rounded[:, -1] * unit
        unit = torch.where(excess > 1, unit * excess.clamp_min(1.01), unit)


def _shares(covariance: Tensor) -> Tensor:
    """Row i says how much of weight i's error each later weight gives up."""
    damped = covariance.double() / (covariance.diagonal().mean() + 1e-30) + DAMPING * torch.eye(len(covariance))
    root: Tensor = torch.linalg.cholesky(torch.linalg.inv(damped), upper=True)
    return (root / root.diagonal()[:, None]).float()


def _round_in_turn(exact: Tensor, shares: Tensor) -> Tensor:
    """Leaves the last column, the bias, unrounded. NumPy is the faster for so many small steps."""
    columns, given_up = exact.mT.contiguous().numpy(), shares.numpy()
    for i, column in enumerate(columns[:-1]):
        whole = np.rint(column)
        columns[i + 1 :] -= np.outer(given_up[i, i + 1 :], column - whole)
        column[:] = whole
    return torch.from_numpy(columns).mT


def _excess(whole: Tensor) -> Tensor:
    """By what factor each output's weights are too large for a byte, or for the engine's fast AVX2 kernel.

    That kernel adds up alternate pairs of each 32 inputs in 16 bits.
    """
    lanes = whole.reshape(len(whole), -1, 8, 2, 2)
    most = torch.stack([lanes, -lanes]).clamp_min(0).sum((3, 5)).amax((0, 2, 3))
    return torch.maximum(most * FULL / (2**15 - 1), whole.abs().amax(1) / FULL)
