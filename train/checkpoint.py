"""All that a run needs to go on: its weights in half precision, and its place in the schedule."""

import io
import zipfile
from pathlib import Path

import torch

import netfile
from model import Net

VERSION = 2


def dumps(net: Net, positions: int) -> bytes:
    weights = {name: values.half().cpu() for name, values in net.state_dict().items()}
    torch.save(
        {"version": VERSION, "sizes": net.sizes, "positions": positions, "weights": weights}, out := io.BytesIO()
    )
    return out.getvalue()


def load(path: Path) -> tuple[Net, int]:
    """Gives the network and the positions that it has learnt. An engine's network file counts as having learnt none."""
    data = path.read_bytes()
    if data.startswith(netfile.MAGIC):
        return netfile.loads(data), 0
    if not zipfile.is_zipfile(path):
        raise ValueError(f"{path} is neither a checkpoint nor a network, or is cut short")
    saved = torch.load(path, weights_only=True)
    if not isinstance(saved, dict) or saved.get("version") != VERSION:
        raise ValueError(f"{path} is not a checkpoint of version {VERSION}")
    net = Net(*saved["sizes"])
    net.load_state_dict(saved["weights"])
    return net, saved["positions"]
