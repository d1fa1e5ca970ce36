"""Runs the real loop on a tiny board."""

import json
import re
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import checkpoint
from farm import PROJECT

SCHEDULE = """
channels = 64
blocks = ["pooled"]
hidden = 8
moves = 16
stride = 2
tries = 2
searched = 0.5
playouts = 8
rates = [[0, 0.01], [0.16, 0.002]]
boards = {"hex 4" = 64}
"""


class LoopTest(unittest.TestCase):
    def test_a_run_that_is_stopped_and_resumed_learns_a_solved_board(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "schedule.toml").write_text(SCHEDULE)
        command = [sys.executable, PROJECT / "train/loop.py", folder, "--fresh", "--shrink=1"]
        command += ["--schedule", folder / "schedule.toml"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
            lines = [run.stdout.readline() for _ in range(3)]
            run.send_signal(signal.SIGTERM)
            lines += run.stdout.readlines()
        stopped_at = json.loads(lines[-1])["positions"]
        self.assertEqual((run.returncode, checkpoint.load(folder / "checkpoint.pt")[1]), (0, stopped_at))
        self.assertTrue(0 < stopped_at < 20000 and (folder / "hexane.net").exists())

        lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
        self.assertEqual(json.loads(lines[0])["positions"], stopped_at)
        self.assertIn(b"add a later point", subprocess.run(command, capture_output=True).stderr)

        # On 4x4 Black wins only by opening on the short diagonal.
        cells = [column + row for column in "abcd" for row in "1234"]
        script = "boardsize 4\n" + "".join(f"play-game {cell}\nkata-raw-nn 0\n" for cell in cells)
        engine = ["go", "run", "./cmd/hexane", "--net", folder / "hexane.net"]
        replies = subprocess.run(engine, input=script, capture_output=True, text=True, check=True, cwd=PROJECT).stdout
        white = dict(zip(cells, map(float, re.findall(r"whiteWin (\S+)", replies)), strict=True))
        diagonal = [white.pop(cell) for cell in ("a4", "b3", "c2", "d1")]
        self.assertLess(max(diagonal), 0.4, diagonal)
        self.assertGreater(min(white.values()), 0.6, white)
