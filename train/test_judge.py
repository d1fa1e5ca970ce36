import contextlib
import tempfile
import unittest
from pathlib import Path

import torch

import farm
import method
import netfile
from judge import Judge
from slate import DEVICE, ON_GPU


class JudgeTest(unittest.TestCase):
    def open(self, boards, **settings):
        program = farm.build(Path(self.enterContext(tempfile.TemporaryDirectory())))
        return self.enterContext(contextlib.closing(farm.Farm(program, boards, farm.Settings(threads=2, **settings))))

    @unittest.skipIf(ON_GPU, "the farm's results are on the CPU")
    @torch.no_grad()
    def test_the_farm_and_the_trainer_judge_alike(self):
        torch.manual_seed(1)
        net = netfile.loads((farm.PROJECT / "internal/nn/testdata/v3.net").read_bytes())
        boards = {"hex 7": 3, "rectangle 6x7": 3}
        farms = [self.open(boards, tries=3, remembered=1, judges=judges) for judges in (True, False)]
        farms[0].use(netfile.dumps(net, for_search=False))
        players, teachers = ([Judge(net, f, f.positions(group)) for f in farms] for group in (0, farm.REVISITS))
        for games in farms:
            games.start()
        for move in range(12):
            for player in players:
                player.fetch(0)
            ours, theirs = (player.outputs() for player in players)
            self.assertTrue(ours.legal.equal(theirs.legal))
            for mine, other in zip(ours[:3], theirs[:3], strict=True):
                gap = mine - other
                if gap.dim() == 2:  # only differences between cells count
                    gap, other = gap[ours.legal] - gap[ours.legal].mean(), other[ours.legal]
                self.assertLess(gap.std(), 0.3 * other.std())
            cells, turns = method.draw(ours, 3)
            cell, tried = cells[:, :1], cells[:, 1:]
            for games, teacher in zip(farms, teachers, strict=True):
                games.revisit(torch.tensor([[0, game, move] for game in range(6)]), turns.before, tried)
                games.play(0, torch.stack([cell[:, 0], turns.before, turns.after], 1))
                teacher.fetch(farm.REVISITS)
            goes_on = teachers[0].positions.sequels[1:] == farm.GOES_ON
            torch.testing.assert_close(*(teacher.after_tries()[goes_on] for teacher in teachers), atol=0.01, rtol=0)

    def test_a_revisit_shows_what_was_seen_and_where_the_move_led(self):
        torch.manual_seed(1)
        games = self.open({"hex 4": 2, "hex 5x4": 2}, tries=2, remembered=5, judges=True, searched=0.5, playouts=8)
        games.use((farm.PROJECT / "internal/nn/hexane.net").read_bytes())
        games.start()

        def by_board(rows):
            return games.slate.by_board(rows.to(DEVICE)).cpu()

        seen, other, totals = [], [1, 0, 3, 2], []
        for move in range(30):
            found = games.positions(1)
            planes = by_board(found.planes[0])
            cell = (planes[..., 0] * torch.rand(planes.shape[:2])).argmax(1, keepdim=True)
            seen.append(
                (planes, by_board(found.maps[:, 0]), cell, found.white_to_play[0].clone(), found.sequels[0].clone())
            )
            games.play(1, torch.cat([cell, torch.full((4, 2), 0.5)], 1))
            if move >= 3:
                (planes, logits, cell, white, _), (after, *_, sequels) = ([p[other] for p in s] for s in seen[-4:-2])
                games.revisit(torch.tensor([[1, game, move - 3] for game in other]), torch.full((4,), 0.5), cell)
                again, goes_on = games.positions(farm.REVISITS), sequels == farm.GOES_ON
                self.assertTrue(by_board(again.planes[0]).equal(planes) and again.white_to_play[0].equal(white))
                built_in, policy = by_board(again.maps).unbind(2)
                self.assertTrue(built_in.equal(logits) and logits.std() > 0.5)
                self.assertFalse(policy[planes[..., 0] == 0].any())
                totals += policy.sum(1).round(decimals=1).tolist()
                self.assertTrue(again.sequels[1].equal(sequels))
                self.assertTrue(by_board(again.planes[1])[goes_on].equal(after[goes_on]))
        self.assertEqual(set(totals), {0, 1})
