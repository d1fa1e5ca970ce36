import contextlib
import io
import json
import tempfile
import unittest
import zipfile
from pathlib import Path
from unittest import mock

import torch

import loop
import model
import native
import netfile
import reference
import streams
from folder import PROJECT, Folder
from model import CLIP, STEP, Net
from schedule import stage_of
from trainer import Trainer

SAMPLES = PROJECT / "internal/nn/testdata"


def random_net(channels=32, blocks=2):
    torch.manual_seed(1)
    net = Net(channels, blocks)
    with torch.no_grad():
        net.contexts.normal_(std=0.05)
        net.biases.normal_(std=0.2)
    return net


def random_planes(rows, columns, share=1.0):
    on_board = torch.rand(rows, columns, 1) < share
    return torch.randint(1, 128, (4, rows, columns, 32), dtype=torch.uint8) * on_board, int(on_board.sum())


class NetTest(unittest.TestCase):
    def assert_alike(self, first, second, within):
        planes, cells = random_planes(5, 6)
        for want, got in zip(first(planes, cells), second(planes, cells), strict=True):
            torch.testing.assert_close(got, want, atol=within, rtol=0)

    def test_quantising_changes_little(self):
        net = random_net()
        self.assert_alike(net, netfile.loads(netfile.dumps(net)), 0.08)

    def test_growing_changes_nothing(self):
        net = random_net()
        for channels, blocks in [(32, 4), (64, 2), (96, 3)]:
            grown = net.grown(channels, blocks)
            self.assertEqual(grown.sizes[:2], (channels, blocks))
            self.assert_alike(net, grown, 1e-4)
        with self.assertRaisesRegex(ValueError, "cannot shrink"):
            net.grown(32, 1)

    def test_each_version_opens_with_its_policy(self):
        for version in ("v1", "v2"):
            net = netfile.loads((SAMPLES / f"{version}.net").read_bytes())
            self.assertEqual(net.sizes, (64, 2, 8))
            case = json.loads((SAMPLES / f"{version}.json").read_text())[0]
            logits = reference.outputs(net, case["game"], case["size"], case["moves"])["logits"]
            torch.testing.assert_close(logits, case["logits"], atol=0.002, rtol=0)

    def test_damage_is_refused(self):
        for bad, cause in [((SAMPLES / "v2.net").read_bytes()[:-9], "checksum"), (b"", "not a hexane network")]:
            with self.assertRaisesRegex(ValueError, cause):
                netfile.loads(bad)


def rounded(x, low, high):
    """The activation as native.c has it: in whole steps, with a gradient wherever those are not clipped."""
    whole = ((x / STEP).round() * STEP).clamp(low, high).detach()
    return whole + (x - x.detach()) * ((whole > low) & (whole < CLIP - STEP / 2))


@unittest.skipUnless(torch.cpu._is_avx2_supported(), "needs AVX2")
class NativeTest(unittest.TestCase):
    def test_results_and_gradients_match_pytorch(self):
        self.addCleanup(native.library.cache_clear)
        for flags in ([], ["-mno-avx512f"]):
            native.library.cache_clear()
            with self.subTest(flags), mock.patch.object(native, "FLAGS", native.FLAGS + flags):
                self.compare_with_pytorch()

    def test_a_thinly_spread_gradient_survives_beside_a_peak(self):
        net, (planes, cells) = random_net(), random_planes(19, 19)
        peak, thin = torch.zeros(4, cells, 4), torch.full((4, cells, 4), 0.002)
        peak[:, 200] = 1
        both, alone, spread = (
            torch.autograd.grad(net(planes, cells, True)[0], net.convs, gradient)[0][-1]
            for gradient in (peak + thin, peak, thin)
        )
        self.assertLess(((both - alone - spread).norm() / spread.norm()).item(), 0.1)

    def test_rounding_does_not_add_up_over_the_taps(self):
        net, planes = Net(32, 1), torch.full((4, 3, 3, 32), 64, dtype=torch.uint8)
        with torch.no_grad():  # the stem's small weights are under half a unit, and the head passes its sum on
            net.stem.fill_(0.003)[:, 0, 0] = 1
            net.convs.zero_()[-1, 0, 0, 0] = 1
            centre = net(planes, 9, True)[0][0, 4, 0].item()
        self.assertAlmostEqual(centre, 1 + 223 * 0.003, delta=STEP)

    def compare_with_pytorch(self):
        for channels, rows, columns, share in [(32, 1, 1, 1), (32, 5, 7, 1), (64, 6, 4, 0.7), (32, 28, 28, 1)]:
            self.assertIsNotNone(native.library(channels))
            net = random_net(channels)
            with torch.no_grad():  # weights that native.c holds exactly, so that no activation rounds the other way
                for weight in (net.stem, *net.convs):
                    unit = weight.abs().amax((1, 2), keepdim=True) / 126
                    weight.copy_((weight / unit).round() * unit)
            planes, cells = random_planes(rows, columns, share)
            self.assertTrue(native.fits(planes))
            on_board = planes[0, :, :, :1].flatten(0, 1) > 0
            gradients, results = [torch.randn(4, rows * columns, 4), cells**0.5 * torch.randn(4, 2)], []
            for fast in (False, True):
                with mock.patch.object(model.F, "hardtanh", rounded):
                    maps, values = net(planes, cells, fast)
                outputs = [maps * on_board, values]
                results.append([*outputs, *torch.autograd.grad(outputs, list(net.parameters()), gradients)])
            for want, got in zip(*results, strict=True):
                self.assertLess(((got - want).norm() / want.norm()).item(), 0.02, (channels, rows))


