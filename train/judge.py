"""Runs the network that plays the games, unless the farm has done so."""

import torch
from torch import Tensor

import fused
from farm import Farm, Positions
from model import Net, Outputs
from slate import DEVICE, ON_GPU


class Judge:
    def __init__(self, net: Net, farm: Farm, like: Positions) -> None:
        self.net, self.farm = net, farm
        self.positions = Positions(*(torch.zeros(part.shape, dtype=part.dtype, device=DEVICE) for part in like))
        self._staged = [torch.empty(part.shape, dtype=part.dtype, pin_memory=ON_GPU) for part in like]

    def fetch(self, group: int) -> None:
        """Copies a group's positions to one place, which a recorded step can read."""
        for source, staged, now in zip(self.farm.positions(group), self._staged, self.positions, strict=True):
            now.copy_(staged.copy_(source), non_blocking=True)

    def outputs(self) -> Outputs:
        """For a group that plays."""
        found, slate = self.positions, self.farm.slate
        if not self.farm.judges:
            return self._run(0)
        policy, advantages = (slate.by_board(values) for values in found.maps.unbind(1))
        return Outputs(policy, advantages, found.winrates[0].logit(1e-6), slate.by_board(found.planes[0, :, 0]) > 0)

    def after_tries(self) -> Tensor:
        """For a revisit: the win rates after the moves that were tried, by try and game."""
        if self.farm.judges:
            return self.positions.winrates[1:]
        return torch.stack([self._run(i).winrate for i in range(1, self.farm.tries)]).sigmoid()

    def _run(self, attempt: int) -> Outputs:
        found = self.positions
        return fused.run(self.net, found.planes[attempt], found.white_to_play[attempt], self.farm.slate)
