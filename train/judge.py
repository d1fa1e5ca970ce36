"""Runs the network that plays the games, unless the farm has done so."""

import torch
from torch import Tensor

import fused
from farm import Farm, Positions
from model import PLANES, Net, Outputs
from slate import DEVICE, ON_GPU


class Judge:
    def __init__(self, net: Net, farm: Farm) -> None:
        self.net, self.farm = net, farm
        planes = torch.zeros(farm.tries, farm.slate.rows, PLANES, dtype=torch.uint8, device=DEVICE)
        priors = torch.zeros(1, farm.slate.rows, device=DEVICE)
        unused, by_game = torch.empty(0), torch.zeros(2, farm.tries, farm.slate.boards, device=DEVICE)
        self.positions = self._copied = Positions(planes, unused, priors, by_game[0], by_game[1], unused)
        self._staged = [torch.empty(now.shape, dtype=now.dtype, pin_memory=ON_GPU) for now in self._copied]

    def fetch(self, tries: int) -> None:
        """Positions that are yet to be judged are copied to one place, which a recorded step can read."""
        self.positions = self.farm.positions()
        if not self.farm.judged:
            for source, staged, now in zip(self.positions, self._staged, self._copied, strict=True):
                if len(now):
                    now[:tries].copy_(staged[:tries].copy_(source[:tries]), non_blocking=True)
            self.positions = self._copied

    def run(self, tries: int) -> tuple[Outputs, Tensor]:
        """Gives all the outputs for the first try, and the win rates for each."""
        found, slate = self.positions, self.farm.slate
        if self.farm.judged:
            policy, advantages = (slate.by_board(values) for values in found.maps[0].unbind(1))
            legal = slate.by_board(found.planes[0, :, 0]) > 0
            return Outputs(policy, advantages, found.winrates[0].logit(1e-6), legal), found.winrates[:tries]
        outs = [fused.run(self.net, found.planes[i], found.white_to_play[i], slate) for i in range(tries)]
        return outs[0], torch.stack([out.winrate for out in outs]).sigmoid()
