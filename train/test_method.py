import unittest

import torch

import method
from method import DROPPED, GOES_ON, LOST, WON
from model import Outputs


def outputs(policy, advantages, winrate=0.0):
    games = 4000
    legal = torch.tensor([True, True, False, True]).expand(games, -1)
    policy, advantages = (torch.tensor(values).expand(games, -1) for values in (policy, advantages))
    return Outputs(policy, advantages, torch.full((games,), winrate), legal)


class ChooseTest(unittest.TestCase):
    def test_the_policy_learns_the_built_in_one_and_any_search_but_not_the_advantages(self):
        out, built_in = outputs([0.0] * 4, [0.5, -0.5, 0.0, 0.2]), torch.tensor([[1.0, 0.0, 9.0, -1.0]])
        kept = method.BUILT_IN_WEIGHT * torch.tensor([1.0, 0.0, -1e9, -1.0]).softmax(0)
        for searched in torch.tensor([[0.0, 0, 0, 0], [0.25, 0, 0, 0.75]]):
            torch.testing.assert_close(method.policy_targets(out, built_in, searched)[0], kept + searched)

    def test_a_search_favours_the_moves_that_proved_best_and_follows_only_legal_ones(self):
        out = outputs([0.0, 0.0, 9.0, 0.0], [0.0] * 4)
        prior, cells = method.first_moves(out.policy, out.legal)
        self.assertEqual({frozenset(tried) for tried in cells.tolist()}, {frozenset({0, 1, 3})})
        policy = method.searched_policy(prior, cells, torch.tensor([0.5, 0.6, 1.0, 0.4])[cells])
        self.assertTrue(policy.argsort(1).equal(torch.tensor([2, 3, 0, 1]).expand_as(cells)))

    def test_better_moves_gain_and_illegal_ones_are_never_played(self):
        torch.manual_seed(1)
        out = outputs([0.0, 0.0, 9.0, 0.0], [0.5, 0.0, 9.0, -0.5], winrate=2.0)
        cells, turns = method.draw(out, 4)
        played = cells[:, 0].bincount() / len(cells)
        self.assertTrue(played[0] > 1 / 3 > played[1] > played[3])
        self.assertEqual({frozenset(tried) for tried in cells.tolist()}, {frozenset({0, 1, 3})})
        self.assertTrue((turns.after[cells[:, 0] == 0] > turns.before[0]).all())
        self.assertTrue((turns.typical[cells[:, 0] == 3] < 1).all())


class TargetsTest(unittest.TestCase):
    def test_a_move_is_worth_what_it_leads_to(self):
        got = method.reached(torch.tensor([GOES_ON, WON, LOST, DROPPED]), torch.full((4,), 0.25))
        torch.testing.assert_close(got, torch.tensor([0.75, 1, 0, torch.nan]), equal_nan=True)

    def test_win_rates_are_those_of_the_plain_recursion(self):
        torch.manual_seed(1)
        moves, games = 12, 10
        turns = method.Turns(*torch.rand(4, moves, games))
        sequels = torch.randint(4, (moves, games)) * (torch.rand(moves, games) < 0.3)
        sequels[-1] = DROPPED

        def target(t, g):
            if sequels[t, g] == DROPPED:
                return torch.tensor(torch.nan)
            worth = float(sequels[t, g] == WON)
            if sequels[t, g] == GOES_ON:
                theirs = turns.before[t + 1, g]
                worth = 1 - theirs.lerp(target(t + 1, g).nan_to_num(float(theirs)), method.TRACE)
            return turns.expected[t, g] + turns.typical[t, g] * (worth - turns.after[t, g])

        got = method.winrate_targets(turns, method.reached(sequels, turns.before.roll(-1, 0)), sequels == GOES_ON)
        want = torch.tensor([[target(t, g) for g in range(games)] for t in range(moves)])
        torch.testing.assert_close(got, want, equal_nan=True)

    def test_only_differences_between_moves_are_learnt(self):
        def gradient(logits):
            advantages = torch.tensor([[0.5, 0.0, 0.0, -1.0]], requires_grad=True)
            out = Outputs(torch.zeros(1, 4), advantages, torch.zeros(1), torch.ones(1, 4, dtype=torch.bool))
            cells, worths = torch.tensor([[0, 1, 3]]), torch.tensor([logits]).sigmoid()
            loss = method.losses(out, torch.zeros(1, 4), torch.tensor([torch.nan]), cells, worths, torch.ones(1)).sum()
            return torch.autograd.grad(loss, advantages)[0][0]

        for right in ([0.5, 0.0, -1.0], [2.5, 2.0, 1.0], [torch.nan, -2.0, -3.0]):
            self.assertLess(gradient(right).abs().max(), 1e-3)
        self.assertEqual(gradient([0.5, 1.0, -1.0]).sign().tolist(), [1, -1, 0, 1])

    def test_only_the_position_after_a_loose_move_in_the_same_game_counts_more(self):
        typical, goes_on = torch.tensor([[1.0, 0, 1, 0, 0]]).mT, torch.tensor([[True, True, True, False, True]]).mT
        shares = method.shares(method.Turns(typical, typical, typical, typical), goes_on)
        self.assertEqual(shares[:, 0].tolist(), [1, 1, method.STRAYED_SHARE, 1, 1])
