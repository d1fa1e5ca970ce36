import unittest

import torch

from optimiser import Layers, orthogonalise


class OptimiserTest(unittest.TestCase):
    def test_orthogonalising_evens_out_singular_values(self):
        torch.manual_seed(1)
        values = torch.linalg.svdvals(orthogonalise(torch.randn(1, 8, 40) * torch.logspace(-1, 0, 8)[:, None]))
        self.assertTrue(0.6 < values.min() and values.max() < 1.3, values)

    def error_after_fitting(self, damping):
        """The answer lies in small differences between inputs that are otherwise alike, as pooled ones are."""
        torch.manual_seed(1)
        wanted = torch.randn(4, 12)
        wanted = 10 * (wanted - wanted.mean(1, keepdim=True)) / 12**0.5
        layer = torch.nn.Linear(12, 4)
        layers = Layers(layer.weight, layer.bias, 1, pace=1, damping=damping)
        for step in range(400):
            inputs = 1 + torch.randn(128, 1) + 0.1 * torch.randn(128, 12)
            error = (layer(inputs) - inputs @ wanted.T).square().mean()
            layer.zero_grad()
            error.backward()
            layers.update(layer.weight.grad, layer.bias.grad, torch.tensor(0.02 * min(step / 40, 1 - step / 400)))
            if step % 10 == 0:
                layers.invert()
        return error.item()

    def test_whitening_learns_from_small_differences(self):
        self.assertLess(self.error_after_fitting(damping=2e-4), 0.001)
        self.assertGreater(self.error_after_fitting(damping=1), 0.1, "the task is easy without whitening")
