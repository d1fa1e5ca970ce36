"""The network, as internal/nn runs it but in floating point."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

import hexconv

PLANES = 32
CLIP = 6.0  # activations lie in 0..CLIP, which the engine stores as 0..FULL
FULL = 127
STEP = CLIP / FULL
INPUT_STEP = 1 / 64
# Where a cell and its six neighbours, in the engine's order, lie in a 3x3 kernel.
TAP_PLACES = [4, 5, 7, 6, 3, 1, 2]


def activate(x: Tensor, on_board: Tensor, step: float = STEP) -> Tensor:
    x = F.hardtanh(x, 0.0, FULL * step)
    return x if on_board.all() else x * on_board


class HexConv(nn.Module):
    """An activation, then a convolution over a cell and its six neighbours. Channels come last."""

    def __init__(self, inputs: int, outputs: int, gain: float) -> None:
        super().__init__()
        taps = len(TAP_PLACES)
        self.weight = nn.Parameter(torch.randn(outputs, taps, inputs) * gain / (taps * inputs) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(
        self, x: Tensor, on_board: Tensor, native: bool, residual: Tensor | None = None, step: float = STEP
    ) -> Tensor:
        if native and hexconv.fits(x, self.weight):
            return hexconv.Convolve.apply(x, self.weight, self.bias, residual, on_board, step)  # type: ignore[no-any-return,no-untyped-call]
        outputs, _, inputs = self.weight.shape
        square = self.weight.new_zeros(outputs, 9, inputs)
        square[:, TAP_PLACES] = self.weight
        kernel = square.view(outputs, 3, 3, inputs).permute(0, 3, 1, 2)
        out = F.conv2d(activate(x, on_board, step).permute(0, 3, 1, 2), kernel, self.bias, padding=1)
        return out.permute(0, 2, 3, 1) if residual is None else out.permute(0, 2, 3, 1) + residual


class Net(nn.Module):
    """A stem, residual blocks and a head. The head's first channel is the policy."""

    def __init__(self, channels: int = 32, blocks: int = 5, context_block: int = 2, hidden: int = 32) -> None:
        super().__init__()
        self.sizes = (channels, blocks, context_block, hidden)
        self.convs = [HexConv(PLANES, channels, 1.0)]
        for _ in range(blocks):
            self.convs += [HexConv(channels, channels, 1.4), HexConv(channels, channels, 0.2)]
        self.convs.append(HexConv(channels, channels, 0.7))
        self.layers = nn.ModuleList(self.convs)
        self.context = nn.Linear(2 * channels, channels)
        self.hidden = nn.Linear(2 * channels, hidden)
        self.value = nn.Linear(hidden, 1)
        nn.init.zeros_(self.context.weight)

    def forward(self, planes: Tensor, native: bool = False) -> tuple[Tensor, Tensor]:
        """Takes bytes by sample, row, column and plane; gives the head by place and the value logit."""
        on_board = planes[0, :, :, :3].amax(2, keepdim=True) > 0
        cells = int(on_board.sum())

        def pool(x: Tensor) -> Tensor:
            x = activate(x, on_board).permute(0, 3, 1, 2)
            most = F.max_pool2d(x, x.shape[2:])
            total = F.avg_pool2d(x, x.shape[2:], divisor_override=cells)
            return torch.cat([total, most], 1).flatten(1).float()

        _, blocks, context_block, _ = self.sizes
        trunk = self.convs[0](planes.float().mul_(INPUT_STEP), on_board, native, step=INPUT_STEP)
        for block in range(blocks):
            inner = self.convs[1 + 2 * block](trunk, on_board, native)
            if block == context_block:
                inner = inner + self.context(pool(trunk))[:, None, None, :]
            trunk = self.convs[2 + 2 * block](inner, on_board, native, residual=trunk)
        head = self.convs[-1](trunk, on_board, native)
        with torch.autocast(planes.device.type, enabled=False):
            value = self.value(F.relu(self.hidden(pool(head)))).squeeze(1)
        return head.flatten(1, 2), value
