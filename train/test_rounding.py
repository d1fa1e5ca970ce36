import unittest

import torch
from torch.nn import functional as F

from rounding import quantise


class RoundingTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(1)
        self.weight, self.bias = 0.1 * torch.randn(32, 7, 32), torch.randn(32)
        alike = 1 + torch.randn(2000, 20) @ torch.randn(20, 224) / 5 + 0.1 * torch.randn(2000, 224)
        self.inputs = F.pad(alike, (0, 1), value=1)
        self.covariance = self.inputs.mT @ self.inputs

    def error(self, covariance):
        whole, unit, bias = quantise(self.weight, self.bias, covariance)
        change = torch.cat([(whole * unit[:, None, None] - self.weight).flatten(1), (bias - self.bias)[:, None]], 1)
        return (self.inputs @ change.mT).square().mean().sqrt().item()

    def test_later_weights_make_up_for_rounding(self):
        self.assertLess(self.error(self.covariance), self.error(None) / 3)

    def test_with_nothing_known_each_weight_goes_to_the_nearest(self):
        for covariance in (None, torch.zeros(225, 225)):
            whole, unit, bias = quantise(self.weight, self.bias, covariance)
            self.assertTrue(whole.equal((self.weight / unit[:, None, None]).round()))
            torch.testing.assert_close(bias, self.bias)

    def test_weights_fit_bytes_and_sums_of_16_bits(self):
        self.weight[0], self.weight[1], self.weight[2, 6, 31] = 0, 1, 50
        whole = quantise(self.weight, self.bias, self.covariance)[0]
        self.assertTrue(whole.equal(whole.round()) and whole.abs().max() <= 127)
        for first in (0, 2):
            lane = whole[..., [i for i in range(32) if i % 4 in (first, first + 1)]]
            self.assertLess(127 * max(lane.clamp_min(0).sum(2).max(), -lane.clamp_max(0).sum(2).min()), 2**15)
