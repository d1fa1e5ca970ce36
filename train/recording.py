"""Saves a GPU the launches of a step that is always the same."""

from collections.abc import Callable

import torch

from slate import ON_GPU


def replayable(step: Callable[[], None]) -> Callable[[], None]:
    """On a GPU, records a step's thousand small launches once it is warm, and from then on replays them."""
    if not ON_GPU:
        return step
    graph, calls = torch.cuda.CUDAGraph(), 0

    def run() -> None:
        nonlocal calls
        calls += 1
        if calls < 3:
            return step()
        if calls == 3:
            with torch.cuda.graph(graph, stream=torch.cuda.current_stream()):
                step()
        graph.replay()

    return run
