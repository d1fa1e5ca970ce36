"""Triton kernels for a GPU. A convolution gathers its seven taps, and does all that follows it in the same pass."""

import torch
import triton
import triton.language as tl
from torch import Tensor

import model
from slate import Slate

TAPS, STEP, FULL, CLIP = map(tl.constexpr, (model.TAPS, model.STEP, model.FULL, model.CLIP))

# The fastest on an H100, at 64 channels.
CONVOLVE = {"ROWS": 64, "num_warps": 4, "num_stages": 3}
CORRELATE = {"ROWS": 64, "GROUP": 2, "num_warps": 4, "num_stages": 3}
CORRELATE_PROGRAMS = 528


arrange = model.spelled_out


def precisions(_channels: int) -> tuple[torch.dtype, torch.dtype]:
    """Of products, and of the trunk, which needs more digits. Triton's interpreter has no bfloat16."""
    return (torch.bfloat16, torch.float16) if torch.cuda.is_available() else (torch.float32, torch.float32)


@triton.jit
def _convolve(
    x: tl.tensor,
    weight: tl.tensor,
    steps: tl.tensor,
    bias: tl.tensor,
    board: tl.tensor,
    gate: tl.tensor,
    residual: tl.tensor,
    sums: tl.tensor,
    active: tl.tensor,
    count: tl.tensor,
    IN: tl.constexpr,
    OUT: tl.constexpr,
    ROWS: tl.constexpr,
) -> None:
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    inputs, outputs, real = tl.arange(0, IN), tl.arange(0, OUT), rows < count
    packed = tl.load(steps + rows, real, 0)
    total = tl.zeros((ROWS, OUT), tl.float32)
    for tap in range(TAPS):
        step = (packed >> 8 * tap).to(tl.int8).to(tl.int32)
        there = real & ((step != 0) | (tap == 0))
        tile = tl.load(x + (rows + step)[:, None] * IN + inputs[None, :], there[:, None], 0.0)
        total = tl.dot(tile, tl.load(weight + (tap * IN + inputs[:, None]) * OUT + outputs[None, :]), total)
    if board is not None:
        total += tl.load(bias + tl.load(board + rows, real, 0).to(tl.int32)[:, None] * OUT + outputs[None, :])
    elif bias is not None:
        total += tl.load(bias + outputs)[None, :]
    at = rows[:, None] * OUT + outputs[None, :]
    if gate is not None:
        was = tl.load(gate + at, real[:, None]).to(tl.float32)
        total = tl.where((was > 0) & (was < CLIP - STEP / 4), total, 0.0)
    if residual is not None:
        total += tl.load(residual + at, real[:, None]).to(tl.float32)
    if sums is not None:
        tl.store(sums + at, total, real[:, None])
    if active is not None:
        rounded = tl.minimum(tl.maximum(tl.floor(total * (1 / STEP) + 0.5), 0.0), FULL * 1.0)
        tl.store(active + at, rounded * STEP, real[:, None])


def convolve(
    x: Tensor,
    weight: Tensor,
    steps: Tensor,
    slate: Slate,
    bias: Tensor | None = None,
    gate: Tensor | None = None,
    residual: Tensor | None = None,
    sums: Tensor | None = None,
    active: Tensor | None = None,
) -> None:
    """Applies weights by tap, input and output, and adds a bias, which may go by board.

    It then zeroes the result where the activations in gate were clipped, and adds the residual. That goes to sums,
    and its activation to active.
    """
    board = slate.board if bias is not None and bias.dim() == 2 else None
    programs = triton.cdiv(slate.rows, CONVOLVE["ROWS"])
    _convolve[programs,](
        x, weight, steps, bias, board, gate, residual, sums, active, slate.rows, *weight.shape[1:], **CONVOLVE
    )


