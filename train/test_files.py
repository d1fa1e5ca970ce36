import tempfile
import unittest
from pathlib import Path

import torch

import checkpoint
import fused
import netfile
from farm import PROJECT
from model import PLANES, TWIN_PLANE, Net
from slate import Slate

SAMPLES = PROJECT / "internal/nn/testdata"


@torch.no_grad()
def judge(net, turned=False):
    """The policy, the advantages and the win rate on a fixed board."""
    torch.manual_seed(1)
    slate = Slate([([[(x, y) for y in range(6) for x in range(6)]] * 2, 1)])
    planes = torch.randint(64, (slate.rows, PLANES), dtype=torch.uint8)
    out = fused.run(net, planes.flip(0)[:, TWIN_PLANE] if turned else planes, torch.zeros(1), slate)
    maps = [(part - part.mean()).flip([1] * turned) for part in (out.policy, out.advantages)]
    return torch.cat([*maps, out.winrate[None]], 1)


class FilesTest(unittest.TestCase):
    def setUp(self):
        self.net = netfile.loads((SAMPLES / "v3.net").read_bytes())

    def assert_alike(self, a, b):
        torch.testing.assert_close(judge(a), judge(b), atol=0.08, rtol=0)

    def test_a_network_file_reads_back(self):
        for version in ("v1", "v2", "v3"):
            net = netfile.loads((SAMPLES / f"{version}.net").read_bytes())
            self.assert_alike(net, netfile.loads(netfile.dumps(net)))
        self.assertGreater((judge(self.net) - judge(Net(*self.net.sizes))).abs().max(), 0.5)

    def test_the_board_turned_round_is_judged_alike(self):
        torch.testing.assert_close(judge(self.net, turned=True), judge(self.net), atol=0.02, rtol=0)

    def test_growing_changes_no_result(self):
        self.assert_alike(self.net, self.net.grown(128, ["pooled", "bridges", "bridges", "pooled"], 16))
        with self.assertRaisesRegex(ValueError, "cannot grow"):
            self.net.grown(64, ["pooled", "bridges"], 16)

    def test_a_checkpoint_of_version_2_opens(self):
        net, positions = checkpoint.load(PROJECT / "train/testdata/v2.pt")
        self.assertEqual(positions, 1234)
        self.assert_alike(netfile.loads(netfile.dumps(net, for_search=False)), self.net)

    def test_damaged_files_are_refused(self):
        good, saved = (SAMPLES / "v3.net").read_bytes(), checkpoint.dumps(self.net, 1)
        with tempfile.TemporaryDirectory() as folder:
            for data, cause in (
                (good[:-9], "checksum"),
                (saved[:999], "neither"),
                (b"", "neither"),
                (b"e5", "neither"),
            ):
                (path := Path(folder, "file")).write_bytes(data)
                with self.assertRaisesRegex(ValueError, cause):
                    checkpoint.load(path)
