"""Quantises a network into the engine's file format, and reads one back. docs/network.md has the format."""

import copy
import struct
import zlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

import model
from method import TEMPERATURE
from model import ADVANTAGE_UNIT, INPUT_STEP, MAPS, OPPOSITE_TAP, PLANES, STEP, TAPS, TWIN_PLANE, Net
from rounding import quantise

MAGIC = b"HXNN"
VERSION = 3
INPUTS_VERSION = 1
# Each head's outputs in the last layer.
HEADS = {"policy": slice(0, 1), "moves": slice(1, MAPS), "value": slice(MAPS, None)}
# A search averages many win rates, which draws them towards a half, and it plays better than the games that they were
# learnt from. So a file for the engine has the win rate's logit, and the advantages, this many times as large.
BOLDNESS = 2.2
# What the engine adds, on average, to a folded layer's even and odd inputs. It rounds the one up and the other down,
# and keeps differences positive.
_OFFSETS = torch.tensor([[1 / 6], [64 - 1 / 6]])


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


def _convolution(net: Net, layer: int, covariances: Sequence[Tensor]) -> list[Tensor]:
    """Gives whole weights, scales and biases, by even and then odd output."""
    weights = (net.convs[layer - 1] if layer else net.stem).cpu().clone()
    biases = F.pad(net.biases[layer, None].cpu(), (0, 0, 0, 1))
    spreads = list(covariances[layer]) if covariances else [None, None]
    if layer == 0:  # the engine does not fold the planes
        turned = weights[:, :, OPPOSITE_TAP][..., TWIN_PLANE]
        weights = torch.stack([weights[0] + turned[0], weights[1] - turned[1]]) / 2
        spreads = [covariances[0].sum(0)] * 2 if covariances else spreads
    elif layer == len(net.convs):
        weights[0, HEADS["moves"]] *= ADVANTAGE_UNIT
    whole, unit, biases = map(torch.stack, zip(*map(quantise, weights, biases, spreads), strict=True))
    input_step, half = _units(layer)
    scales, biases = unit * input_step / STEP, biases / STEP + torch.tensor([[half], [0]])
    if layer:
        biases -= _OFFSETS * whole.sum((2, 3)) * scales
    return [part.flatten(0, 1) for part in (whole, scales, biases)]


def _scaled_for_search(net: Net) -> Net:
    net = copy.deepcopy(net)
    for weights in (net.convs[-1, 0, HEADS["moves"]], net.value.weight, net.value.bias):
        weights.mul_(BOLDNESS)
    return net


@torch.no_grad()
def dumps(net: Net, covariances: Sequence[Tensor] = (), for_search: bool = True) -> bytes:
    """With the covariances of each convolution's inputs, rounding changes the network's results much less."""
    if for_search:
        net = _scaled_for_search(net)
    layers = [_convolution(net, layer, covariances) for layer in range(len(net.biases))]

    def convolution(layer: int, outputs: slice = slice(None)) -> bytes:
        whole, *floats = (part[outputs] for part in layers[layer])
        return whole.to(torch.int8).numpy().tobytes() + _floats(*floats)

    out = MAGIC + _numbers(VERSION, INPUTS_VERSION, net.channels, len(net.blocks)) + convolution(0)
    for block, kind in enumerate(net.blocks):
        out += _name(kind) + convolution(2 * block + 1)
        if (context := net.context_of(block)) is not None:
            first, twin = model.dense_spelled_out(net.contexts[context]).chunk(2)
            out += _floats(torch.cat([first + twin, first - twin]) / 2 / STEP, torch.zeros(net.channels))
        out += convolution(2 * block + 2)
    hidden = F.pad(model.dense_spelled_out(net.hidden).unflatten(1, (3, 2, -1)), (MAPS, 0)).flatten(2)[..., MAPS:]
    value = net.value.weight.repeat(1, 2) / 2, net.value.bias
    dense = _floats(hidden, net.hidden_bias.repeat(2), *value)
    for name, outputs in HEADS.items():
        rest = _numbers(len(hidden), 1) + dense if name == "value" else b""
        out += _name(name) + _numbers(len(range(net.channels)[outputs]))
        out += convolution(len(net.convs), outputs) + _numbers(len(rest)) + rest
    return out + _numbers(zlib.crc32(out))


class _Reader:
    """Gathers the parts of a network from the front of a file."""

    def __init__(self, data: bytes) -> None:
        self.data, self.offset = data[:-4], len(MAGIC)
        self.version, self.channels = self.numbers(1)[0], 0

    def take(self, *shape: int, kind: str = "<f4") -> Tensor:
        values = np.frombuffer(self.data, kind, int(np.prod(shape)), self.offset)
        self.offset += values.nbytes
        return torch.from_numpy(values.astype(np.float32)).view(shape)

    def numbers(self, count: int) -> list[int]:
        return [int(n) for n in self.take(count, kind="<u4")]

    def name(self) -> str:
        return bytes(int(letter) for letter in self.take(8, kind="u1")).rstrip(b"\0").decode()

    def convolution(self, layer: int, outputs: int) -> Tensor:
        """By output: the weights and then the bias, which is right only for even outputs."""
        (input_step, half), folded = _units(layer), self.version == VERSION and layer > 0
        weight = self.take(outputs, TAPS * (self.channels >> folded if layer else PLANES), kind="i1")
        weight, bias = weight * self.take(outputs, 1), self.take(outputs, 1) - half
        return torch.cat([weight / input_step, bias + folded * _OFFSETS[0] * weight.sum(1, keepdim=True)], 1) * STEP