class ScheduleTest(unittest.TestCase):
    def read(self, text, generation=1):
        with tempfile.TemporaryDirectory() as name:
            path = Path(name) / "schedule.toml"
            path.write_text(text)
            return stage_of(path, generation)

    def test_stages_inherit(self):
        text = "[[stage]]\nuntil = 2\ngames = 7\n[[stage]]\nuntil = 4\nrate = 1"
        self.assertEqual((self.read(text, 2).rate, self.read(text, 3).rate, self.read(text, 4).games), (0.003, 1, 7))
        self.assertIsNone(self.read(text, 5))

    def test_mistakes_are_named(self):
        for text, cause in [
            ("", "no \\[\\[stage"),
            ("[[stage]]\nuntil = 1\ngame = 3", "unknown setting game"),
            ("[[stage]]\nuntil = 1\nboards = 11", "boards must be of type str"),
            ("[[stage]]\nuntil = 3\n[[stage]]\nuntil = 2", "stage 2 must have an until above 3"),
            ("[[stage]]\nuntil = 1\nchannels = 48", "multiple of 32"),
        ]:
            with self.assertRaisesRegex(ValueError, cause):
                self.read(text)

    def test_the_projects_own_are_sound(self):
        for name in ("cpu", "gpu"):
            self.assertIsNotNone(stage_of(PROJECT / f"train/schedules/{name}.toml", 1))


class LoopTest(unittest.TestCase):
    def run_loop(self, folder, *flags):
        flags = [str(folder), f"--schedule={PROJECT}/train/schedules/toy.toml", "--threads=1", *flags]
        with contextlib.redirect_stdout(io.StringIO()):
            run = loop.Loop(loop.parse(flags))
            run.run()
        return run

    def test_plays_trains_gates_and_moves_to_another_folder(self):
        with tempfile.TemporaryDirectory() as name:
            first, second, state = Path(name) / "a", Path(name) / "b", Path(name) / "state.zip"
            self.assertEqual(self.run_loop(first, "--minutes=0").finished, 0)
            self.run_loop(first, "--until=2", f"--state={state}")
            run = self.run_loop(second, f"--state={state}")
            log = [json.loads(line) for line in (second / "log.jsonl").read_text().splitlines()]
            self.assertEqual([line["generation"] for line in log], [1, 2, 3])
            self.assertEqual(["teacher_losses" in line for line in log], [False, True, True])
            self.assertEqual(log[2]["calibration"]["rectangle 6x7"]["games"], 3 * 6)
            best = "00003.net" if log[2]["gate"]["promoted"] else "00000.net"
            made_in = second if log[2]["gate"]["promoted"] else first
            self.assertEqual((second / "best.net").read_bytes(), (made_in / "nets" / best).read_bytes())
            self.assertEqual((run.student.net.sizes[:2], run.teacher.net.sizes[:2]), ((32, 2), (64, 3)))
            self.assertIn(b"network 00000003", (second / "games/00003.games").read_bytes(), "the teacher played")
            self.check_archive_keeps_the_newest(Folder(second), state)
            self.check_learning(run, Folder(second))

    def check_archive_keeps_the_newest(self, folder, state):
        folder.games(1).write_bytes(bytes(1 << 20))
        most = state.stat().st_size + (1 << 19)
        folder.pack(state, 3, most)
        games = [name for name in zipfile.ZipFile(state).namelist() if name.startswith("games/")]
        self.assertEqual(games, ["games/00003.games", "games/00002.games"])

    def check_learning(self, run, folder):
        (batch,) = streams.read_batches([folder.program("batches"), "--size=16", str(folder.games(3))])
        empty = batch.planes[..., 0].flatten(1) > 0
        labelled = run.teacher.label(batch, 0.75)
        for policy in (batch.maps[..., 0], labelled.maps[..., 0]):
            self.assertEqual(float(policy[~empty].sum()), 0, "the policy names an occupied cell")
            torch.testing.assert_close(policy.sum(1), torch.ones_like(policy[:, 0]), atol=0.05, rtol=0)
        torch.manual_seed(1)
        trainer = Trainer(Net(blocks=1))
        seen = [trainer.step(batch, 0.02, 10) for _ in range(100)]
        least = torch.special.entr(batch.maps[..., 0]).sum(1).mean()  # no policy can do better than the target itself
        self.assertLess(seen[-1][0] - least, (seen[0][0] - least) / 5)
