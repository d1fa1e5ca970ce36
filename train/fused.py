"""The network's convolutions and their gradient, in terms of a few kernels."""

import functools
import importlib
from typing import Any

import torch
from torch import Tensor

import model
from model import ADVANTAGE_UNIT, CLIP, INPUT_STEP, KINDS, MAPS, OPPOSITE_TAP, STEP, TWIN_PLANE, Net, Outputs
from slate import DEVICE, NEIGHBOURS, ON_GPU, Slate

kernels = importlib.import_module("gpu_kernels" if ON_GPU else "cpu_kernels")


def run(net: Net, planes: Tensor, white_to_play: Tensor, slate: Slate) -> Outputs:
    """Takes bytes by row and plane."""
    maps, pooled = convolve_all(net, planes, slate.steps(white_to_play), slate)
    policy, advantages = slate.by_board(maps).unbind(2)
    return Outputs(policy, advantages * ADVANTAGE_UNIT, net.winrate(pooled), slate.by_board(planes[:, 0]) > 0)


def convolve_all(net: Net, planes: Tensor, steps: Tensor, slate: Slate) -> tuple[Tensor, Tensor]:
    """Gives the maps by row, and the last layer by board, pooling and channel."""
    stem, convs = kernels.arrange(net.stem), kernels.arrange(net.convs)
    weights = stem, convs, net.biases.repeat(1, 2), model.dense_spelled_out(net.contexts)
    outputs: tuple[Tensor, Tensor] = Convolutions.apply(net, planes, steps, slate, *weights)
    return outputs


@functools.cache
def _with_twins(dtype: torch.dtype) -> Tensor:
    """A product with this takes the planes to the stem's inputs."""
    same = torch.eye(model.PLANES, dtype=dtype, device=DEVICE) * INPUT_STEP
    return torch.cat([same, model.permuted(same, 1, TWIN_PLANE)], 1)


def _reversed(weights: Tensor) -> Tensor:
    """The weights along which errors flow back."""
    same, twin = (part.transpose(-1, -3) for part in model.same_and_twin(weights))
    same = model.permuted(same, -2, OPPOSITE_TAP)
    return torch.stack([same + twin, same - twin], -4)


def _narrowed(arranged: Tensor, narrow: torch.dtype) -> Tensor:
    return arranged.movedim(-3, -1).to(narrow).contiguous()


def _maps(rows: Tensor) -> Tensor:
    return rows.unflatten(1, (2, -1))[..., :MAPS]


def _unclipped(active: Tensor) -> Tensor:
    return (active > 0) & (active < CLIP - STEP / 4)


def _unpool(errors: Tensor, pooled: Tensor, slate: Slate) -> tuple[Tensor, Tensor]:
    """From the errors of the poolings, gives that of every cell of each board, and the extra one of its highest."""
    mean, most, sized = errors.unbind(1)
    return torch.addcmul(mean, sized, slate.size_weight) / slate.cells[:, None], most * _unclipped(pooled[:, 1])


class Convolutions(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, net: Net, planes: Tensor, steps: Tensor, slate: Slate, *weights: Tensor
    ) -> tuple[Tensor, ...]:
        narrow, fine = kernels.precisions(net.channels)
        stem, convs, (biases, contexts) = _narrowed(weights[0], narrow), _narrowed(weights[1], narrow), weights[2:]
        inputs = planes.to(narrow) @ _with_twins(narrow)
        # The activations after each layer.
        active = planes.new_empty(len(biases), slate.rows, net.channels, dtype=narrow)
        trunk = torch.empty_like(active[0], dtype=fine)
        poolings = {}
        kernels.convolve(inputs, stem, steps[NEIGHBOURS], slate, biases[0], sums=trunk, active=active[0])
        for block, kind in enumerate(net.blocks):
            i = 2 * block
            bias = biases[i + 1]
            if (context := net.context_of(block)) is not None:
                poolings[block] = kernels.pool(active[i], slate)
                bias = torch.addmm(bias, poolings[block][0].flatten(1), contexts[context].mT)
            kernels.convolve(active[i], convs[i], steps[KINDS[kind]], slate, bias, active=active[i + 1])
            kernels.convolve(
                active[i + 1],
                convs[i + 1],
                steps[NEIGHBOURS],
                slate,
                biases[i + 2],
                None,
                trunk,
                trunk,
                active[i + 2],
            )
        kernels.convolve(active[-2], convs[-1], steps[NEIGHBOURS], slate, biases[-1], sums=trunk, active=active[-1])
        pooled, highest = kernels.pool(active[-1], slate)
        ctx.kept = net, inputs, steps, slate, active, poolings, pooled.clone(), highest, weights
        return _maps(trunk).float().mean(1), pooled

    @staticmethod
    def backward(ctx: Any, *output_errors: Tensor) -> tuple[Tensor | None, ...]:
        net, inputs, steps, slate, active, poolings, pooled, highest, weights = ctx.kept
        del ctx.kept
        narrow, contexts = active.dtype, weights[3]
        convs = _narrowed(kernels.arrange(_reversed(net.convs)), narrow)
        of_stem, of_convs, _, of_contexts = (like.new_zeros(like.shape) for like in weights)
        of_biases = pooled.new_empty(len(active), slate.boards, net.channels)

        def learn(layer: int, errors: Tensor, stencil: int = NEIGHBOURS) -> None:
            x, gradient = (active[layer - 1], of_convs[layer - 1]) if layer else (inputs, of_stem)
            kernels.correlate(x, errors, steps[stencil], gradient)
            kernels.add_up(errors, slate, of_biases[layer])

        everywhere, at_highest = _unpool(output_errors[1], pooled, slate)
        inner = everywhere.to(narrow).index_select(0, slate.board).mul_(_unclipped(active[-1]))
        inner.scatter_add_(0, highest, at_highest.to(narrow))
        _maps(inner).add_(output_errors[0][:, None] / 2)
        learn(len(active) - 1, inner)
        trunk = torch.empty_like(inner)
        kernels.convolve(inner, convs[-1], steps[NEIGHBOURS], slate, gate=active[-2], sums=trunk)
        for block, kind in reversed(list(enumerate(net.blocks))):
            i, context, bias = 2 * block, net.context_of(block), None
            learn(i + 2, trunk)
            kernels.convolve(trunk, convs[i + 1], steps[NEIGHBOURS], slate, gate=active[i + 1], sums=inner)
            learn(i + 1, inner, KINDS[kind])
            if context is not None:
                pooled, highest = poolings[block]
                torch.mm(of_biases[i + 1].mT, pooled.flatten(1), out=of_contexts[context])
                bias, at_highest = _unpool((of_biases[i + 1] @ contexts[context]).view_as(pooled), pooled, slate)
                trunk.scatter_add_(0, highest, at_highest.to(narrow))
            kernels.convolve(inner, convs[i], steps[KINDS[kind]], slate, bias, active[i], trunk, trunk)
        learn(0, trunk)
        return None, None, None, None, of_stem, of_convs, of_biases.sum(1), of_contexts
