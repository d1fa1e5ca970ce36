"""Quantises a network into the engine's file format, and reads one back. docs/network.md has the format."""

import struct
import zlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from method import TEMPERATURE
from model import ADVANTAGE_UNIT, INPUT_STEP, MAPS, PLANES, STEP, TAPS, Net
from rounding import quantise

MAGIC = b"HXNN"
VERSION = 3
INPUTS_VERSION = 1
# Each head's channels in the last layer, and what the engine's outputs are in terms of the trainer's.
HEADS = {"policy": (slice(0, 1), 1.0), "moves": (slice(1, MAPS), ADVANTAGE_UNIT), "value": (slice(MAPS, None), 1.0)}


def _units(layer: int) -> tuple[float, float]:
    """The worth of one unit of a layer's input, and the half that makes the engine's floor round.

    A layer that adds to the trunk needs no half: the stem's is still there.
    """
    adds_to_trunk = layer > 0 and layer % 2 == 0
    return (STEP if layer else INPUT_STEP), (0.0 if adds_to_trunk else 0.5)


def _floats(*tensors: Tensor) -> bytes:
    return b"".join(values.detach().cpu().numpy().astype("<f4").tobytes() for values in tensors)


def _numbers(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _name(name: str) -> bytes:
    return name.encode().ljust(8, b"\0")


def dumps(net: Net, covariances: Sequence[Tensor] = ()) -> bytes:
    """With the covariance of each convolution's inputs, rounding changes the network's results much less."""

    def convolution(layer: int, outputs: slice = slice(None), factor: float = 1) -> bytes:
        weight, bias = (net.convs[layer - 1] if layer else net.stem)[outputs], net.biases[layer, outputs]
        whole, unit, bias = quantise(weight * factor, bias * factor, covariances[layer] if covariances else None)
        input_step, half = _units(layer)
        return whole.to(torch.int8).numpy().tobytes() + _floats(unit * input_step / STEP, bias / STEP + half)

    out = MAGIC + _numbers(VERSION, INPUTS_VERSION, net.channels, len(net.blocks)) + convolution(0)
    for block, kind in enumerate(net.blocks):
        out += _name(kind) + convolution(2 * block + 1)
        if (context := net.context_of(block)) is not None:
            out += _floats(net.contexts[context] / STEP, torch.zeros(net.channels))
        out += convolution(2 * block + 2)
    dense = _numbers(net.hidden.out_features, 1) + _floats(*net.hidden.parameters(), *net.value.parameters())
    for name, (outputs, factor) in HEADS.items():
        rest = dense if name == "value" else b""
        out += _name(name) + _numbers(len(range(net.channels)[outputs]))
        out += convolution(len(net.convs), outputs, factor) + _numbers(len(rest)) + rest
    return out + _numbers(zlib.crc32(out))


class _Reader:
    """Gathers the parts of a network from the front of a file."""

    def __init__(self, data: bytes) -> None:
        self.data, self.offset = data[:-4], len(MAGIC)
        self.version, inputs, self.channels, self.block_count = self.numbers(4)
        if self.version not in (2, VERSION) or inputs != INPUTS_VERSION:
            raise ValueError(f"the trainer starts from networks of version 2 to {VERSION}, and this is {self.version}")

    def take(self, *shape: int, kind: str = "<f4") -> Tensor:
        values = np.frombuffer(self.data, kind, int(np.prod(shape)), self.offset)
        self.offset += values.nbytes
        return torch.from_numpy(values.astype(np.float32)).view(shape)

    def numbers(self, count: int) -> list[int]:
        return [int(n) for n in self.take(count, kind="<u4")]

    def name(self) -> str:
        return bytes(int(letter) for letter in self.take(8, kind="u1")).rstrip(b"\0").decode()

    def convolution(self, layer: int, outputs: int) -> Tensor:
        """By output: the weights and then the bias."""
        input_step, half = _units(layer)
        weight = self.take(outputs, TAPS * (self.channels if layer else PLANES), kind="i1")
        return torch.cat([weight * self.take(outputs, 1) * STEP / input_step, (self.take(outputs, 1) - half) * STEP], 1)


@torch.no_grad()
def loads(data: bytes) -> Net:
    if not data.startswith(MAGIC):
        raise ValueError("not a hexane network file")
    if _numbers(zlib.crc32(data[:-4])) != data[-4:]:
        raise ValueError("wrong checksum: the network file is damaged or cut short")
    r = _Reader(data)
    stem, blocks, layers, contexts = r.convolution(0, r.channels), list[str](), list[Tensor](), list[Tensor]()
    for _ in range(r.block_count):
        blocks.append(r.name() if r.version > 2 else "pooled")
        layers.append(r.convolution(len(layers) + 1, r.channels))
        if blocks[-1] == "pooled":
            contexts.append(r.take(r.channels, 3 * r.channels) * STEP)
            layers[-1][:, -1] += r.take(r.channels) * STEP
        layers.append(r.convolution(len(layers) + 1, r.channels))
    heads = dict[str, Tensor]()
    while "value" not in heads:
        name = r.name()
        heads[name] = r.convolution(len(layers) + 1, *r.numbers(1))
        r.numbers(1)
    hidden, values = r.numbers(2)

    net = Net(r.channels, blocks, hidden)
    # Without a head for the moves, they start at the values that would give the policy.
    moves = heads.get("moves", heads["policy"] * TEMPERATURE) / ADVANTAGE_UNIT
    spare = r.channels - MAPS - len(heads["value"])
    unread = F.pad(net.convs[-1, :spare].flatten(1), (0, 1))
    every = torch.stack([*layers, torch.cat([heads["policy"], moves, heads["value"], unread])])
    net.stem[:], net.biases[0] = stem[:, :-1].view_as(net.stem), stem[:, -1]
    net.convs[:], net.biases[1:] = every[..., :-1].view_as(net.convs), every[..., -1]
    net.biases[-1, :MAPS] = 0  # only differences between cells count
    for context, weight in zip(net.contexts, contexts, strict=True):
        context.copy_(weight)
    net.hidden.weight[:] = F.pad(r.take(hidden, 3, len(heads["value"])), (0, spare)).flatten(1)
    net.hidden.bias[:] = r.take(hidden)
    net.value.weight[:], net.value.bias[:] = r.take(values, hidden)[:1], r.take(values)[:1]
    return net
