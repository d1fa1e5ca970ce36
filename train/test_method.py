import unittest

import torch

import method
from farm import DROPPED, GOES_ON, GROUPS, WON
from model import Outputs


def outputs(policy, advantages, winrate=0.0):
    games = 4000
    legal = torch.tensor([True, True, False, True]).expand(games, -1)
    policy, advantages = (torch.tensor(values).expand(games, -1) for values in (policy, advantages))
    return Outputs(policy, advantages, torch.full((games,), winrate), legal)


class ChooseTest(unittest.TestCase):
    def test_a_policy_that_fits_the_advantages_stays(self):
        logits = [1.0, 0.0, 9.0, -1.0]
        for winrate in (0.0, 3.0):
            improved, _ = method.choose(outputs(logits, [method.TEMPERATURE * x for x in logits], winrate))
            torch.testing.assert_close(improved[0], torch.tensor([1.0, 0.0, -1e9, -1.0]).softmax(0))

    def test_better_moves_gain_and_illegal_ones_are_never_played(self):
        torch.manual_seed(1)
        improved, turns = method.choose(outputs([0.0] * 4, [0.5, 0.0, 9.0, -0.5], winrate=2.0))
        self.assertTrue(improved[0, 0] > 1 / 3 > improved[0, 1] > improved[0, 3])
        self.assertEqual(set(turns.cell.tolist()), {0, 1, 3})
        self.assertTrue((turns.after[turns.cell == 0] > turns.before[0]).all())
        self.assertTrue((turns.typical[turns.cell == 3] < 1).all())


class TargetsTest(unittest.TestCase):
    def test_targets_are_those_of_the_plain_recursion(self):
        torch.manual_seed(1)
        steps, games = 12 * GROUPS, 5
        turns = method.Turns(*torch.rand(5, steps, games))
        sequels = torch.randint(4, (steps, games)) * (torch.rand(steps, games) < 0.3)

        def sequel(t, g):
            return int(sequels[t + GROUPS, g]) if t + GROUPS < steps else DROPPED

        def worth_of_move(t, g, trace):
            if sequel(t, g) != GOES_ON:
                return float(sequel(t, g) == WON)
            theirs = turns.before[t + GROUPS, g]
            return 1 - ((1 - trace) * theirs + trace * worth_of_position(t + GROUPS, g))

        def worth_of_position(t, g):
            if sequel(t, g) == DROPPED:
                return turns.before[t, g]
            surprise = worth_of_move(t, g, method.WINRATE_TRACE) - turns.after[t, g]
            return turns.expected[t, g] + turns.typical[t, g] * surprise

        got = method.targets(turns, sequels.float())
        for t in range(steps):
            for g in range(games):
                self.assertEqual(bool(got.known[t, g]), sequel(t, g) != DROPPED)
                if got.known[t, g]:
                    self.assertAlmostEqual(float(got.before[t, g]), float(worth_of_position(t, g)), places=5)
                    self.assertAlmostEqual(float(got.after[t, g]), float(worth_of_move(t, g, method.MOVE_TRACE)), 5)
