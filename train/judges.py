"""The two ways of running the network that plays the games."""

from collections.abc import Sequence

import torch
from torch import Tensor

import fused
import netfile
from farm import Farm, Positions
from model import PLANES, Net, Outputs
from slate import DEVICE, ON_GPU


class ByFarm:
    """On a CPU the engine's own kernels, which work in bytes, are much the faster."""

    def __init__(self, net: Net, farm: Farm) -> None:
        self.net, self.farm = net, farm
        self.refresh(())

    def refresh(self, covariances: Sequence[Tensor]) -> None:
        """Catches up with the network's weights."""
        self.farm.use(netfile.dumps(self.net, covariances))

    def fetch(self, _tries: int) -> None:
        self.positions = self.farm.positions()

    def run(self, tries: int) -> tuple[Outputs, Tensor]:
        """Gives all the outputs for the first try, and the win rates for each."""
        found, slate = self.positions, self.farm.slate
        policy, advantages = (slate.by_board(values) for values in found.maps[0].unbind(1))
        legal = slate.by_board(found.planes[0, :, 0]) > 0
        return Outputs(policy, advantages, found.winrates[0].logit(1e-6), legal), found.winrates[:tries]


class ByTrainer:
    """For a GPU. The positions are copied to one place, which a recorded step can read."""

    def __init__(self, net: Net, farm: Farm) -> None:
        self.net, self.farm = net, farm
        planes = torch.zeros(farm.tries, farm.slate.rows, PLANES, dtype=torch.uint8, device=DEVICE)
        unused, by_game = torch.empty(0), torch.zeros(2, farm.tries, farm.slate.boards, device=DEVICE)
        self.positions = Positions(planes, unused, by_game[0], by_game[1], unused)
        self.staged = [torch.empty(now.shape, dtype=now.dtype, pin_memory=ON_GPU) for now in self.positions]

    def refresh(self, _covariances: Sequence[Tensor]) -> None:
        """It reads the weights themselves."""

    def fetch(self, tries: int) -> None:
        for source, staged, now in zip(self.farm.positions(), self.staged, self.positions, strict=True):
            if len(now):
                now[:tries].copy_(staged[:tries].copy_(source[:tries]), non_blocking=True)

    def run(self, tries: int) -> tuple[Outputs, Tensor]:
        found = self.positions
        outs = [fused.run(self.net, found.planes[i], found.white_to_play[i], self.farm.slate) for i in range(tries)]
        return outs[0], torch.stack([out.winrate for out in outs]).sigmoid()
