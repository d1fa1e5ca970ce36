"""Quantises a network into the engine's file format, and reads one back. docs/network.md has the format."""

import struct
import zlib
from collections.abc import Callable, Sequence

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
        self.channels = 0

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


def _assembled(blocks: list[str], layers: list[Tensor], contexts: list[Tensor], dense: list[Tensor]) -> Net:
    """Takes the convolutions as _Reader gives them, and the weights and biases of the win rate's two layers."""
    stem, convs = layers[0], torch.stack(layers[1:])
    net = Net(len(stem), blocks, len(dense[0]))
    net.stem[:], net.biases[0] = stem[:, :-1].view_as(net.stem), stem[:, -1]
    net.convs[:], net.biases[1:] = convs[..., :-1].view_as(net.convs), convs[..., -1]
    net.biases[-1, :MAPS] = 0  # only differences between cells count
    for to, values in zip(
        [*net.contexts, *net.hidden.parameters(), *net.value.parameters()], contexts + dense, strict=True
    ):
        to.copy_(values)
    return net


def _moves_from(policy: Tensor) -> Tensor:
    """Without a head for the moves, they start at the values that would give the policy."""
    return policy * TEMPERATURE / ADVANTAGE_UNIT


def _load_version_1(r: _Reader) -> Net:
    """Its win rate also pooled the channels that are now the maps. A little training makes up for their loss."""
    r.channels, blocks, context_block, hidden = r.numbers(4)
    layers = [r.convolution(layer, r.channels) for layer in range(2 * blocks + 2)]
    layers[-1][1] = _moves_from(layers[-1][0])
    contexts = torch.zeros(blocks, r.channels, 3 * r.channels)
    contexts[context_block, :, : 2 * r.channels] = r.take(r.channels, 2 * r.channels) * STEP
    layers[2 * context_block + 1][:, -1] += r.take(r.channels) * STEP
    pooled = F.pad(r.take(hidden, 2, r.channels)[..., MAPS:], (0, 0, 0, 1)).flatten(1)
    return _assembled(
        ["pooled"] * blocks, layers, list(contexts), [pooled, r.take(hidden), r.take(1, hidden), r.take(1)]
    )


def _load_blocks(r: _Reader, next_kind: Callable[[], str]) -> Net:
    inputs, r.channels, count = r.numbers(3)
    if inputs != INPUTS_VERSION:
        raise ValueError(f"the network's inputs are of version {inputs}, and the trainer's of {INPUTS_VERSION}")
    blocks, layers, contexts = list[str](), [r.convolution(0, r.channels)], list[Tensor]()
    for _ in range(count):
        blocks.append(next_kind())
        layers.append(r.convolution(len(layers), r.channels))
        if blocks[-1] == "pooled":
            contexts.append(r.take(r.channels, 3 * r.channels) * STEP)
            layers[-1][:, -1] += r.take(r.channels) * STEP
        layers.append(r.convolution(len(layers), r.channels))
    heads = dict[str, Tensor]()
    while "value" not in heads:
        name = r.name()
        heads[name] = r.convolution(len(layers), *r.numbers(1))
        r.numbers(1)
    moves = heads["moves"] / ADVANTAGE_UNIT if "moves" in heads else _moves_from(heads["policy"])
    # The channels of any other head go to the win rate, which does not read them yet.
    spare = r.channels - MAPS - len(heads["value"])
    unread = torch.randn(spare, moves.shape[1]) / moves.shape[1] ** 0.5
    layers.append(torch.cat([heads["policy"], moves, heads["value"], unread]))
    hidden, values = r.numbers(2)
    pooled = F.pad(r.take(hidden, 3, len(heads["value"])), (0, spare)).flatten(1)
    return _assembled(
        blocks, layers, contexts, [pooled, r.take(hidden), r.take(values, hidden)[:1], r.take(values)[:1]]
    )


@torch.no_grad()
def loads(data: bytes) -> Net:
    if not data.startswith(MAGIC):
        raise ValueError("not a hexane network file")
    if _numbers(zlib.crc32(data[:-4])) != data[-4:]:
        raise ValueError("wrong checksum: the network file is damaged or cut short")
    r = _Reader(data)
    match r.numbers(1):
        case [1]:
            return _load_version_1(r)
        case [2]:
            return _load_blocks(r, lambda: "pooled")
        case [3]:
            return _load_blocks(r, r.name)
    raise ValueError(f"the trainer reads network files of versions 1 to {VERSION}")
