"""The network's convolutions and their gradient, in terms of a few kernels."""

import importlib
from typing import Any

import torch
from torch import Tensor

from model import ADVANTAGE_UNIT, CLIP, INPUT_STEP, KINDS, MAPS, OPPOSITE_TAP, STEP, Net, Outputs
from slate import NEIGHBOURS, ON_GPU, Slate

kernels = importlib.import_module("gpu_kernels" if ON_GPU else "cpu_kernels")


def run(net: Net, planes: Tensor, white_to_play: Tensor, slate: Slate) -> Outputs:
    """Takes bytes by row and plane."""
    weights = net.stem, net.convs, net.biases, net.contexts
    maps, pooled = Convolutions.apply(net, planes, slate.steps(white_to_play), slate, *weights)
    policy, advantages = slate.by_board(maps).unbind(2)
    winrate = net.value(net.hidden(pooled[..., MAPS:].flatten(1)).relu())[:, 0]
    return Outputs(policy, advantages * ADVANTAGE_UNIT, winrate, slate.by_board(planes[:, 0]) > 0)


def _unclipped(active: Tensor) -> Tensor:
    return (active > 0) & (active < CLIP - STEP / 4)


def _unpool(errors: Tensor, pooled: Tensor, slate: Slate) -> tuple[Tensor, Tensor]:
    """From the errors of the poolings, gives that of every cell of each board, and the extra one of its highest."""
    mean, most, sized = errors.unbind(1)
    return torch.addcmul(mean, sized, slate.size_weight) / slate.cells[:, None], most * _unclipped(pooled[:, 1])


class Convolutions(torch.autograd.Function):
    """Gives the maps by row, and the last layer by board, pooling and channel."""

    @staticmethod
    def forward(ctx: Any, net: Net, planes: Tensor, steps: Tensor, slate: Slate, *_: Tensor) -> tuple[Tensor, Tensor]:
        narrow, fine = kernels.precisions(net.channels)
        stem, convs = (w.movedim(-3, -1).to(narrow).contiguous() for w in (net.stem, net.convs))
        inputs = planes.to(narrow) * INPUT_STEP
        # The activations after each layer.
        active = planes.new_empty(len(net.biases), slate.rows, net.channels, dtype=narrow)
        trunk = torch.empty_like(active[0], dtype=fine)
        poolings = {}
        kernels.convolve(inputs, stem, steps[NEIGHBOURS], slate, net.biases[0], sums=trunk, active=active[0])
        for block, kind in enumerate(net.blocks):
            i = 2 * block
            bias = net.biases[i + 1]
            if (context := net.context_of(block)) is not None:
                poolings[block] = kernels.pool(active[i], slate)
                bias = torch.addmm(bias, poolings[block][0].flatten(1), net.contexts[context].mT)
            kernels.convolve(active[i], convs[i], steps[KINDS[kind]], slate, bias, active=active[i + 1])
            kernels.convolve(
                active[i + 1],
                convs[i + 1],
                steps[NEIGHBOURS],
                slate,
                net.biases[i + 2],
                None,
                trunk,
                trunk,
                active[i + 2],
            )
        kernels.convolve(active[-2], convs[-1], steps[NEIGHBOURS], slate, net.biases[-1], sums=trunk, active=active[-1])
        pooled, highest = kernels.pool(active[-1], slate)
        ctx.kept = net, inputs, steps, slate, active, poolings, pooled.clone(), highest
        return trunk[:, :MAPS].to(torch.float32, copy=True), pooled

    @staticmethod
    def backward(ctx: Any, *output_errors: Tensor) -> tuple[Tensor | None, ...]:
        net, inputs, steps, slate, active, poolings, pooled, highest = ctx.kept
        del ctx.kept
        narrow = active.dtype
        # Errors flow back along each tap's opposite.
        convs = torch.stack([net.convs[:, :, tap] for tap in OPPOSITE_TAP], 1).to(narrow)
        of_stem, of_convs, of_contexts = map(torch.zeros_like, (net.stem, net.convs, net.contexts))
        of_biases = pooled.new_empty(len(active), slate.boards, net.channels)

        def learn(layer: int, errors: Tensor, stencil: int = NEIGHBOURS) -> None:
            x, gradient = (active[layer - 1], of_convs[layer - 1]) if layer else (inputs, of_stem)
            kernels.correlate(x, errors, steps[stencil], gradient)
            kernels.add_up(errors, slate, of_biases[layer])

        everywhere, at_highest = _unpool(output_errors[1], pooled, slate)
        inner = everywhere.to(narrow).index_select(0, slate.board).mul_(_unclipped(active[-1]))
        inner.scatter_add_(0, highest, at_highest.to(narrow))
        inner[:, :MAPS] += output_errors[0]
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
                bias, at_highest = _unpool((of_biases[i + 1] @ net.contexts[context]).view_as(pooled), pooled, slate)
                trunk.scatter_add_(0, highest, at_highest.to(narrow))
            kernels.convolve(inner, convs[i], steps[KINDS[kind]], slate, bias, active[i], trunk, trunk)
        learn(0, trunk)
        return None, None, None, None, of_stem, of_convs, of_biases.sum(1), of_contexts
