"""Builds and wraps hexconv.c, which trains faster on one AVX2 core than PyTorch's convolution."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

CHANNELS = 32
MOST_POINTS = 30 * 30
type Context = Any  # PyTorch gives it its attributes at run time


@functools.cache
def library() -> ctypes.CDLL | None:
    """Returns None on a machine without AVX2 or a C compiler."""
    if not torch.cpu._is_avx2_supported():
        return None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        built = str(Path(folder) / "hexconv.so")
        flags = ["-O3", "-mavx2", "-mfma", "-fno-strict-aliasing", "-shared", "-fPIC"]
        try:
            subprocess.run(["cc", *flags, "-o", built, str(Path(__file__).with_suffix(".c"))], check=True)
            return ctypes.CDLL(built)
        except (OSError, subprocess.CalledProcessError):
            return None


def fits(x: Tensor, weight: Tensor) -> bool:
    samples, rows, columns, _ = x.shape
    small = (rows + 2) * (columns + 2) <= MOST_POINTS
    return small and samples % 2 == 0 and weight.shape[0] == weight.shape[2] == CHANNELS


def _call(name: str, x: Tensor, on_board: Tensor, step: float, *others: Tensor | None) -> None:
    held = [None if t is None else t.contiguous() for t in (on_board, x, *others)]
    mask, *rest = [ctypes.c_void_p(None if t is None else t.data_ptr()) for t in held]
    getattr(library(), name)(*x.shape[:3], mask, ctypes.c_float(step), *rest)


def _blank(like: Tensor, on_board: Tensor) -> Tensor:
    """The library writes only the cells that are on the board."""
    return like.new_empty(like.shape) if on_board.all() else like.new_zeros(like.shape)


class Convolve(torch.autograd.Function):
    """The same as model.HexConv, but for rounding."""

    @staticmethod
    def forward(
        ctx: Context, x: Tensor, weight: Tensor, bias: Tensor, residual: Tensor | None, on_board: Tensor, step: float
    ) -> Tensor:
        ctx.save_for_backward(x, weight, on_board)
        ctx.step = step
        out = _blank(x, on_board)
        _call("forward", x, on_board, step, weight, bias, residual, out)
        return out

    @staticmethod
    def backward(ctx: Context, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        x, weight, on_board = ctx.saved_tensors
        for_x = _blank(x, on_board) if ctx.needs_input_grad[0] else None
        for_weight, for_bias = weight.new_zeros(weight.shape), weight.new_zeros(CHANNELS)
        _call("backward", x, on_board, ctx.step, weight, gradients[0], for_x, for_weight, for_bias)
        return for_x, for_weight, for_bias, gradients[0] if ctx.needs_input_grad[3] else None, None, None
