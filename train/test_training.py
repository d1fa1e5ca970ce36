import contextlib
import io
import json
import tempfile
import unittest
from pathlib import Path

import torch

import hexconv
import loop
import netfile
from model import STEP, HexConv, Net
from trainer import Trainer, read_batches

SAMPLE = loop.PROJECT / "internal/nn/testdata/v1.net"


class NetFileTest(unittest.TestCase):
    def test_quantising_changes_little(self):
        torch.manual_seed(1)
        net = Net(blocks=2, context_block=1)
        planes = torch.randint(1, 128, (4, 5, 6, 32), dtype=torch.uint8)
        with torch.no_grad():
            net.context.weight.normal_(std=0.05)
            for want, got in zip(net(planes), netfile.loads(netfile.dumps(net))(planes), strict=True):
                torch.testing.assert_close(got, want, atol=0.08, rtol=0)

    def test_version_1_opens_and_damage_is_refused(self):
        data = SAMPLE.read_bytes()
        self.assertEqual(netfile.loads(data).sizes, (64, 2, 1, 8))
        for bad, cause in [(data[:-9], "checksum"), (b"", "not a hexane network")]:
            with self.assertRaisesRegex(ValueError, cause):
                netfile.loads(bad)


class NativeTest(unittest.TestCase):
    @unittest.skipUnless(torch.cpu._is_avx2_supported(), "needs AVX2")
    def test_convolution_and_gradients_match_pytorch(self):
        self.assertIsNotNone(hexconv.library())
        torch.manual_seed(1)
        conv = HexConv(32, 32, 1.0)
        for rows, columns, share in [(1, 1, 1), (5, 7, 1), (6, 4, 0.7), (28, 28, 1)]:
            on_board = torch.rand(rows, columns, 1) < share
            # Near whole steps, rounding changes little; the offset avoids the corners of the clip.
            x = (torch.randint(-50, 150, (4, rows, columns, 32)) * STEP + 1e-4).requires_grad_()
            residual, gradient = torch.randn_like(x).requires_grad_(), torch.randn_like(x)
            self.assertTrue(hexconv.fits(x, conv.weight))
            results = []
            for native in (False, True):
                out = conv(x, on_board, native, residual) * on_board
                results.append([out, *torch.autograd.grad(out, [x, residual, conv.weight, conv.bias], gradient)])
            for want, got in zip(*results, strict=True):
                self.assertLess((got - want).norm() / want.norm(), 0.002)


class LoopTest(unittest.TestCase):
    def test_plays_trains_gates_and_resumes(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            flags = "--blocks=1 --boards=7 --games=12 --playouts=8 --steps=2 --threads=1"
            flags += " --gate-every=2 --gate-games=4 --gate-size=6"
            for until in (1, 2):
                with contextlib.redirect_stdout(io.StringIO()):
                    loop.Loop(loop.parse([name, *flags.split(), f"--until={until}"])).run()
            log = [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]
            self.assertEqual([line["generation"] for line in log], [1, 2])
            best = "00002.net" if log[1]["gate"]["promoted"] else "00000.net"
            self.assertEqual((folder / "best.net").read_bytes(), (folder / "nets" / best).read_bytes())

            trainer, generation = Trainer.load(folder / "checkpoint.pt")
            self.assertEqual(generation, 2)
            (batch,) = read_batches(folder / "bin/batches", [folder / "games/00001.games"], 1, seed=1, size=16)
            empty = batch.planes[..., 0].flatten(1) > 0
            self.assertEqual(float(batch.targets[..., 0][~empty].sum()), 0, "the policy names an occupied cell")
            before = trainer.fit(iter([batch]), 0.01)
            trainer.fit(iter([batch] * 30), 0.01)
            self.assertLess(trainer.fit(iter([batch]), 0.01)[0], before[0] - 0.5)
