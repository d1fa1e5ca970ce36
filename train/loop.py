"""Trains the network by self-play. docs/training.md describes it."""

import argparse
import contextlib
import json
import math
import os
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path

# PyTorch's threads would spin while they wait, and take a fifth of the time from the farm and the kernels.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

import torch

import checkpoint
import farm
import netfile
import schedule
from gpu_farm import GpuFarm
from learner import Learner
from model import Net
from slate import ON_GPU

HERE = Path(__file__).parent
SAVE_SECONDS = 60


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="gets checkpoint.pt, hexane.net and log.jsonl; the same command resumes from it")
    add(
        "--start", type=Path, default=HERE / "checkpoint.pt", help="checkpoint or network that a new folder starts from"
    )
    add("--fresh", action="store_true", help="start a new folder from random weights")
    add("--schedule", type=Path, default=HERE / "schedule.toml")
    add("--minutes", type=float, default=math.inf, help="stop after the round in which this much time has passed")
    add("--farm", type=Path, help="train/farm, ready built, for a machine without Go")
    add("--shrink", type=int, default=1 if ON_GPU else 8, help="divide the batch by this; the rate falls by its root")
    return parser.parse_args()


def write_whole(path: Path, data: bytes) -> None:
    """Leaves the old file or the new one, whenever the process is killed."""
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(data)
    partial.replace(path)


def save(folder: Path, learner: Learner, positions: int) -> None:
    write_whole(folder / "checkpoint.pt", checkpoint.dumps(learner.mean, positions))
    if learner.optimiser.steps:
        write_whole(folder / "hexane.net", netfile.dumps(learner.mean, learner.optimiser.covariances()))


def starting_point(args: argparse.Namespace, plan: schedule.Schedule) -> tuple[Net, int]:
    sizes, saved = (plan.channels, tuple(plan.blocks), plan.hidden), args.folder / "checkpoint.pt"
    if args.fresh and not saved.exists():
        return Net(*sizes), 0
    net, positions = checkpoint.load(saved if saved.exists() else args.start)
    return net.grown(*sizes), positions


def train(args: argparse.Namespace, learner: Learner, positions: int, deadline: float) -> None:
    """Goes on until the schedule or the time ends, or a signal comes."""
    stop, saved_at = threading.Event(), time.monotonic()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    backend = torch.cuda.get_device_name() if ON_GPU else f"{torch.get_num_threads()} CPU threads"
    while (
        not stop.is_set()
        and time.monotonic() < deadline
        and positions < (plan := schedule.load(args.schedule)).positions
    ):
        rate, began = plan.rate(positions) / args.shrink**0.5, time.monotonic()
        learnt = learner.steps * learner.slate.boards if learner.rounds else 0
        figures = learner.round(rate)
        positions += learnt
        speed = round(learnt / (time.monotonic() - began))
        line = json.dumps(
            {"positions": positions, "rate": round(rate, 7), **figures, "per_second": speed, "on": backend}
        )
        print(line, flush=True)
        with (args.folder / "log.jsonl").open("a") as log:
            print(line, file=log)
        if time.monotonic() > saved_at + SAVE_SECONDS:
            save(args.folder, learner, positions)
            saved_at = time.monotonic()
    save(args.folder, learner, positions)


def main() -> None:
    args = arguments()
    torch.manual_seed(1)
    deadline, plan = time.monotonic() + 60 * args.minutes, schedule.load(args.schedule)
    net, positions = starting_point(args, plan)
    if positions >= plan.positions:
        raise ValueError(f"the network has learnt {positions:,} positions: add a later point to the schedule's rates")
    args.folder.mkdir(parents=True, exist_ok=True)
    boards = {board: math.ceil(count / args.shrink) for board, count in plan.boards.items()}
    with tempfile.TemporaryDirectory() as scratch:
        program, two_rounds = args.farm or farm.build(Path(scratch)), 2 * plan.moves + 1
        settings = farm.Settings(
            plan.tries, two_rounds, positions, torch.get_num_threads(), plan.searched, plan.playouts
        )
        games = (GpuFarm if ON_GPU else farm.Farm)(program, boards, settings)
        with contextlib.closing(games):
            train(args, Learner(net, games, plan.moves, plan.stride), positions, deadline)


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError) as error:
        sys.exit(f"loop.py: {error}")
