"""Holds the farm in Go and the GPU's farm to each other. Without a GPU, the same source is compiled for the CPU."""

import contextlib
import tempfile
import unittest
from pathlib import Path

import torch

import farm
import fused
import gpu_farm
import netfile
from gpu_farm import GpuFarm
from gpu_games import Rules
from method import DROPPED, GOES_ON, LOST, WON
from slate import DEVICE, ON_GPU


class FarmTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program = farm.build(Path(cls.enterClassContext(tempfile.TemporaryDirectory())))

    def open(self, kind, boards, net=gpu_farm.BUILT_IN, tries=2, remembered=5, **settings):
        torch.manual_seed(1)
        games = kind(self.program, boards, farm.Settings(tries, remembered, threads=2, **settings))
        self.enterContext(contextlib.closing(games))
        self.enterContext(torch.no_grad())
        if ON_GPU:
            self.enterContext(torch.cuda.stream(torch.cuda.Stream()))
        self.net = netfile.loads(net.read_bytes()).to(DEVICE)
        games.use(self.net)
        games.start()
        return games

    def seen(self, games, group):
        return farm.Positions(*(part.to(DEVICE, copy=True) for part in games.positions(group)))

    def random_moves(self, games, found, winrate=0.5):
        empty = games.slate.by_board(found.planes[0, :, 0])
        cells = (empty * torch.rand(empty.shape, device=DEVICE)).argmax(1, keepdim=True)
        return torch.cat([cells, torch.full((len(cells), 2), winrate, device=DEVICE)], 1)

    def test_the_farms_and_the_trainer_judge_alike(self):
        for kind in farm.Farm, GpuFarm:
            games = self.open(kind, {"hex 7": 4, "rectangle 6x7": 4}, farm.PROJECT / "internal/nn/testdata/v3.net")
            for _ in range(12):
                found = self.seen(games, 0)
                ours = found.outputs(games.slate)
                theirs = fused.run(self.net, found.planes[0], found.white_to_play[0], games.slate)
                for mine, other in zip(ours[:3], theirs[:3], strict=True):
                    gap = mine - other
                    if gap.dim() == 2:  # only differences between cells count
                        gap, other = gap[ours.legal] - gap[ours.legal].mean(), other[ours.legal]
                    self.assertLess(gap.std(), 0.3 * other.std())
                games.play(0, self.random_moves(games, found))

    def test_a_move_gives_the_same_planes_and_sequel_in_both(self):
        boards = {"hex 3": 2, "hex 7x6": 3, "rectangle 8x9": 3, "hex 11": 2, "rectangle 13x15": 1, "hex 19": 1}
        games, kinds, sequels = self.open(farm.Farm, boards), farm.describe(self.program, boards), set()
        slate, rules = games.slate, Rules(kinds, games.slate)
        for _ in range(400):
            found, positions = self.seen(games, 0), rules.empty_positions().cpu()
            for position, planes, kind in zip(positions, slate.by_board(found.planes[0]), slate.kind, strict=True):
                position[0] = count = int(planes[:, 1:3].count_nonzero())
                for (x, y), (own, theirs) in zip(kinds[kind][count % 2].cells, planes[:, 1:3].tolist(), strict=False):
                    if own or theirs:
                        position[1 + kinds[kind][0].cells.index((y, x) if count % 2 else (x, y))] = count - (own > 0)
            games.play(0, moves := self.random_moves(games, found))
            rules.advance(positions.to(DEVICE), moves, None, found)
            want = self.seen(games, 0)
            self.assertTrue(found.sequels.equal(want.sequels))
            goes_on = want.sequels[0, slate.board] == GOES_ON
            torch.testing.assert_close(found.planes[0, goes_on], want.planes[0, goes_on], atol=0, rtol=0)
            sequels |= set(want.sequels[0].tolist())
        self.assertEqual(sequels, {GOES_ON, WON, LOST})

    def test_games_start_and_end_alike_in_both(self):
        figures = []
        for kind in farm.Farm, GpuFarm:
            games, course = self.open(kind, {"hex 5": 200}, farm.PROJECT / "internal/nn/testdata/v3.net"), []
            for move in range(100):
                found = self.seen(games, 0)
                stones = games.slate.by_board(found.planes[0, :, 1:3]).count_nonzero((1, 2))
                self.assertTrue(found.white_to_play[0].equal(stones % 2))
                course.append(torch.stack([found.sequels[0], stones]))
                games.play(0, self.random_moves(games, found, 0.99 if move % 4 == 0 else 0.5))
            sequels, stones = torch.cat(course, 1)
            starts = stones[sequels != GOES_ON]
            shares = sequels == DROPPED, sequels == WON, starts == 0, starts == 1, starts > 4
            figures.append(torch.stack([share.float().mean() for share in shares]))
        torch.testing.assert_close(*figures, atol=0.01, rtol=0.1)

    def test_a_revisit_shows_what_was_seen_and_where_the_move_led(self):
        for kind, searched in (farm.Farm, 0.5), (GpuFarm, 0.25):
            games = self.open(kind, {"hex 4": 4, "hex 5x4": 4}, searched=searched, playouts=8)
            by_board, seen, other, totals = games.slate.by_board, [], [1, 0, 3, 2, 7, 6, 5, 4], []
            for move in range(30):
                moves = self.random_moves(games, found := self.seen(games, 1))
                boards = by_board(found.planes[0]), by_board(found.maps[:, 0]), moves[:, :1].long()
                seen.append([part[other] for part in (*boards, *(note[0] for note in found[2:]))])
                games.play(1, moves)
                if move < 3:
                    continue
                (planes, logits, cell, white, *_), (after, *_, sequels, winrates) = seen[-4:-2]
                games.revisit(torch.tensor([[1, game, move - 3] for game in other]), torch.full((8,), 0.5), cell)
                again, goes_on = self.seen(games, farm.REVISITS), sequels == GOES_ON
                self.assertTrue(by_board(again.planes[0]).equal(planes) and again.white_to_play[0].equal(white))
                built_in, policy = by_board(again.maps).unbind(2)
                legal = planes[..., 0] > 0
                self.assertLess((built_in - logits)[legal].std(), 0.2 * logits[legal].std())
                self.assertFalse(policy[~legal].any())
                totals += policy.sum(1).round(decimals=1).tolist()
                self.assertTrue(again.sequels[1].equal(sequels))
                self.assertTrue(by_board(again.planes[1])[goes_on].equal(after[goes_on]))
                torch.testing.assert_close(again.winrates[1, goes_on], winrates[goes_on], atol=0.01, rtol=0)
            self.assertEqual(set(totals), {0, 1})

    def test_the_lines_of_a_search_find_what_wins_a_solved_board(self):
        games = self.open(GpuFarm, {"hex 4": 16}, playouts=40)
        worths = games._follow(games._rules.empty_positions(), torch.arange(16, device=DEVICE))
        # Black wins only by opening on the short diagonal.
        self.assertTrue((worths.view(4, 4).cpu() - torch.eye(4).flip(0)).abs().max() < 0.3, worths)
