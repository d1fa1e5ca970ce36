"""Quantises a network into the engine's file format, and reads one back. docs/network.md has the format."""

import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from model import INPUT_STEP, MAPS, STEP, Net
from rounding import quantise

MAGIC = b"HXNN"
VERSION = 2
INPUTS_VERSION = 1
# Each head's channels in the last layer. The engine skips the one that only training needs.
HEADS = {b"policy": slice(0, 1), b"training": slice(1, MAPS), b"value": slice(MAPS, None)}


def _units(layer: int) -> tuple[float, float]:
    """The worth of one unit of a layer's input, and the half that makes the engine's floor round.

    A layer that adds to the trunk needs no half: the stem's is still there.
    """
    adds_to_trunk = layer > 0 and layer % 2 == 0
    return (STEP if layer else INPUT_STEP), (0.0 if adds_to_trunk else 0.5)


def _layer(net: Net, layer: int, outputs: slice = slice(None)) -> tuple[Tensor, Tensor]:
    return (net.convs[layer - 1] if layer else net.stem)[outputs], net.biases[layer, outputs]


def _floats(*tensors: Tensor) -> bytes:
    return b"".join(values.detach().cpu().numpy().astype("<f4").tobytes() for values in tensors)


def _numbers(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def dumps(net: Net, covariances: Sequence[Tensor] = ()) -> bytes:
    """With the covariance of each convolution's inputs, rounding changes the network's results much less."""

    def convolution(layer: int, outputs: slice = slice(None)) -> bytes:
        whole, unit, bias = quantise(*_layer(net, layer, outputs), covariances[layer] if covariances else None)
        input_step, half = _units(layer)
        return whole.to(torch.int8).numpy().tobytes() + _floats(unit * input_step / STEP, bias / STEP + half)

    channels, blocks, hidden = net.sizes
    out = MAGIC + _numbers(VERSION, INPUTS_VERSION, channels, blocks) + convolution(0)
    for block, context in enumerate(net.contexts):
        out += convolution(2 * block + 1) + _floats(context / STEP, torch.zeros(channels))
        out += convolution(2 * block + 2)
    dense = _numbers(hidden, net.values.out_features) + _floats(*net.hidden.parameters(), *net.values.parameters())
    for name, outputs in HEADS.items():
        rest = dense if name == b"value" else b""
        out += name.ljust(8, b"\0") + _numbers(len(range(channels)[outputs]))
        out += convolution(2 * blocks + 1, outputs) + _numbers(len(rest)) + rest
    return out + _numbers(zlib.crc32(out))


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.offset = data, len(MAGIC)

    def take(self, *shape: int, kind: str = "<f4") -> Tensor:
        values = np.frombuffer(self.data, kind, int(np.prod(shape)), self.offset)
        self.offset += values.nbytes
        return torch.from_numpy(values.astype(np.float32)).view(shape)

    def numbers(self, count: int) -> list[int]:
        return [int(n) for n in self.take(count, kind="<u4")]

    def convolution(self, net: Net, layer: int, outputs: slice = slice(None)) -> None:
        (weight, bias), (input_step, half) = _layer(net, layer, outputs), _units(layer)
        weight.copy_(self.take(*weight.shape, kind="i1") * self.take(len(bias), 1, 1) * STEP / input_step)
        bias.copy_((self.take(len(bias)) - half) * STEP)

    def context(self, net: Net, block: int, poolings: int) -> None:
        channels = net.sizes[0]
        net.contexts[block, :, : poolings * channels] = self.take(channels, poolings * channels) * STEP
        net.biases[2 * block + 1] += self.take(channels) * STEP


def _load_version_1(r: _Reader) -> Net:
    """Its win rate also pooled the channels of the other heads. A few hundred steps make up for their loss."""
    channels, blocks, context_block, hidden = r.numbers(4)
    net = Net(channels, blocks, hidden)
    for layer in range(2 * blocks + 2):
        r.convolution(net, layer)
    r.context(net, context_block, poolings=2)
    net.hidden.weight.copy_(F.pad(r.take(hidden, 2, channels)[..., MAPS:], (0, 0, 0, 1)).flatten(1))
    net.hidden.bias.copy_(r.take(hidden))
    net.values.weight.copy_(r.take(1, hidden))
    net.values.bias.copy_(r.take(1))
    return net


def _load_version_2(r: _Reader) -> Net:
    inputs, channels, blocks = r.numbers(3)
    if inputs != INPUTS_VERSION:
        raise ValueError(f"the network's inputs are of version {inputs}, and the trainer's of {INPUTS_VERSION}")
    net = Net(channels, blocks)
    r.convolution(net, 0)
    for block in range(blocks):
        r.convolution(net, 2 * block + 1)
        r.context(net, block, poolings=3)
        r.convolution(net, 2 * block + 2)
    for name, outputs in HEADS.items():
        found = bytes(int(letter) for letter in r.take(8, kind="u1")).rstrip(b"\0")
        if (found, *r.numbers(1)) != (name, len(range(channels)[outputs])):
            raise ValueError(f"the network has a head that the trainer does not know: {found!r}")
        r.convolution(net, 2 * blocks + 1, outputs)
        r.numbers(1)
    hidden, values = r.numbers(2)
    net.hidden, net.values = torch.nn.Linear(net.hidden.in_features, hidden), torch.nn.Linear(hidden, values)
    for parameter in (*net.hidden.parameters(), *net.values.parameters()):
        parameter.copy_(r.take(*parameter.shape))
    return net


@torch.no_grad()
def loads(data: bytes) -> Net:
    loaders = {MAGIC + _numbers(1): _load_version_1, MAGIC + _numbers(2): _load_version_2}
    if data[:8] not in loaders:
        raise ValueError(f"not a hexane network file of version 1 to {VERSION}")
    if _numbers(zlib.crc32(data[:-4])) != data[-4:]:
        raise ValueError("wrong checksum: the network file is damaged or cut short")
    reader = _Reader(data)
    reader.numbers(1)
    return loaders[data[:8]](reader)


def write_whole(path: Path, data: bytes) -> None:
    """Leaves the old file or the new one, whenever the process is killed."""
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(data)
    partial.replace(path)