@triton.jit
def _correlate(
    x: tl.tensor,
    errors: tl.tensor,
    steps: tl.tensor,
    gradient: tl.tensor,
    count: tl.tensor,
    IN: tl.constexpr,
    OUT: tl.constexpr,
    ROWS: tl.constexpr,
    GROUP: tl.constexpr,
) -> None:
    columns, outputs = tl.program_id(0) * GROUP * IN + tl.arange(0, GROUP * IN), tl.arange(0, OUT)
    tap, inputs = (columns // IN)[None, :], (columns % IN)[None, :]
    total = tl.zeros((OUT, GROUP * IN), tl.float32)
    for first in range(tl.program_id(1) * ROWS, count, tl.num_programs(1) * ROWS):
        rows = first + tl.arange(0, ROWS)
        real = rows < count
        step = (tl.load(steps + rows, real, 0)[:, None] >> 8 * tap).to(tl.int8).to(tl.int32)
        tile = tl.load(x + (rows[:, None] + step) * IN + inputs, real[:, None] & ((step != 0) | (tap == 0)), 0.0)
        error = tl.load(errors + rows[:, None] * OUT + outputs[None, :], real[:, None], 0.0)
        total = tl.dot(tl.trans(error), tile, total)
    tl.atomic_add(gradient + outputs[:, None] * (TAPS * IN) + columns[None, :], total, tap < TAPS, sem="relaxed")


def correlate(x: Tensor, errors: Tensor, steps: Tensor, gradient: Tensor) -> None:
    """Adds to the gradient of a convolution's weights, which goes by output, tap and input."""
    groups = triton.cdiv(model.TAPS, CORRELATE["GROUP"])
    _correlate[groups, CORRELATE_PROGRAMS // groups](
        x, errors, steps, gradient, len(x), x.shape[1], errors.shape[1], **CORRELATE
    )


@triton.jit
def _pool(
    x: tl.tensor,
    firsts: tl.tensor,
    counts: tl.tensor,
    size_weights: tl.tensor,
    out: tl.tensor,
    highest: tl.tensor,
    WIDTH: tl.constexpr,
) -> None:
    board, channels = tl.program_id(0), tl.arange(0, WIDTH)
    first, count = tl.load(firsts + board).to(tl.int32), tl.load(counts + board).to(tl.int32)
    total, best = tl.zeros((64, WIDTH), tl.float32), tl.zeros((64, WIDTH), tl.int32)
    for start in range(0, count, 64):
        cells = start + tl.arange(0, 64)[:, None]
        tile = tl.load(x + (first + cells) * WIDTH + channels[None, :], cells < count, 0.0).to(tl.float32)
        total += tile
        if highest is not None:
            # An activation's bits sort as it does, and leave room for the number of its cell.
            best = tl.maximum(best, tile.to(tl.int32, bitcast=True) & -1024 | 1023 - cells)
    if highest is None:
        tl.store(out + board * WIDTH + channels, tl.sum(total, 0))
    else:
        mean, most, at = tl.sum(total, 0) / count, tl.max(best, 0), out + board * 3 * WIDTH + channels
        tl.store(at, mean)
        tl.store(at + WIDTH, (most & -1024).to(tl.float32, bitcast=True))
        tl.store(at + 2 * WIDTH, mean * tl.load(size_weights + board))
        tl.store(highest + board * WIDTH + channels, first + 1023 - (most & 1023))


def pool(active: Tensor, slate: Slate) -> tuple[Tensor, Tensor]:
    """Gives the poolings by board, pooling and channel, and the row of each maximum."""
    width = active.shape[1]
    pooled = active.new_empty(slate.boards, 3, width, dtype=torch.float32)
    highest = active.new_empty(slate.boards, width, dtype=torch.int64)
    _pool[slate.boards,](active, slate.first, slate.cells, slate.size_weight, pooled, highest, width)
    return pooled, highest


def add_up(x: Tensor, slate: Slate, out: Tensor) -> None:
    """Sums each channel over each board."""
    _pool[slate.boards,](x, slate.first, slate.cells, slate.size_weight, out, None, x.shape[1])
