"""Matches one network against another on several boards."""

import json
import shlex
import subprocess
from pathlib import Path

from schedule import Stage


def wins_by_board(hexane: str, new: Path, old: Path, stage: Stage, seed: int, at_once: int) -> dict[str, int]:
    """Returns how many of stage.gate_games the new network wins on each board."""
    wins = {}
    for board in stage.gate_boards.split(","):
        game, _, size = board.rpartition(":")
        command = [hexane, "match", "--json", f"--game={game or 'hex'}", f"--size={size}", f"--seed={seed}"]
        command += [f"--games={stage.gate_games}", f"--playouts={stage.gate_playouts}", f"--concurrency={at_once}"]
        for net in (new, old):
            engine = [hexane, "--threads=1", "--evaluator=net", f"--net={net}"]
            command += ["--engine", shlex.join(engine), "--engine-init", "hexane-param knowledge 0"]
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        wins[board] = result["engines"][0]["wins"]
    return wins
