"""Writes a random network and the trainer's outputs for it, which internal/nn's tests must match.

Usage: python train/reference.py internal/nn/testdata/v3
"""

import contextlib
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch

import farm
import fused
import method
import netfile
from model import Net

BOARDS = {"hex 5": 1, "hex 11": 1, "hex 7x5": 2, "rectangle 6x7": 2}


@torch.no_grad()
def cases(net: Net, games: farm.Farm) -> Iterator[dict[str, object]]:
    slate = games.slate
    games.use(net)
    games.start()
    for _ in range(7):
        found = games.positions(0)
        planes, white_to_play = found.planes[0].clone(), found.white_to_play[0].clone()
        out = fused.run(net, planes, white_to_play, slate)
        cells, turns = method.draw(out, tries=1)
        games.play(0, torch.stack([cells[:, 0], turns.before, turns.after], 1))
    holds = slate.by_board(planes[:, :3].argmax(1))
    names = [board.split() for board, count in BOARDS.items() for _ in range(count)]
    for i, ((game, size), cells) in enumerate(zip(names, slate.cells.tolist(), strict=True)):
        yield {
            "game": game,
            "size": size,
            "white": bool(white_to_play[i]),
            "holds": "".join(".xo"[held] for held in holds[i, :cells]),
            "winrate": round(float((netfile.BOLDNESS * out.winrate[i]).sigmoid()), 4),
            "logits": [round(logit, 3) for logit in out.policy[i, :cells].tolist()],
            "advantages": [round(netfile.BOLDNESS * gain, 3) for gain in out.advantages[i, :cells].tolist()],
        }


def main() -> None:
    torch.manual_seed(1)
    fresh = Net(channels=64, blocks=["bridges", "pooled"], hidden=8)
    with torch.no_grad():
        fresh.convs[-1] *= 3
        fresh.contexts.normal_(std=0.03)
        fresh.value.weight.normal_(std=0.7)
        fresh.biases.normal_(std=0.2)
        fresh.biases[-1, :2] = 0
    data, stem = netfile.dumps(fresh, for_search=False), Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        games = farm.Farm(farm.build(Path(scratch)), BOARDS, farm.Settings(tries=1, remembered=1))
        with contextlib.closing(games):
            found = list(cases(netfile.loads(data), games))
    stem.with_suffix(".net").write_bytes(data)
    stem.with_suffix(".json").write_text(json.dumps(found) + "\n")


if __name__ == "__main__":
    main()
