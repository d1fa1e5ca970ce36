"""Plays, trains, quantises, matches against the best network and promotes, over and over.

The same command resumes after a kill. docs/training.md explains the options.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import torch

import netfile
from model import Net
from trainer import BATCH, Trainer, read_batches

PROJECT = Path(__file__).resolve().parent.parent


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("dir", type=Path, help="folder for games, networks and the checkpoint")
    add("--start", type=Path, help="network file to start a new folder from; random weights if absent")
    add("--channels", type=int, default=32, help="width of a random network, a multiple of 32")
    add("--blocks", type=int, default=5, help="depth of a random network")
    add("--until", type=int, default=1_000_000, help="last generation")
    add("--boards", default="9,11,11,11,13,13,8,rectangle:8x9", help="as for hexane selfplay")
    add("--games", type=int, default=400, help="games in a generation")
    add("--playouts", type=int, default=32, help="simulations a move")
    add("--steps", type=int, default=300, help=f"batches of {BATCH} in a generation")
    add("--rate", type=float, default=0.004, help="learning rate")
    add("--window", type=int, default=30, help="most generations of games to learn from")
    add("--threads", type=int, default=max((os.cpu_count() or 2) // 2, 1), help="for play, and again for training")
    add("--train-threads", type=int, help="for training, if not --threads")
    add("--gate-every", type=int, default=10, help="generations between matches against the best")
    add("--gate-games", type=int, default=200, help="games in that match")
    add("--gate-size", default="11", help="board of that match")
    add("--promote-to", type=Path, help="another place to copy each promoted network to")
    return parser.parse_args(arguments)


class Loop:
    """Generation g trains on the games up to g while the games of g+1 are played."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.dir: Path = options.dir.resolve()
        for folder in ("bin", "games", "nets"):
            (self.dir / folder).mkdir(parents=True, exist_ok=True)
        build = ["go", "build", "-o", str(self.dir / "bin") + os.sep, "./cmd/hexane", "./train/batches"]
        subprocess.run(build, cwd=PROJECT, check=True)
        self.hexane = str(self.dir / "bin" / "hexane")
        self.checkpoint, self.best = self.dir / "checkpoint.pt", self.dir / "best.net"
        if not self.checkpoint.exists():
            torch.manual_seed(1)
            fresh = Net(options.channels, options.blocks, options.blocks // 2)
            trainer = Trainer(netfile.loads(options.start.read_bytes()) if options.start else fresh)
            for path in (self.net(0), self.best):
                netfile.write_whole(path, netfile.dumps(trainer.average))
            netfile.write_whole(self.checkpoint, trainer.dumps(0))
        self.trainer, self.finished = Trainer.load(self.checkpoint)

    def net(self, generation: int) -> Path:
        return self.dir / "nets" / f"{max(generation, 0):05}.net"

    def games(self, generation: int) -> Path:
        return self.dir / "games" / f"{generation:05}.games"

    def play(self, generation: int) -> subprocess.Popen[str]:
        """Starts a generation's games. Half-played ones resume with the settings they began with."""
        o, out = self.options, self.games(generation)
        saved = out.with_suffix(".json")
        if not saved.exists():
            flags = [f"--boards={o.boards}", f"--games={o.games}", f"--playouts={o.playouts}", f"--seed={generation}"]
            netfile.write_whole(saved, json.dumps(flags).encode())
        command = [self.hexane, "selfplay", f"--out={out}", f"--net={self.net(generation - 2)}"]
        command += [f"--threads={o.threads}", *json.loads(saved.read_text())]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

    def train(self, generation: int) -> list[float]:
        window = self.options.window
        if not self.options.start:  # a random network soon outgrows its games
            window = min(window, 2 + generation // 3)
        stems = [self.games(g).stem for g in range(max(generation - window, 0) + 1, generation + 1)]
        files = [path for stem in stems for path in sorted((self.dir / "games").glob(f"{stem}*.games"))]
        batches = read_batches(self.dir / "bin" / "batches", files, self.options.steps, generation)
        mean_losses = self.trainer.fit(batches, self.options.rate, span=self.options.steps * 3 // 2)
        netfile.write_whole(self.net(generation), netfile.dumps(self.trainer.average))
        return mean_losses

    def gate(self, generation: int) -> dict[str, Any]:
        """Matches a network against the best, and promotes it if it wins more than half."""
        o = self.options
        # Odd seeds keep the even seeds' openings unseen, for measuring strength.
        command = [self.hexane, "match", "--json", f"--size={o.gate_size}", f"--games={o.gate_games}"]
        command += ["--playouts=64", f"--seed={2 * generation + 1}", f"--concurrency={2 * o.threads}"]
        for net in (self.net(generation), self.best):
            engine = [self.hexane, "--threads=1", "--evaluator=net", f"--net={net}"]
            command += ["--engine", shlex.join(engine), "--engine-init", "hexane-param knowledge 0"]
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        new = result["engines"][0]
        promoted = 2 * new["wins"] > result["games"]
        if promoted:
            for path in filter(None, (self.best, o.promote_to)):
                netfile.write_whole(path, self.net(generation).read_bytes())
        return {"wins": new["wins"], "of": result["games"], "promoted": promoted}

    def run(self) -> None:
        finish(self.play(self.finished + 1))
        for generation in range(self.finished + 1, self.options.until + 1):
            before = cpu_seconds()
            playing = self.play(generation + 1)
            try:
                line: dict[str, Any] = {"generation": generation, "losses": self.train(generation)}
                line["played"] = finish(playing)
            finally:
                playing.kill()
            if generation % self.options.gate_every == 0:
                line["gate"] = self.gate(generation)
            line["cpu_seconds"] = [round(now - then, 1) for now, then in zip(cpu_seconds(), before, strict=True)]
            netfile.write_whole(self.checkpoint, self.trainer.dumps(generation))
            with (self.dir / "log.jsonl").open("a") as log:
                for out in (log, sys.stdout):
                    print(json.dumps(line), file=out, flush=True)


def finish(playing: subprocess.Popen[str]) -> str:
    summary, _ = playing.communicate()
    if playing.returncode:
        raise subprocess.CalledProcessError(playing.returncode, playing.args)
    return summary.strip()


def cpu_seconds() -> tuple[float, float]:
    """The trainer's time, and that of the programs that it has run."""
    times = os.times()
    return times.user + times.system, times.children_user + times.children_system


def main() -> None:
    options = parse(sys.argv[1:])
    torch.set_num_threads(options.train_threads or options.threads)
    try:
        Loop(options).run()
    except (OSError, ValueError, RuntimeError, subprocess.CalledProcessError) as error:
        sys.exit(f"loop: {error}")
    except KeyboardInterrupt:
        sys.exit("loop: stopped; the same command resumes")


if __name__ == "__main__":
    main()
