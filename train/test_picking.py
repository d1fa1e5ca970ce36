import unittest

import torch

import picking


class PickTest(unittest.TestCase):
    def test_large_errors_are_picked_more_and_each_position_counts_for_its_share(self):
        torch.manual_seed(1)
        kinds, steps, positions, repeats = torch.tensor([0, 0, 0, 1, 2, 2]), 4, 10, 5000
        errors, shares = (2 * torch.rand(6, positions) - 1) ** 5, 1 + 3.0 * (torch.rand(6, positions) < 0.2)
        errors[:, -1], errors[3] = torch.nan, 0
        picked, counted = torch.zeros(2, 6 * positions)
        for _ in range(repeats):
            picks, weights = picking.pick(errors, shares, kinds, steps)
            self.assertTrue(kinds[picks // positions].equal(kinds.expand(steps, -1)))
            picked += picks.flatten().bincount(minlength=len(picked)) / repeats
            counted.index_add_(0, picks.flatten(), weights.flatten() / repeats)
        for kind in range(3):
            ours = kinds == kind
            due = shares[ours] / shares[ours].sum() * steps * ours.sum()
            torch.testing.assert_close(counted.view(6, -1)[ours], due, rtol=0.15, atol=0)
        rates, sizes = picked / shares.flatten(), errors.abs().flatten()
        self.assertGreater(rates[sizes > 0.3].min(), 2 * rates[:30][sizes[:30] < 0.01].max())
