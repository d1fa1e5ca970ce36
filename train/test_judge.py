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
    @unittest.skipIf(ON_GPU, "the farm's results are on the CPU")
    @torch.no_grad()
    def test_the_farm_and_the_trainer_judge_alike(self):
        torch.manual_seed(1)
        net = netfile.loads((farm.PROJECT / "internal/nn/testdata/v3.net").read_bytes())
        program = farm.build(Path(self.enterContext(tempfile.TemporaryDirectory())))
        judges = []
        for by_farm in (True, False):
            games = farm.Farm(program, {"hex 7": 3, "rectangle 6x7": 3}, tries=3, seed=1, threads=2)
            judges.append(Judge(net, self.enterContext(contextlib.closing(games))))
            if by_farm:
                games.use(netfile.dumps(net, for_search=False))
            games.start()
        for step in range(12):
            tries = 1 if step < farm.GROUPS else 3
            for judge in judges:
                judge.fetch(tries)
            (ours, winrates), (theirs, their_winrates) = (judge.run(tries) for judge in judges)
            open_games = judges[0].positions.sequels[:tries] == farm.GOES_ON
            torch.testing.assert_close(winrates[open_games], their_winrates[open_games], atol=0.01, rtol=0)
            self.assertTrue(ours.legal.equal(theirs.legal))
            for mine, other in zip(ours[:3], theirs[:3], strict=True):
                gap = mine - other
                if gap.dim() == 2:  # only differences between cells count
                    gap, other = gap[ours.legal] - gap[ours.legal].mean(), other[ours.legal]
                self.assertLess(gap.std(), 0.3 * other.std())
            cell, turns = method.draw(ours, straying=0.6)
            cells = method.with_others(ours, cell, 3).mT
            for judge in judges:
                judge.farm.play(torch.stack([cells, turns.before.expand(3, -1), turns.after.expand(3, -1)], 2))

    def test_the_priors_are_the_built_in_networks(self):
        program = farm.build(Path(self.enterContext(tempfile.TemporaryDirectory())))
        games = self.enterContext(contextlib.closing(farm.Farm(program, {"hex 7": 2, "hex 6x5": 2}, 2, 1, 2)))
        games.use((farm.PROJECT / "internal/nn/hexane.net").read_bytes())
        games.start()
        for _ in range(6):
            found = games.positions()
            self.assertTrue(found.priors[0].equal(found.maps[0, :, 0]) and found.priors.std() > 0.5)
            empty = games.slate.by_board(found.planes[0, :, 0].to(DEVICE)).argmax(1).cpu()
            games.play(torch.stack([empty, *torch.full((2, 4), 0.5)], 1)[None], priors=True)
