"""Quantises a network into the engine's file format, and reads one back."""

import struct
import zlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from model import FULL, INPUT_STEP, STEP, Net

MAGIC = b"HXNN"
VERSION = 1
HEADER = struct.Struct("<4s5I")


def _units(layer: int) -> tuple[float, float]:
    """The worth of one unit of a layer's input, and the half that makes the engine's floor round.

    A layer that adds to the trunk needs no half: the stem's is still there.
    """
    adds_to_trunk = layer > 0 and layer % 2 == 0
    return (STEP if layer else INPUT_STEP), (0.0 if adds_to_trunk else 0.5)


def _floats(values: Tensor) -> bytes:
    return values.detach().cpu().numpy().astype("<f4").tobytes()


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Returns whole weights and each output's unit, as fine as the engine's fast AVX2 kernel allows.

    That kernel adds up alternate pairs of each 32 inputs in 16 bits.
    """
    unit = weight.abs().amax((1, 2)).clamp_min(1e-8) / FULL
    while True:
        whole = (weight / unit[:, None, None]).round()
        lanes = whole.view(len(whole), -1, 8, 2, 2)
        most = torch.stack([lanes, -lanes]).clamp_min(0).sum((3, 5)).amax((0, 2, 3))
        excess = most * FULL / (2**15 - 1)
        if not (excess > 1).any():
            return whole, unit
        unit = unit * excess.clamp_min(1)


def dumps(net: Net) -> bytes:
    out = HEADER.pack(MAGIC, VERSION, *net.sizes)
    for i, conv in enumerate(net.convs):
        input_step, half = _units(i)
        weight = conv.weight.detach().cpu()
        whole, unit = quantise(weight)
        out += whole.to(torch.int8).numpy().tobytes()
        out += _floats(unit * input_step / STEP) + _floats(conv.bias / STEP + half)
    out += _floats(net.context.weight / STEP) + _floats(net.context.bias / STEP)
    for dense in (net.hidden, net.value):
        out += _floats(dense.weight) + _floats(dense.bias)
    return out + struct.pack("<I", zlib.crc32(out))


def loads(data: bytes) -> Net:
    if len(data) < HEADER.size + 4 or HEADER.unpack_from(data)[:2] != (MAGIC, VERSION):
        raise ValueError(f"not a hexane network file of version {VERSION}")
    if struct.pack("<I", zlib.crc32(data[:-4])) != data[-4:]:
        raise ValueError("wrong checksum: the network file is damaged or cut short")
    net = Net(*HEADER.unpack_from(data)[2:])
    offset = HEADER.size

    def take(like: Tensor, kind: str = "<f4") -> Tensor:
        nonlocal offset
        values = np.frombuffer(data, kind, like.numel(), offset)
        offset += values.nbytes
        return torch.from_numpy(values.astype(np.float32)).view(like.shape)

    with torch.no_grad():
        for i, conv in enumerate(net.convs):
            input_step, half = _units(i)
            conv.weight.copy_(take(conv.weight, "i1") * take(conv.bias)[:, None, None] * STEP / input_step)
            conv.bias.copy_((take(conv.bias) - half) * STEP)
        for dense, unit in ((net.context, STEP), (net.hidden, 1.0), (net.value, 1.0)):
            dense.weight.copy_(take(dense.weight) * unit)
            dense.bias.copy_(take(dense.bias) * unit)
    return net


def write_whole(path: Path, data: bytes) -> None:
    """Leaves the old file or the new one, whenever the process is killed."""
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(data)
    partial.replace(path)