def _assembled(blocks: list[str], layers: list[Tensor], contexts: list[Tensor], dense: list[Tensor]) -> Net:
    """Takes the convolutions as _Reader gives them, and the weights and biases of the win rate's two layers.

    Weights go by even and odd. If there is only one set, each channel gets a twin that does the same on the board
    turned round, and the network gives the mean of what it did in the two views.
    """
    stem, convs, (hidden, bias, value, value_bias) = layers[0], torch.stack(layers[1:]), dense
    net = Net(2 * stem.shape[1], blocks, 2 * hidden.shape[1])
    net.stem[:], net.biases[0] = stem[..., :-1].unflatten(-1, (TAPS, -1)), stem[0, :, -1]
    net.convs[:], net.biases[1:] = convs[..., :-1].unflatten(-1, (TAPS, -1)), convs[:, 0, :, -1]
    net.biases[-1, :MAPS] = 0  # only differences between cells count
    net.contexts[:], net.hidden[:] = torch.stack(contexts), hidden
    net.hidden_bias[:], net.value.weight[:], net.value.bias[:] = bias, value / BOLDNESS, value_bias / BOLDNESS
    return net


def _moves_from(policy: Tensor) -> Tensor:
    """Without a head for the moves, they start at the values that would give the policy."""
    return policy * TEMPERATURE / ADVANTAGE_UNIT


def _load_version_1(r: _Reader) -> Net:
    """Its win rate also pooled the channels that are now the maps. A little training makes up for their loss."""
    r.channels, blocks, context_block, hidden = r.numbers(4)
    layers = [r.convolution(layer, r.channels) for layer in range(2 * blocks + 2)]
    layers[-1][1] = _moves_from(layers[-1][0])
    contexts = torch.zeros(blocks, 1, r.channels, 3 * r.channels)
    contexts[context_block, ..., : 2 * r.channels] = r.take(r.channels, 2 * r.channels) * STEP
    layers[2 * context_block + 1][:, -1] += r.take(r.channels) * STEP
    pooled = F.pad(r.take(1, hidden, 2, r.channels)[..., MAPS:], (0, 0, 0, 1)).flatten(2)
    dense = [pooled, r.take(hidden), r.take(1, hidden), r.take(1)]
    return _assembled(["pooled"] * blocks, [layer[None] for layer in layers], list(contexts), dense)


def _load_blocks(r: _Reader) -> Net:
    inputs, r.channels, count = r.numbers(3)
    if inputs != INPUTS_VERSION:
        raise ValueError(f"the network's inputs are of version {inputs}, and the trainer's of {INPUTS_VERSION}")
    blocks, layers, contexts = list[str](), [r.convolution(0, r.channels)], list[Tensor]()
    for _ in range(count):
        blocks.append(r.name() if r.version == VERSION else "pooled")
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
    moves = heads["moves"] / (ADVANTAGE_UNIT * BOLDNESS) if "moves" in heads else _moves_from(heads["policy"])
    # The channels of any other head go to the win rate, which does not read them yet.
    spare = r.channels - MAPS - len(heads["value"])
    unread = torch.randn(spare, moves.shape[1]) / moves.shape[1] ** 0.5
    layers.append(torch.cat([heads["policy"], moves, heads["value"], unread]))
    units, values = r.numbers(2)
    hidden = F.pad(r.take(units, 3, len(heads["value"])), (0, spare))
    bias, value, value_bias = r.take(units), r.take(values, units)[:1], r.take(values)[:1]
    if r.version < VERSION:
        dense = [hidden.flatten(1)[None], bias, value, value_bias]
        return _assembled(blocks, [layer[None] for layer in layers], [c[None] for c in contexts], dense)
    # The file spells its dense layers out.
    pairs, units = r.channels // 2, units // 2
    same, twin = hidden[:units, :, : pairs - MAPS], hidden[:units, :, pairs:]
    dense = [torch.stack([same + twin, same - twin]).flatten(2), bias[:units], 2 * value[:, :units], value_bias]
    contexts = [2 * context.view(2, pairs, 3, -1)[..., :pairs].flatten(2) for context in contexts]
    return _assembled(blocks, [layer.unflatten(0, (2, -1)) for layer in layers], contexts, dense)


@torch.no_grad()
def loads(data: bytes) -> Net:
    if not data.startswith(MAGIC):
        raise ValueError("not a hexane network file")
    if _numbers(zlib.crc32(data[:-4])) != data[-4:]:
        raise ValueError("wrong checksum: the network file is damaged or cut short")
    r = _Reader(data)
    if not 1 <= r.version <= VERSION:
        raise ValueError(f"the trainer reads network files of versions 1 to {VERSION}")
    return _load_version_1(r) if r.version == 1 else _load_blocks(r)
