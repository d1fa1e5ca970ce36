"""The network, as internal/nn runs it but in floating point."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

PLANES = 32
CLIP = 6.0  # activations lie in 0..CLIP, which the engine stores as 0..FULL
FULL = 127
INPUT_STEP = 1 / 64
# Where a cell and its six neighbours, in the engine's order, lie in a 3x3 kernel.
TAP_PLACES = [4, 5, 7, 6, 3, 1, 2]


class HexConv(nn.Module):
    """A convolution over a cell and its six neighbours."""

    def __init__(self, inputs: int, outputs: int, gain: float) -> None:
        super().__init__()
        taps = len(TAP_PLACES)
        self.weight = nn.Parameter(torch.randn(outputs, taps, inputs) * gain / (taps * inputs) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        outputs, _, inputs = self.weight.shape
        square = self.weight.new_zeros(outputs, 9, inputs)
        square[:, TAP_PLACES] = self.weight
        return F.conv2d(x, square.view(outputs, 3, 3, inputs).permute(0, 3, 1, 2), self.bias, padding=1)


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

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """Takes bytes by sample, row, column and plane; gives the head by place and the value logit."""
        on_board = (planes[:1, :, :, :3].amax(3) > 0).unsqueeze(1)
        cells = int(on_board.sum())

        def activate(x: Tensor) -> Tensor:
            x = F.hardtanh(x, 0.0, CLIP)
            return x if cells == on_board.numel() else x * on_board

        def pool(x: Tensor) -> Tensor:
            most = F.max_pool2d(x, x.shape[2:])
            total = F.avg_pool2d(x, x.shape[2:], divisor_override=cells)
            return torch.cat([total, most], 1).flatten(1).float()

        _, blocks, context_block, _ = self.sizes
        trunk = self.convs[0](planes.permute(0, 3, 1, 2).float() * INPUT_STEP)
        for block in range(blocks):
            active = activate(trunk)
            inner = self.convs[1 + 2 * block](active)
            if block == context_block:
                inner = inner + self.context(pool(active))[:, :, None, None]
            trunk = trunk + self.convs[2 + 2 * block](activate(inner))
        head = self.convs[-1](activate(trunk))
        with torch.autocast(planes.device.type, enabled=False):
            value = self.value(F.relu(self.hidden(pool(activate(head))))).squeeze(1)
        return head.permute(0, 2, 3, 1).flatten(1, 2), value
