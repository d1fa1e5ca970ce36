"""Writes a random network and the trainer's outputs for it, which internal/nn's tests must match.

Usage: python train/reference.py internal/nn/testdata/v2
"""

import json
import subprocess
import sys
from pathlib import Path

import torch

import netfile
from folder import PROJECT
from model import Net

CASES = [
    ("hex", "5", "c3 b4 d2"),
    ("hex", "11", "c2 f6 g6 g5 e6 f4 h4 h5"),
    ("hex", "7x5", "d3"),
    ("rectangle", "6x7", "d3 c4"),
    ("rectangle", "6x7", "d3 c4 b2"),
]


@torch.no_grad()
def outputs(net: Net, game: str, size: str, moves: list[str]) -> dict[str, object]:
    command = ["go", "run", "./train/planes", game, size, *moves]
    out = subprocess.run(command, cwd=PROJECT, check=True, stdout=subprocess.PIPE).stdout
    planes = torch.tensor([json.loads(out)], dtype=torch.uint8)
    maps, values = net(planes, int((planes[..., :3].amax(3) > 0).sum()))
    winrate, logits = round(float(values[0, 0].sigmoid()), 4), [round(logit, 3) for logit in maps[0, :, 0].tolist()]
    return {"game": game, "size": size, "moves": moves, "winrate": winrate, "logits": logits}


def main() -> None:
    torch.manual_seed(1)
    fresh = Net(channels=64, blocks=2, hidden=8)
    with torch.no_grad():
        fresh.contexts.normal_(std=0.03)
        fresh.values.weight.normal_(std=0.7)
        fresh.biases.normal_(std=0.2)
    data = netfile.dumps(fresh)
    cases = [outputs(netfile.loads(data), game, size, moves.split()) for game, size, moves in CASES]
    stem = Path(sys.argv[1])
    netfile.write_whole(stem.with_suffix(".net"), data)
    netfile.write_whole(stem.with_suffix(".json"), (json.dumps(cases) + "\n").encode())


if __name__ == "__main__":
    main()
