"""Plays, trains, quantises, matches against the best network and promotes, as a schedule says.

The same command resumes after a kill. docs/training.md explains the method.
"""

import argparse
import contextlib
import copy
import io
import json
import math
import os
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch

import gate
import netfile
import streams
from folder import PROJECT, Folder
from model import Net
from schedule import Stage, stage_of
from trainer import LOSS_WEIGHTS, Trainer


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add, cores = parser.add_argument, os.cpu_count() or 2
    add("dir", type=Path, help="folder for games, networks and the checkpoint")
    add("--schedule", type=Path, default=PROJECT / "train/schedules/cpu.toml", help="settings of each generation")
    add("--start", type=Path, help="network file to start a new folder from; random weights if absent")
    add("--until", type=int, default=sys.maxsize, help="last generation, if before the schedule's")
    add("--minutes", type=float, default=math.inf, help="start no generation that would end later than this")
    add("--state", type=Path, help="archive of at most 60 MiB: read into a new folder, and written at the end")
    add("--threads", type=int, default=cores, help="for play")
    add("--train-threads", type=int, default=max(cores // 2, 1), help="for training")
    add("--promote-to", type=Path, help="another place to copy each promoted network to")
    return parser.parse_args(arguments)


class Loop:
    """Generation g trains on the games up to g while the games of g+1 are played."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.folder = options, Folder(options.dir)
        self.deadline = time.monotonic() + 60 * options.minutes
        first = stage_of(options.schedule, 1)
        assert first is not None
        if options.state and options.state.exists() and not self.folder.checkpoint.exists():
            self.folder.unpack(options.state)
        self.folder.build()
        self.teacher: Trainer | None = None
        if self.folder.checkpoint.exists():
            self.finished, student, teacher = torch.load(self.folder.checkpoint, map_location="cpu")
            self.student, self.teacher = Trainer.restore(student), teacher and Trainer.restore(teacher)
        else:
            torch.manual_seed(1)
            start = options.start.read_bytes() if options.start else netfile.dumps(Net(first.channels, first.blocks))
            self.finished, self.student = 0, Trainer(netfile.loads(start))
            for path in (self.folder.net(0), self.folder.best):
                netfile.write_whole(path, start)
            self.save()

    def save(self) -> None:
        out = io.BytesIO()
        torch.save([self.finished, self.student.state(), self.teacher and self.teacher.state()], out)
        netfile.write_whole(self.folder.checkpoint, out.getvalue())

    def resize(self, stage: Stage) -> None:
        """Grows the networks to a stage's sizes."""
        if self.student.net.sizes[:2] != (stage.channels, stage.blocks):
            self.student = Trainer(self.student.average.grown(stage.channels, stage.blocks))
        sizes = (stage.teacher_channels, stage.teacher_blocks)
        if not stage.teacher_channels:
            self.teacher = None
        elif not self.teacher or self.teacher.net.sizes[:2] != sizes:
            self.teacher = Trainer((self.teacher or self.student).average.grown(*sizes))

    def play_command(self, generation: int, stage: Stage) -> list[str]:
        """Its paths start from the folder, which may move."""
        folder = self.folder
        if stage.teacher_games_at_once and self.teacher:
            command = ["farm", f"--threads={stage.teacher_games_at_once}", f"--network-id={generation}"]
        else:
            command = ["hexane", "selfplay", f"--net=nets/{folder.net(generation - 2).name}"]
        command += [f"--out=games/{folder.games(generation).name}", f"--seed={generation}", f"--games={stage.games}"]
        command += [f"--boards={stage.boards}", f"--playouts={stage.playouts}", f"--quick={stage.quick}"]
        if folder.games(generation - 1).exists():
            command += [f"--forks={stage.forks}", f"--from=games/{folder.games(generation - 1).name}"]
        return command

    @contextlib.contextmanager
    def playing(self, generation: int) -> Iterator[None]:
        """Plays a generation's games meanwhile, and then waits. Half-played ones resume as they began."""
        out, stage = self.folder.games(generation), stage_of(self.options.schedule, generation)
        unfinished = out.with_suffix(".playing")
        if not unfinished.exists():
            if out.exists() or not stage:
                yield
                return
            netfile.write_whole(unfinished, json.dumps(self.play_command(generation, stage)).encode())
        program, *flags = json.loads(unfinished.read_text())
        pipe = subprocess.PIPE if program == "farm" else subprocess.DEVNULL
        if program != "farm":
            flags.append(f"--threads={self.options.threads}")
        # Play yields to the trainer, which would otherwise finish last, alone on one core.
        command = ["nice", self.folder.program(program), *flags]
        with (
            subprocess.Popen(
                command, stdin=pipe, stdout=pipe, cwd=self.folder.path, pipesize=streams.PIPE_SIZE
            ) as play,
            ThreadPoolExecutor(1) as server,
        ):
            try:
                player = copy.deepcopy((self.teacher or self.student).average)
                answering = server.submit(streams.answer, play, player) if program == "farm" else None
                yield
                if answering:
                    answering.result()
                if play.wait():
                    raise subprocess.CalledProcessError(play.returncode, program)
            finally:
                play.kill()
        unfinished.unlink()

    def train(self, generation: int, stage: Stage) -> dict[str, Any]:
        command = [self.folder.program("batches"), f"--count={stage.steps}", f"--size={stage.batch}"]
        command += [f"--seed={generation}", f"--horizon={stage.horizon}", f"--threads={self.options.train_threads}"]
        command += [f"--quick={stage.quick_samples}"]
        command += map(str, self.folder.all_games(generation - stage.window + 1, generation))
        seen: dict[str, list[torch.Tensor]] = {}
        for batch in streams.read_batches(command):
            if self.teacher:
                seen.setdefault("teacher_losses", []).append(self.teacher.step(batch, stage.rate, stage.steps))
                batch = self.teacher.label(batch, stage.teacher_share)
            seen.setdefault("losses", []).append(self.student.step(batch, stage.rate, stage.steps))
        quantised = netfile.dumps(self.student.average, self.student.covariances())
        netfile.write_whole(self.folder.net(generation), quantised)
        return {whose: mean_losses(steps) for whose, steps in seen.items()}

    def calibration(self, generation: int) -> object:
        """Of the last few generations together, since one has too few games."""
        command = [self.folder.program("calibration"), *map(str, self.folder.all_games(generation - 3, generation))]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def gate(self, generation: int, stage: Stage) -> dict[str, Any]:
        """Promotes a network if it wins more than half of its games against the best."""
        new, best = self.folder.net(generation), self.folder.best
        seed = 2 * generation + 1  # the even seeds' openings stay unseen, for measuring strength
        wins = gate.wins_by_board(self.folder.program("hexane"), new, best, stage, seed, 2 * self.options.threads)
        promoted = 2 * sum(wins.values()) > stage.gate_games * len(wins)
        if promoted:
            for path in filter(None, (best, self.options.promote_to)):
                netfile.write_whole(path, new.read_bytes())
        return {"wins": wins, "of": stage.gate_games, "promoted": promoted}

    def generation(self, generation: int, stage: Stage) -> None:
        before = cpu_seconds()
        self.resize(stage)
        with self.playing(generation):  # usually played already
            pass
        with self.playing(generation + 1):
            line = {"generation": generation, **self.train(generation, stage)}
        line["calibration"] = self.calibration(generation)
        if generation % stage.gate_every == 0:
            line["gate"] = self.gate(generation, stage)
        line["cpu_seconds"] = [round(now - then, 1) for now, then in zip(cpu_seconds(), before, strict=True)]
        self.finished = generation
        self.save()
        with self.folder.log.open("a") as log:
            for out in (log, sys.stdout):
                print(json.dumps(line), file=out, flush=True)

    def run(self) -> None:
        o, longest = self.options, 0.0
        while self.finished < o.until and (stage := stage_of(o.schedule, self.finished + 1)):
            started = time.monotonic()
            if started + longest > self.deadline:
                break
            self.generation(self.finished + 1, stage)
            longest = max(longest, time.monotonic() - started)
        if o.state:
            self.folder.pack(o.state, self.finished)


def mean_losses(steps: list[torch.Tensor]) -> dict[str, float]:
    means = torch.stack(steps).mean(0).tolist()
    return {name: round(mean, 4) for name, mean in zip(LOSS_WEIGHTS, means, strict=True)}


def cpu_seconds() -> tuple[float, float]:
    """The trainer's time, and that of the programs that it has run."""
    times = os.times()
    return times.user + times.system, times.children_user + times.children_system


def main() -> None:
    options = parse(sys.argv[1:])
    torch.set_num_threads(options.train_threads)
    try:
        Loop(options).run()
    except (OSError, ValueError, RuntimeError, subprocess.CalledProcessError, zipfile.BadZipFile) as error:
        sys.exit(f"loop: {error}")
    except KeyboardInterrupt:
        sys.exit("loop: stopped; the same command resumes")


if __name__ == "__main__":
    main()
