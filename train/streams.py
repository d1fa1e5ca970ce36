"""Reads what train/batches and train/farm write; their sources describe the streams."""

import dataclasses
import struct
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import torch
from torch import Tensor

from model import DEVICE, MAPS, PLANES, Net, precision

PIPE_SIZE = 1 << 20


@dataclasses.dataclass
class Positions:
    planes: Tensor
    cells: int


@dataclasses.dataclass
class Batch(Positions):
    values: Tensor
    maps: Tensor


def _read(stream: IO[bytes], kind: torch.dtype, *shape: int) -> Tensor:
    """From pinned memory the copy to a GPU makes nobody wait."""
    tensor = torch.empty(shape, dtype=kind, pin_memory=DEVICE.type == "cuda")
    if stream.readinto(tensor.numpy().data.cast("B")) < tensor.nbytes:  # type: ignore[attr-defined]
        raise RuntimeError("the stream of positions ended early")
    return tensor.to(DEVICE, non_blocking=True)


def _positions(stream: IO[bytes]) -> Iterator[Positions]:
    while header := stream.read(16):
        samples, rows, columns, cells = struct.unpack("<4i", header)
        yield Positions(_read(stream, torch.uint8, samples, rows, columns, PLANES), cells)


def _batches(stream: IO[bytes]) -> Iterator[Batch]:
    for p in _positions(stream):
        samples, rows, columns, _ = p.planes.shape
        values = _read(stream, torch.float32, samples, 2)
        yield Batch(p.planes, p.cells, values, _read(stream, torch.float32, samples, rows * columns, MAPS))


def _ahead[T](items: Iterator[T], process: subprocess.Popen[bytes]) -> Iterator[T]:
    """Reads the next item from a process while the caller works on this one."""
    with ThreadPoolExecutor(1) as reader:
        try:
            coming = reader.submit(lambda: next(items, None))
            while (item := coming.result()) is not None:
                coming = reader.submit(lambda: next(items, None))
                yield item
        except BaseException:
            process.kill()  # or the reader might wait for ever
            raise


def read_batches(command: list[str]) -> Iterator[Batch]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=PIPE_SIZE) as process:
        assert process.stdout is not None
        yield from _ahead(_batches(process.stdout), process)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command[0])


def answer(farm: subprocess.Popen[bytes], net: Net) -> None:
    """Runs a network for train/farm until its games are over."""
    assert farm.stdin is not None and farm.stdout is not None
    with farm.stdin, farm.stdout, torch.inference_mode(), precision():
        for p in _ahead(_positions(farm.stdout), farm):
            maps, values = net(p.planes, p.cells)
            farm.stdin.write(torch.cat([values[:, :1].sigmoid(), maps[..., 0]], 1).cpu().numpy().tobytes())
            farm.stdin.flush()
