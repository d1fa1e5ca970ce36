"""Builds and wraps native.c, which trains several times faster on one x86 core than PyTorch does."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

MAPS = 4
MOST_CHANNELS = 64  # its buffers are on the stack
MOST_POINTS = 30 * 30
GROUP = 4
FLAGS = ["-O3", "-march=native", "-fno-strict-aliasing", "-fassociative-math", "-fno-signed-zeros"]
type Context = Any  # PyTorch gives it its attributes at run time


class Batch(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int) for name in ("samples", "rows", "columns", "layers")] + [
        (name, ctypes.c_void_p) for name in ("planes", "weights", "biases", "contexts", "packed", "inputs")
    ]


@functools.cache
def library(channels: int) -> ctypes.CDLL | None:
    """Returns None for a wide network, and on a machine without AVX2 or a C compiler."""
    if channels > MOST_CHANNELS or not torch.cpu._is_avx2_supported():
        return None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        built, source = str(Path(folder) / "native.so"), str(Path(__file__).with_suffix(".c"))
        command = ["cc", *FLAGS, "-fno-trapping-math", f"-DCHANNELS={channels}", "-shared", "-fPIC"]
        try:
            subprocess.run([*command, "-o", built, source], check=True)
            return ctypes.CDLL(built)
        except (OSError, subprocess.CalledProcessError):
            return None


def fits(planes: Tensor) -> bool:
    samples, rows, columns, _ = planes.shape
    return (rows + 2) * (columns + 2) <= MOST_POINTS and samples % GROUP == 0


@functools.cache
def _room() -> Tensor:
    """One buffer serves every batch, since fresh memory costs more than the arithmetic in it."""
    return torch.empty(0, dtype=torch.uint8)


def _call(name: str, held: list[Tensor], *others: Tensor) -> None:
    planes, weights = held[:2]
    batch = Batch(*planes.shape[:3], len(weights), *[t.data_ptr() for t in held])
    pointers = [ctypes.c_void_p(t.data_ptr()) for t in others]
    getattr(library(weights.shape[1]), name)(ctypes.byref(batch), *pointers)


class Convolutions(torch.autograd.Function):
    """The same as model.Net.convolve, but for rounding. Each backward must come before the next forward."""

    @staticmethod
    def forward(ctx: Context, planes: Tensor, weights: Tensor, biases: Tensor, contexts: Tensor) -> tuple[Tensor, ...]:
        (samples, rows, columns, _), (layers, channels) = planes.shape, biases.shape
        inputs = _room().resize_(samples, layers + 1, rows + 2, columns + 2, channels)
        packed = torch.empty(weights.shape, dtype=torch.int16)
        ctx.held = [t.contiguous() for t in (planes, weights, biases, contexts, packed, inputs)]
        maps, pooled = torch.zeros(samples, rows * columns, MAPS), torch.empty(samples, 2 * channels)
        _call("forward", ctx.held, maps, pooled)
        return maps, pooled

    @staticmethod
    def backward(ctx: Context, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        weights, *others = totals = [torch.zeros_like(t) for t in ctx.held[1:4]]
        _call("backward", ctx.held, *[g.contiguous() for g in gradients], *totals)
        by_input = weights.view(len(weights), -1, weights.shape[1], weights.shape[1])
        return None, by_input.permute(0, 3, 1, 2).contiguous(), *others
