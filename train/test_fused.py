"""Without a GPU, this runs the kernels in Triton's interpreter."""

import importlib.util
import os
import unittest
from unittest import mock

import torch

import model
from model import CLIP, PLANES, Net
from slate import DEVICE, Slate

if DEVICE.type == "cpu":
    os.environ["TRITON_INTERPRET"] = "1"


def grid(columns, rows):
    return [(x, y) for y in range(rows) for x in range(columns)]


@unittest.skipUnless(importlib.util.find_spec("triton"), "Triton is not installed")
class FusedTest(unittest.TestCase):
    def test_results_and_gradients_are_those_of_the_plain_network(self):
        import fused
        import kernels

        # An activation that rounds the other way changes all that follows, so the interpreter gets finer steps.
        # A GPU's bfloat16 cannot hold those, and there only gross faults show.
        if DEVICE.type == "cpu":
            for name, value in {"FULL": 2**14, "STEP": CLIP / 2**14}.items():
                for module in (model, fused, kernels):
                    self.enterContext(mock.patch.object(module, name, value, create=True))
        torch.manual_seed(1)
        slate = Slate([([grid(5, 4), grid(4, 5)], 2), ([grid(9, 9)] * 2, 2)])
        net = Net(64, ["pooled", "bridges", "pooled"], 8).to(DEVICE)
        with torch.no_grad():
            net.contexts.normal_(std=0.03)
            net.biases.normal_(std=0.5)
        planes = torch.randint(128, (slate.rows, PLANES), dtype=torch.uint8, device=DEVICE)
        steps = slate.steps(torch.tensor([0, 1, 0, 1], device=DEVICE))
        results = []
        for convolve in (Net.convolve, fused.convolve):
            torch.manual_seed(2)
            outputs = convolve(net, planes, steps, slate)
            loss = sum((part * torch.randn(part.shape, device=DEVICE)).sum() for part in outputs)
            results.append([*outputs, *torch.autograd.grad(loss, [net.stem, net.convs, net.biases, net.contexts])])
        limits = [0.03] * 2 + [0.3] * 4 if DEVICE.type == "cuda" else [0.001] * 2 + [0.03] * 4
        for plain, fast, limit in zip(*results, limits, strict=True):
            self.assertLess(float(((fast - plain).norm() / plain.norm()).detach()), limit)
