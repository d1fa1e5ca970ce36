"""The network, as internal/nn runs it but in floating point."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

import native

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HALF = DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()

MAPS = native.MAPS
PLANES = 32
CLIP = 6.0  # activations lie in 0..CLIP, which the engine stores as 0..FULL
FULL = 127
STEP = CLIP / FULL
INPUT_STEP = 1 / 64
TAPS = 7


def precision(half: bool = HALF) -> torch.autocast:
    """Computes in bfloat16 where the processor has it."""
    return torch.autocast(DEVICE.type, dtype=torch.bfloat16, enabled=half)


def size_weight(cells: int) -> float:
    """Lets a mean over the board act as a sum: an advantage counts the same however much is empty around it."""
    return float((cells**0.5 - 12) / 6)


def for_size(weight: Tensor, cells: int) -> Tensor:
    """Turns weights for means, maxima and size-weighted means into weights for the first two."""
    means, maxima, sized = weight.chunk(3, -1)
    return torch.cat([means + size_weight(cells) * sized, maxima], -1)


def square(weight: Tensor) -> Tensor:
    """Lays the taps, a cell and then its neighbours clockwise from the right, out as PyTorch's 3x3 kernels."""
    cell, right, below, below_left, left, above, above_right = weight.unbind(-2)
    corner = torch.zeros_like(cell)
    places = torch.stack([corner, above, above_right, left, cell, right, below_left, below, corner], -2)
    return places.unflatten(-2, (3, 3)).movedim(-1, -3)


class Net(nn.Module):
    """A stem, residual blocks and one last convolution, whose channels the heads divide between them.

    The first MAPS channels are the policy, the opponent's reply and each side's future stones. The rest are
    pooled to give the win rate and a short-term value. The engine runs the policy and the win rate.
    """

    def __init__(self, channels: int = 32, blocks: int = 5, hidden: int = 32) -> None:
        super().__init__()
        gains = torch.tensor([1.4, 0.2] * blocks + [0.7]).view(-1, 1, 1, 1)
        self.stem = nn.Parameter(torch.randn(channels, TAPS, PLANES) / (TAPS * PLANES) ** 0.5)
        self.convs = nn.Parameter(gains * torch.randn(len(gains), channels, TAPS, channels) / (TAPS * channels) ** 0.5)
        self.biases = nn.Parameter(torch.zeros(1 + len(gains), channels))
        # Each block's first convolution gets a bias from the whole board.
        self.contexts = nn.Parameter(torch.zeros(blocks, channels, 3 * channels))
        self.hidden = nn.Linear(3 * (channels - MAPS), hidden)
        self.values = nn.Linear(hidden, 2)

    @property
    def sizes(self) -> tuple[int, int, int]:
        """Channels, blocks and hidden units."""
        return len(self.stem), len(self.contexts), self.hidden.out_features

    def forward(self, planes: Tensor, cells: int, fast: bool = False) -> tuple[Tensor, Tensor]:
        """Takes bytes by sample, row, column and plane; gives logits by sample, place and map, and two of values.

        The caller counts the cells, so that a GPU never has to answer a question. fast uses native.c.
        """
        channels = self.sizes[0]
        contexts = for_size(self.contexts, cells)
        if fast and native.fits(planes):
            weights = torch.cat([F.pad(self.stem, (0, channels - PLANES))[None], self.convs])
            maps, pooled = native.Convolutions.apply(planes, weights, self.biases, contexts)  # type: ignore[no-untyped-call]
        else:
            maps, pooled = self.convolve(planes, cells, contexts)
        with precision(half=False):
            summary = pooled.unflatten(1, (2, channels))[..., MAPS:].flatten(1)
            hidden = F.linear(summary, for_size(self.hidden.weight, cells), self.hidden.bias)
            return maps.float(), self.values(F.relu(hidden))

    def convolve(self, planes: Tensor, cells: int, contexts: Tensor) -> tuple[Tensor, Tensor]:
        """Gives the maps, and the means and maxima of the last layer's channels."""
        has_gaps = cells < planes.shape[1] * planes.shape[2]
        on_board = planes[0, :, :, :3].amax(2) > 0

        def activate(x: Tensor) -> Tensor:
            return F.hardtanh(x, 0.0, CLIP) * on_board if has_gaps else F.hardtanh(x, 0.0, CLIP)

        def pool(x: Tensor) -> Tensor:
            return torch.cat([x.sum((2, 3), dtype=torch.float32) / cells, x.amax((2, 3)).float()], 1)

        kernels, biases = square(self.convs).unbind(), self.biases.unbind()
        trunk = F.conv2d(planes.permute(0, 3, 1, 2) * INPUT_STEP, square(self.stem), biases[0], padding=1)
        for block, context in enumerate(contexts.unbind()):
            active = activate(trunk)
            bias = F.linear(pool(active), context, biases[2 * block + 1])
            inner = F.conv2d(active, kernels[2 * block], padding=1) + bias[:, :, None, None]
            trunk = trunk + F.conv2d(activate(inner), kernels[2 * block + 1], biases[2 * block + 2], padding=1)
        heads = F.conv2d(activate(trunk), kernels[-1], biases[-1], padding=1)
        return heads[:, :MAPS].flatten(2).mT, pool(activate(heads))

    @torch.no_grad()
    def grown(self, channels: int, blocks: int) -> "Net":
        """Returns a wider or deeper network that gives the same results, since nothing reads its new parts yet."""
        old, old_blocks, hidden = self.sizes
        if channels < old or blocks < old_blocks:
            raise ValueError(f"a network of {old_blocks} blocks of {old} channels cannot shrink")
        net = Net(channels, blocks, hidden).to(self.stem.device)
        net.convs[2 * old_blocks + 1 : -1 : 2] = 0
        net.stem[:old], net.biases[0, :old] = self.stem, self.biases[0]
        for was, now in enumerate([*range(2 * old_blocks), 2 * blocks]):
            net.convs[now, :old] = F.pad(self.convs[was], (0, channels - old))
            net.biases[now + 1, :old] = self.biases[was + 1]

        def widen(pooled: Tensor) -> Tensor:
            return F.pad(pooled.unflatten(-1, (3, -1)), (0, channels - old)).flatten(-2)

        net.contexts[:old_blocks, :old] = widen(self.contexts)
        net.hidden.weight[:], net.hidden.bias[:] = widen(self.hidden.weight), self.hidden.bias
        net.values.load_state_dict(self.values.state_dict())
        return net
