"""Fits a network to batches of self-play positions."""

import copy
import io
import struct
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

import hexconv
from model import Net

BATCH = 128
MOMENTUM = 0.9
WEIGHT_DECAY = 0.02


@dataclass
class Batch:
    planes: Tensor
    winrates: Tensor
    targets: Tensor


def read_batches(tool: Path, games: list[Path], count: int, seed: int, size: int = BATCH) -> Iterator[Batch]:
    """Runs train/batches, which describes the stream."""
    command = [str(tool), f"--count={count}", f"--size={size}", f"--seed={seed}", *map(str, games)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:

        def take(n: int) -> bytearray:
            assert process.stdout is not None
            data = bytearray(process.stdout.read(n))
            if len(data) < n:
                raise RuntimeError("the batches ended early")
            return data

        for _ in range(count):
            n, rows, columns, planes = struct.unpack("<4i", take(16))
            places = rows * columns
            yield Batch(
                torch.frombuffer(take(n * places * planes), dtype=torch.uint8).view(n, rows, columns, planes),
                torch.frombuffer(take(4 * n), dtype=torch.float32),
                torch.frombuffer(take(16 * n * places), dtype=torch.float32).view(n, places, 4),
            )


def losses(net: Net, batch: Batch, device: torch.device, half: bool, native: bool) -> Tensor:
    """Policy, value, reply and future-stone losses."""
    planes, targets = batch.planes.to(device), batch.targets.to(device).transpose(1, 2)
    with torch.autocast(device.type, dtype=torch.bfloat16, enabled=half):
        head, value = net(planes, native)
    maps = head[:, :, :4].float().transpose(1, 2)
    empty = (planes[..., 0] > 0).flatten(1).unsqueeze(1)
    policies = -(targets[:, :2] * F.log_softmax(maps[:, :2].masked_fill(~empty, -1e4), 2)).sum(2).mean(0)
    future = F.binary_cross_entropy_with_logits(maps[:, 2:], targets[:, 2:], reduction="none")
    winrate = F.binary_cross_entropy_with_logits(value, batch.winrates.to(device))
    return torch.stack([policies[0], winrate, policies[1], (future * empty).mean()])


def orthogonalise(x: Tensor) -> Tensor:
    """Brings the singular values of wide matrices near 1, by the Newton-Schulz steps of Muon."""
    x = x / (x.norm(dim=(-2, -1), keepdim=True) + 1e-9)
    for _ in range(5):
        gram = x @ x.mT
        x = 3.4445 * x + (-4.7750 * gram + 2.0315 * gram @ gram) @ x
    return x


class Trainer:
    """Muon for the convolutions and Adam for the rest, with a running mean of the weights."""

    def __init__(self, net: Net) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.half = self.device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
        # The native convolution uses one core, and PyTorch is as fast where it has bfloat16.
        self.native = not self.half and torch.get_num_threads() <= 2 and hexconv.library() is not None
        self.net = net.to(self.device)
        self.average = copy.deepcopy(self.net)
        self.kernels = [conv.weight for conv in self.net.convs]
        self.velocities = [torch.zeros_like(kernel) for kernel in self.kernels]
        others = [p for p in self.net.parameters() if p.dim() < 3]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.02, fused=True)
        self.weights = torch.tensor([1.0, 4.0, 0.15, 2.0], device=self.device)

    def fit(self, batches: Iterator[Batch], rate: float, span: int = 100) -> list[float]:
        """Takes one step for each batch, and returns the mean losses. The average covers about span steps."""
        self.adam.param_groups[0]["lr"] = rate / 6
        seen = []
        for batch in batches:
            parts = losses(self.net, batch, self.device, self.half, self.native)
            self.net.zero_grad()
            torch.autograd.backward(parts @ self.weights)
            self._step(rate, span)
            seen.append(parts.detach())
        return [round(float(mean), 4) for mean in torch.stack(seen).mean(0)]

    @torch.no_grad()
    def _step(self, rate: float, span: int) -> None:
        self.adam.step()
        for kernel, velocity in zip(self.kernels, self.velocities, strict=True):
            assert kernel.grad is not None
            velocity.lerp_(kernel.grad, 1 - MOMENTUM)
            update = orthogonalise(kernel.grad.lerp(velocity, MOMENTUM).flatten(1))
            kernel.mul_(1 - rate * WEIGHT_DECAY).sub_(update.view_as(kernel), alpha=rate)
        for mean, now in zip(self.average.parameters(), self.net.parameters(), strict=True):
            mean.lerp_(now, 1 / span)

    def dumps(self, generation: int) -> bytes:
        out = io.BytesIO()
        parts = [self.net.state_dict(), self.average.state_dict(), self.adam.state_dict(), self.velocities]
        torch.save([self.net.sizes, generation, *parts], out)
        return out.getvalue()

    @classmethod
    def load(cls, path: Path) -> tuple["Trainer", int]:
        """Returns the trainer in a checkpoint, and the generation that it has finished."""
        sizes, generation, net, average, adam, velocities = torch.load(path, map_location="cpu")
        trainer = cls(Net(*sizes))
        trainer.net.load_state_dict(net)
        trainer.average.load_state_dict(average)
        trainer.adam.load_state_dict(adam)
        trainer.velocities = [velocity.to(trainer.device) for velocity in velocities]
        return trainer, generation
