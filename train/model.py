"""The network, as internal/nn runs it but with weights in floating point."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from slate import BRIDGES, NEIGHBOURS, Slate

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

    def forward(self, planes: Tensor, white_to_play: Tensor, slate: Slate) -> Outputs:
        """Takes bytes by row and plane."""
        if planes.is_cuda:
            from fused import convolve
        else:
            convolve = Net.convolve
        maps, pooled = convolve(self, planes, slate.steps(white_to_play), slate)
        policy, advantages = slate.by_board(maps).unbind(2)
        winrate = self.value(F.relu(self.hidden(pooled[..., MAPS:].flatten(1))))[:, 0]
        return Outputs(policy, advantages * ADVANTAGE_UNIT, winrate, slate.by_board(planes[:, 0]) > 0)

    def convolve(net: "Net", planes: Tensor, steps: Tensor, slate: Slate) -> tuple[Tensor, Tensor]:
        """Gives the maps by row, and the last layer by board, pooling and channel."""
        offsets = steps[..., None].view(torch.int8)[..., :TAPS]
        on_board = (offsets != 0) | (torch.arange(TAPS, device=steps.device) == 0)
        taps = torch.where(on_board, slate.row[:, None] + offsets, slate.rows).flatten(1)

        def layer(x: Tensor, weight: Tensor, bias: Tensor, stencil: int = NEIGHBOURS) -> Tensor:
            return F.linear(
                F.pad(x, (0, 0, 0, 1)).index_select(0, taps[stencil]).view(len(x), -1), weight.flatten(1), bias
            )

        def pool(x: Tensor) -> Tensor:
            boards = slate.by_board(x)
            mean = boards.sum(1) / slate.cells[:, None]
            return torch.stack([mean, boards.max(1).values, mean * slate.size_weight], 1)

        convs, biases = net.convs.unbind(), net.biases.unbind()
        trunk = layer(planes * INPUT_STEP, net.stem, biases[0])
        for block, kind in enumerate(net.blocks):
            active = activate(trunk)
            inner = layer(active, convs[2 * block], biases[2 * block + 1], KINDS[kind])
            if (context := net.context_of(block)) is not None:
                inner = inner + F.linear(pool(active).flatten(1), net.contexts[context]).index_select(0, slate.board)
            trunk = trunk + layer(activate(inner), convs[2 * block + 1], biases[2 * block + 2])
        heads = layer(activate(trunk), convs[-1], biases[-1])
        return heads[:, :MAPS], pool(activate(heads))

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


def activate(x: Tensor) -> Tensor:
    """Rounds as the engine does. The gradient is that of clipping alone."""
    rounded = (x.detach() / STEP + 0.5).floor().clamp(0, FULL)
    return rounded * STEP + (x - x.detach()) * ((rounded > 0) & (rounded < FULL))
