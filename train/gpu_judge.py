"""Does the work of fused.convolve_all where no gradient is wanted, by way of gpu_judge.cu."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from cuda_source import CudaSource
from model import INPUT_STEP, MAPS, STEP, TWIN_PLANE, Net
from slate import DEVICE, ON_GPU, Slate

WARPS, TILES = 8, 3
# The generations of GPU whose blocks can share 208 KiB.
_ROOMY = 9, 10


def suits(net: Net, slate: Slate) -> bool:
    roomy = ON_GPU and torch.cuda.get_device_capability()[0] in _ROOMY
    return roomy and net.channels == 64 and slate.widest <= 16 * TILES * WARPS


def _seats(firsts: Sequence[int], cells: Sequence[int]) -> list[list[list[int]]]:
    """Packs boards into blocks, the largest first."""
    blocks, rows = list[list[list[int]]](), 16 * TILES
    for board in sorted(range(len(cells)), key=cells.__getitem__, reverse=True):
        warps = math.ceil(cells[board] / rows)
        if not (block := next((block for block in blocks if len(block) + warps <= WARPS), [])):
            blocks.append(block)
        starts = range(0, cells[board], rows)
        block += [[board, firsts[board] + at, min(cells[board] - at, rows), len(block), warps] for at in starts]
    return [block + [[0] * 5] * (WARPS - len(block)) for block in blocks]


def _by_lane(weights: Tensor) -> Tensor:
    """Takes weights by layer, even or odd, output, tap and input. The half is that of the inputs' mean."""
    split = (weights / 2).half().view(len(weights), 2, 4, 8, -1, 2, 2, 4, 2)
    return split.permute(0, 4, 5, 2, 3, 7, 1, 6, 8).contiguous()


class Judge:
    def __init__(self, net: Net, slate: Slate) -> None:
        self._net, self._slate = net, slate
        self._source = CudaSource(Path(__file__).with_suffix(".cu"), WARPS=WARPS, TILES=TILES, BLOCKS=len(net.blocks))
        contexts = [-1 if (number := net.context_of(block)) is None else number for block in range(len(net.blocks))]
        self._seats = torch.tensor(_seats(slate.first.tolist(), slate.cells.tolist()), device=DEVICE).int()
        self._context_of = torch.tensor(contexts, device=DEVICE).int()
        self._twin_plane = torch.tensor(TWIN_PLANE, device=DEVICE).byte()

    def __call__(self, planes: Tensor, steps: Tensor) -> tuple[Tensor, Tensor]:
        net, slate = self._net, self._slate
        convs = torch.cat([net.stem[None] * (INPUT_STEP / STEP), net.convs])
        weights = _by_lane(convs), _by_lane(net.contexts), net.biases / STEP, self._context_of
        maps, pooled = convs.new_empty(slate.rows, MAPS), convs.new_empty(slate.boards, 3, net.channels)
        inputs = self._seats, slate.cells, slate.size_weight, self._twin_plane, planes, *steps
        self._source.launch(len(self._seats), *inputs, *weights, maps, pooled)
        return maps * STEP, pooled * STEP
