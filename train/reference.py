"""Writes a random network and the trainer's outputs for it, which internal/nn's tests must match.

Usage: python train/reference.py internal/nn/testdata/v1
"""

import json
import subprocess
import sys
from pathlib import Path

import torch

import netfile
from model import Net

PROJECT = Path(__file__).resolve().parent.parent
CASES = [
    ("hex", "5", "c3 b4 d2"),
    ("hex", "11", "c2 f6 g6 g5 e6 f4 h4 h5"),
    ("hex", "7x5", "d3"),
    ("rectangle", "6x7", "d3 c4"),
    ("rectangle", "6x7", "d3 c4 b2"),
]


def planes_of(game: str, size: str, moves: str) -> torch.Tensor:
    command = ["go", "run", "./train/planes", game, size, *moves.split()]
    out = subprocess.run(command, cwd=PROJECT, check=True, stdout=subprocess.PIPE).stdout
    return torch.tensor([json.loads(out)], dtype=torch.uint8)


def main() -> None:
    torch.manual_seed(1)
    fresh = Net(channels=64, blocks=2, context_block=1, hidden=8)
    with torch.no_grad():
        fresh.context.weight.normal_(std=0.05)
        fresh.value.weight.normal_(std=0.7)
        for conv in fresh.convs:
            conv.bias.normal_(std=0.2)
    data = netfile.dumps(fresh)
    net, cases = netfile.loads(data), []
    for game, size, moves in CASES:
        with torch.no_grad():
            head, value = net(planes_of(game, size, moves))
        logits = [round(logit, 3) for logit in head[0, :, 0].tolist()]
        winrate = round(float(value.sigmoid()), 4)
        cases.append({"game": game, "size": size, "moves": moves.split(), "winrate": winrate, "logits": logits})
    stem = Path(sys.argv[1])
    netfile.write_whole(stem.with_suffix(".net"), data)
    netfile.write_whole(stem.with_suffix(".json"), (json.dumps(cases) + "\n").encode())


if __name__ == "__main__":
    main()
