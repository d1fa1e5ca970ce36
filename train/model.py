"""The network's weights, in floating point. fused.py runs it as internal/nn does.

Channels come in pairs. The twin in the second half is to the board turned round what the first is to the board, so
the network judges both views alike. A layer's weights are then in two parts. The even ones read the mean of each input
and its twin at the opposite tap, and the odd ones half their difference. A pair of outputs is even plus odd, and even
minus odd.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from slate import BRIDGES, NEIGHBOURS

PLANES = 32
# What each plane becomes when the board is turned round: those of opposite edges change places.
TWIN_PLANE = (*range(7), 8, 7, 10, 9, 12, 11, 14, 13, 15, 16, 17, 19, 18, 21, 20, *range(22, PLANES))
CLIP = 6.0  # activations lie in 0..CLIP, which the engine stores as 0..FULL
FULL = 127
STEP = CLIP / FULL
INPUT_STEP = 1 / 64
TAPS = 7
OPPOSITE_TAP = (0, 4, 5, 6, 1, 2, 3)

# What the first convolution of each kind of block reads. A pooled one also gets a bias from the whole board.
KINDS = {"pooled": NEIGHBOURS, "bridges": BRIDGES}
# The last layer's first even outputs are the policy and the moves' advantages. The win rate pools the other pairs.
MAPS = 2
# Advantages need finer steps than the policy does.
ADVANTAGE_UNIT = 0.25


class Outputs(NamedTuple):
    """All are logits. Those by board and cell mean nothing where a move is not legal."""

    policy: Tensor
    advantages: Tensor
    winrate: Tensor
    legal: Tensor


def permuted(values: Tensor, dim: int, order: Sequence[int]) -> Tensor:
    """Indexing by a list would copy it to the GPU, which a recorded step may not do."""
    return torch.stack([values.select(dim, i) for i in order], dim)


def same_and_twin(weights: Tensor) -> tuple[Tensor, Tensor]:
    """From even and odd weights by output, tap and input, gives those that read an output's own half and the other."""
    even, odd = weights.unbind(-4)
    return (even + odd) / 2, (even - odd) / 2


def spelled_out(weights: Tensor, opposite: Sequence[int] = OPPOSITE_TAP) -> Tensor:
    """Gives the plain layer that does the same, with twice the outputs and inputs."""
    same, twin = same_and_twin(weights)
    return torch.cat([torch.cat([same, twin], -3), permuted(torch.cat([twin, same], -3), -2, opposite)], -1)


def dense_spelled_out(weights: Tensor) -> Tensor:
    """The same for a layer that reads the poolings, each of which is its own opposite."""
    return spelled_out(weights.unflatten(-1, (3, -1)), range(3)).flatten(-2)


class Net(nn.Module):
    """A stem, residual blocks and one last convolution, whose channels the heads divide between them."""

    def __init__(self, channels: int, blocks: Sequence[str], hidden: int) -> None:
        super().__init__()
        self.channels, self.blocks = channels, tuple(blocks)
        pairs, units = channels // 2, hidden // 2
        gains = torch.tensor([1.4, 0.2] * len(blocks) + [0.7]).view(-1, 1, 1, 1, 1)
        self.stem = nn.Parameter(torch.randn(2, pairs, TAPS, PLANES) / (TAPS * PLANES) ** 0.5)
        self.convs = nn.Parameter(gains * torch.randn(len(gains), 2, pairs, TAPS, pairs) / (TAPS * pairs) ** 0.5)
        self.biases = nn.Parameter(torch.zeros(1 + len(gains), pairs))
        self.contexts = nn.Parameter(torch.zeros(self.blocks.count("pooled"), 2, pairs, 3 * pairs))
        self.hidden = nn.Parameter(torch.randn(2, units, 3 * (pairs - MAPS)) / (9 * pairs) ** 0.5)
        self.hidden_bias = nn.Parameter(torch.zeros(units))
        self.value = nn.Linear(units, 1)

    @property
    def sizes(self) -> tuple[int, tuple[str, ...], int]:
        return self.channels, self.blocks, 2 * len(self.hidden_bias)

    def context_of(self, block: int) -> int | None:
        return self.blocks[:block].count("pooled") if self.blocks[block] == "pooled" else None

    def winrate(self, pooled: Tensor) -> Tensor:
        """Takes the last layer by board, pooling and channel."""
        inputs = pooled.unflatten(2, (2, -1))[..., MAPS:].flatten(1)
        hidden = F.linear(inputs, dense_spelled_out(self.hidden)).unflatten(1, (2, -1)) + self.hidden_bias
        logits: Tensor = self.value(hidden.relu().mean(1))
        return logits[:, 0]

    @torch.no_grad()
    def grown(self, channels: int, blocks: Sequence[str], hidden: int) -> "Net":
        """Returns a larger network that gives the same results, since nothing reads its new parts yet."""
        old, units, kept = self.channels // 2, len(self.hidden_bias), list[int]()
        for block, kind in enumerate(blocks):
            if self.blocks[len(kept) : len(kept) + 1] == (kind,):
                kept.append(block)
        if channels < self.channels or len(kept) < len(self.blocks) or hidden < 2 * units:
            raise ValueError(f"a network of {self.sizes} cannot grow into {channels, blocks, hidden}")

        def widen(pooled: Tensor) -> Tensor:
            return F.pad(pooled.unflatten(-1, (3, -1)), (0, channels // 2 - old)).flatten(-2)

        net = Net(channels, blocks, hidden)
        net.convs[1::2, :, :old] = 0
        net.stem[:, :old], net.biases[0, :old] = self.stem, self.biases[0]
        for was, now in enumerate([*(2 * block + i for block in kept for i in range(2)), 2 * len(blocks)]):
            net.convs[now, :, :old] = F.pad(self.convs[was], (0, channels // 2 - old))
            net.biases[now + 1, :old] = self.biases[was + 1]
        for was, now in enumerate(kept):
            if (context := self.context_of(was)) is not None:
                net.contexts[net.context_of(now), :, :old] = widen(self.contexts[context])
        net.hidden[:, :units], net.hidden_bias[:units] = widen(self.hidden), self.hidden_bias
        net.value.weight[:], net.value.bias[:] = F.pad(self.value.weight, (0, hidden // 2 - units)), self.value.bias
        return net
