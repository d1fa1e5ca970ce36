"""The network's weights, in floating point. fused.py runs it as internal/nn does."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from slate import BRIDGES, NEIGHBOURS

PLANES = 32
CLIP = 6.0  # activations lie in 0..CLIP, which the engine stores as 0..FULL
FULL = 127
STEP = CLIP / FULL
INPUT_STEP = 1 / 64
TAPS = 7
OPPOSITE_TAP = (0, 4, 5, 6, 1, 2, 3)

# What the first convolution of each kind of block reads. A pooled one also gets a bias from the whole board.
KINDS = {"pooled": NEIGHBOURS, "bridges": BRIDGES}
# The last layer's first channels are the policy and the moves' advantages. The win rate pools the rest.
MAPS = 2
# Advantages need finer steps than the policy does.
ADVANTAGE_UNIT = 0.25


class Outputs(NamedTuple):
    """All are logits. Those by board and cell mean nothing where a move is not legal."""

    policy: Tensor
    advantages: Tensor
    winrate: Tensor
    legal: Tensor


class Net(nn.Module):
    """A stem, residual blocks and one last convolution, whose channels the heads divide between them."""

    def __init__(self, channels: int, blocks: Sequence[str], hidden: int) -> None:
        super().__init__()
        self.channels, self.blocks = channels, tuple(blocks)
        gains = torch.tensor([1.4, 0.2] * len(blocks) + [0.7]).view(-1, 1, 1, 1)
        self.stem = nn.Parameter(torch.randn(channels, TAPS, PLANES) / (TAPS * PLANES) ** 0.5)
        self.convs = nn.Parameter(gains * torch.randn(len(gains), channels, TAPS, channels) / (TAPS * channels) ** 0.5)
        self.biases = nn.Parameter(torch.zeros(1 + len(gains), channels))
        self.contexts = nn.Parameter(torch.zeros(self.blocks.count("pooled"), channels, 3 * channels))
        self.hidden = nn.Linear(3 * (channels - MAPS), hidden)
        self.value = nn.Linear(hidden, 1)

    @property
    def sizes(self) -> tuple[int, tuple[str, ...], int]:
        return self.channels, self.blocks, self.hidden.out_features

    def context_of(self, block: int) -> int | None:
        return self.blocks[:block].count("pooled") if self.blocks[block] == "pooled" else None

    @torch.no_grad()
    def grown(self, channels: int, blocks: Sequence[str], hidden: int) -> "Net":
        """Returns a larger network that gives the same results, since nothing reads its new parts yet."""
        old, kept = self.channels, list[int]()
        for block, kind in enumerate(blocks):
            if self.blocks[len(kept) : len(kept) + 1] == (kind,):
                kept.append(block)
        if channels < old or len(kept) < len(self.blocks) or hidden < self.hidden.out_features:
            raise ValueError(f"a network of {self.sizes} cannot grow into {channels, blocks, hidden}")

        def widen(pooled: Tensor) -> Tensor:
            return F.pad(pooled.unflatten(-1, (3, -1)), (0, channels - old)).flatten(-2)

        net = Net(channels, blocks, hidden)
        net.convs[1::2, :old] = 0
        net.stem[:old], net.biases[0, :old] = self.stem, self.biases[0]
        for was, now in enumerate([*(2 * block + i for block in kept for i in range(2)), 2 * len(blocks)]):
            net.convs[now, :old] = F.pad(self.convs[was], (0, channels - old))
            net.biases[now + 1, :old] = self.biases[was + 1]
        for was, now in enumerate(kept):
            if (context := self.context_of(was)) is not None:
                net.contexts[net.context_of(now), :old] = widen(self.contexts[context])
        units = self.hidden.out_features
        net.hidden.weight[:units], net.hidden.bias[:units] = widen(self.hidden.weight), self.hidden.bias
        net.value.weight[:], net.value.bias[:] = F.pad(self.value.weight, (0, hidden - units)), self.value.bias
        return net
