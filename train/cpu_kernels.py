"""What gpu_kernels.py does, by way of cpu_kernels.c, which is compiled for this processor when first needed."""

import ctypes
import functools
import os
import platform
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch import Tensor

from slate import Slate

_THREADS = ThreadPoolExecutor()

# Each step frees its activations, and taking them anew from the system is slow. So keep one heap, which maps nothing
# apart and never shrinks. This has to come before any thread has a heap of its own.
if platform.libc_ver()[0] == "glibc":
    _ARENA_MAX, _MMAP_MAX, _TRIM_THRESHOLD = -8, -4, -1
    for _setting in (_ARENA_MAX, 1), (_MMAP_MAX, 0), (_TRIM_THRESHOLD, -1):
        ctypes.CDLL(None).mallopt(*_setting)


@functools.cache
def _library(channels: int) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-O3", "-march=native", "-ffp-contract=fast", "-shared", "-fPIC", f"-DCHANNELS={channels}"]
        source, built = Path(__file__).with_suffix(".c"), f"{folder}/kernels.so"
        subprocess.run([os.environ.get("CC", "cc"), *flags, str(source), "-o", built], check=True)
        return ctypes.CDLL(built)


def _bytes(number: str, channels: int) -> int:
    return ctypes.c_int.in_dll(_library(channels), f"{number}_bytes").value


def precisions(channels: int) -> tuple[torch.dtype, torch.dtype]:
    return torch.bfloat16 if _bytes("narrow", channels) == 2 else torch.float32, torch.float32


def arrange(weights: Tensor) -> Tensor:
    """These kernels read sums and differences, so they do half the work of a plain layer."""
    return weights.flatten(-4, -3) / 2


def _call(function: Callable[..., object], *arguments: Tensor | int | None) -> None:
    function(*(ctypes.c_void_p(a.data_ptr() if isinstance(a, Tensor) else a) for a in arguments))


def _share[T](count: int, work: Callable[[int, int], T]) -> list[T]:
    """Gives each of PyTorch's threads a range."""
    threads = torch.get_num_threads()
    ends = [count * i // threads for i in range(threads + 1)]
    others = _THREADS.map(work, ends[1:-1], ends[2:])
    return [work(0, ends[1]), *others]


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
    _, inputs, outputs = weight.shape
    units = torch.ones(outputs)
    if _bytes("operand", outputs) < weight.itemsize:  # whole numbers, so small that no total overflows
        units = weight.abs().sum((0, 1)) / 32767 + 1e-30
        weight = (weight / units).round_().short()
    words = weight.unflatten(1, (-1, 4 // weight.itemsize)).mT.contiguous()
    board = slate.board if bias is not None and bias.dim() == 2 else None
    arguments = x, words, units, steps, bias, board, gate, residual, sums, active, inputs
    _share(slate.rows, lambda begin, end: _call(_library(outputs).convolve, begin, end, *arguments))


def correlate(x: Tensor, errors: Tensor, steps: Tensor, gradient: Tensor) -> None:
    def part(begin: int, end: int) -> Tensor:
        total = torch.zeros(*gradient.shape[1:], len(gradient))
        _call(_library(len(gradient)).correlate, begin, end, x, errors, steps, total, x.shape[1] // 2)
        return total

    for total in _share(len(x), part):
        gradient += total.movedim(-1, 0)


def _pool(x: Tensor, slate: Slate, *outputs: Tensor | None) -> None:
    arguments = x, slate.first, slate.cells, *outputs
    _share(slate.boards, lambda begin, end: _call(_library(x.shape[1]).pool, begin, end, *arguments))


def pool(active: Tensor, slate: Slate) -> tuple[Tensor, Tensor]:
    sums, maxima = torch.empty(2, slate.boards, active.shape[1])
    highest = torch.empty_like(sums, dtype=torch.int32)
    _pool(active, slate, sums, maxima, highest)
    means = sums / slate.cells[:, None]
    return torch.stack([means, maxima, means * slate.size_weight], 1), highest.long()


def add_up(x: Tensor, slate: Slate, out: Tensor) -> None:
    _pool(x, slate, out, None, None)
