"""Holds each set of kernels to plain PyTorch. Without a GPU, Triton's run in its interpreter."""

import importlib
import os
import unittest
from unittest import mock

import torch
from torch.nn import functional as F

import fused
import gpu_judge
import model
from model import FULL, INPUT_STEP, KINDS, MAPS, PLANES, STEP, TAPS, TWIN_PLANE, Net
from slate import DEVICE, NEIGHBOURS, ON_GPU, Slate

if not ON_GPU:
    os.environ["TRITON_INTERPRET"] = "1"


def plain(net, planes, steps, slate, seen):
    """One activation that rounds the other way changes all that follows, so each is checked against the kernels' own
    and then replaced by it."""
    offsets = steps[..., None].view(torch.int8)[..., :TAPS]
    on_board = (offsets != 0) | (torch.arange(TAPS, device=DEVICE) == 0)
    taps, seen = (
        torch.where(on_board, torch.arange(slate.rows, device=DEVICE)[:, None] + offsets, slate.rows),
        iter(seen.float()),
    )

    def layer(i, x, stencil=NEIGHBOURS):
        weight = model.spelled_out(net.convs[i - 1] if i else net.stem)
        return F.linear(F.pad(x, (0, 0, 0, 1))[taps[stencil]].flatten(1), weight.flatten(1), net.biases[i].repeat(2))

    def activate(x):
        theirs = next(seen)
        torch.testing.assert_close(theirs, x.clamp(0, FULL * STEP), atol=0.8 * STEP, rtol=0.005)
        return theirs + (x - x.detach()) * ((theirs > 0) & (theirs < (FULL - 0.25) * STEP))

    def pool(x):
        boards = slate.by_board(x)
        mean = boards.sum(1) / slate.cells[:, None]
        return torch.stack([mean, boards.max(1).values, mean * slate.size_weight], 1)

    trunk = layer(0, torch.cat([planes, planes[:, TWIN_PLANE]], 1) * INPUT_STEP)
    for block, kind in enumerate(net.blocks):
        active = activate(trunk)
        inner = layer(2 * block + 1, active, KINDS[kind])
        if kind == "pooled":
            context = model.dense_spelled_out(net.contexts[net.context_of(block)])
            inner = inner + F.linear(pool(active).flatten(1), context)[slate.board]
        trunk = trunk + layer(2 * block + 2, activate(inner))
    heads = layer(len(net.convs), activate(trunk))
    return (heads[:, :MAPS] + heads[:, net.channels // 2 :][:, :MAPS]) / 2, pool(activate(heads))


def grid(columns, rows):
    return [(x, y) for y in range(rows) for x in range(columns)]


class FusedTest(unittest.TestCase):
    def check(self, kernels, channels):
        self.enterContext(mock.patch.object(fused, "kernels", importlib.import_module(kernels)))
        torch.manual_seed(1)
        slate = Slate([([grid(5, 4), grid(4, 5)], 2), ([grid(9, 9)] * 2, 3)])
        net = Net(channels, ["pooled", "bridges", "pooled"], 8).to(DEVICE)
        with torch.no_grad():
            net.contexts.normal_(std=0.03)
            net.biases.normal_(std=0.5)[:, 5] = 5.5  # so that some activations are clipped
        planes = torch.randint(128, (slate.rows, PLANES), dtype=torch.uint8, device=DEVICE)
        steps = slate.steps(torch.tensor([0, 1, 0, 1, 0], device=DEVICE))
        weights = net.stem, net.convs, net.biases, net.contexts
        fast = fused.convolve_all(net, planes, steps, slate)
        slow = plain(net, planes, steps, slate, seen=fast[0].grad_fn.kept[4])
        errors = [torch.randn_like(part) for part in slow]
        got, want = ([*outputs, *torch.autograd.grad(outputs, weights, errors)] for outputs in (fast, slow))
        for ours, theirs in zip(got, want, strict=True):
            self.assertLess(float(((ours - theirs).norm() / theirs.norm()).detach()), 0.01)

    @unittest.skipUnless(ON_GPU, "it needs tensor cores")
    @torch.no_grad()
    def test_the_judge_agrees_with_the_kernels(self):
        torch.manual_seed(1)
        slate = Slate([([grid(5, 4), grid(4, 5)], 2), ([grid(11, 11)] * 2, 3), ([grid(19, 19)] * 2, 1)])
        net = Net(64, ["pooled", "bridges", "pooled"], 8).to(DEVICE)
        net.contexts.normal_(std=0.03)
        net.biases.normal_(std=0.5)[:, 5] = 5.5
        planes = torch.randint(128, (slate.rows, PLANES), dtype=torch.uint8, device=DEVICE)
        steps = slate.steps(torch.tensor([0, 1, 0, 1, 0, 1], device=DEVICE))
        got, want = gpu_judge.Judge(net, slate)(planes, steps), fused.convolve_all(net, planes, steps, slate)
        for ours, theirs in zip(got, want, strict=True):
            self.assertLess(float((ours - theirs).norm() / theirs.norm()), 0.03)

    @unittest.skipIf(ON_GPU, "tensors are on the GPU")
    def test_the_kernels_in_c(self):
        for channels in (64, 128):
            self.check("cpu_kernels", channels)

    @unittest.skipUnless(importlib.util.find_spec("triton"), "Triton is not installed")
    def test_the_kernels_in_triton(self):
        self.check("gpu_kernels", 64)
