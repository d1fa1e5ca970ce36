"""Reads the file that says how each generation is played and trained."""

import dataclasses
import tomllib
from pathlib import Path


@dataclasses.dataclass(frozen=True)
class Stage:
    """The settings of the generations up to `until`. Each [[stage]] inherits from the one before."""

    until: int = 0

    # Play; hexane selfplay --help explains these.
    boards: str = "11"
    games: int = 400
    playouts: int = 24
    quick: float = 0.0
    forks: float = 0.0

    # Training. The network may grow from one stage to the next.
    channels: int = 32
    blocks: int = 8
    steps: int = 300
    batch: int = 128
    rate: float = 0.003
    window: int = 20  # generations of games to learn from
    quick_samples: float = 0.0  # the share that comes from unsearched moves, and so teaches no policy
    horizon: float = 0.4  # how many moves ahead the win rate's target looks, as a share of the cells

    # A larger network, if it has channels. It starts as a grown copy of the small one.
    teacher_channels: int = 0
    teacher_blocks: int = 10
    teacher_share: float = 0.75  # of the small network's targets
    teacher_games_at_once: int = 0  # if not 0 the teacher plays the games, in batches

    # The match against the best network so far.
    gate_every: int = 10
    gate_boards: str = "11"
    gate_games: int = 100  # on each board
    gate_playouts: int = 32


def stage_of(path: Path, generation: int) -> Stage | None:
    """Returns None past the end. The whole file is checked each time, since it may be edited during a run."""
    with path.open("rb") as file:
        try:
            tables = tomllib.load(file).get("stage")
        except tomllib.TOMLDecodeError as error:
            raise ValueError(f"{path}: {error}") from error
    if not isinstance(tables, list):
        raise ValueError(f"{path} has no [[stage]]")
    stages = [Stage()]
    for number, table in enumerate(tables, 1):
        for name, value in table.items():
            if not hasattr(stages[0], name):
                raise ValueError(f"{path}: stage {number}: unknown setting {name}")
            wanted = type(getattr(stages[0], name))
            if type(value) is not wanted and (type(value), wanted) != (int, float):
                raise ValueError(f"{path}: stage {number}: {name} must be of type {wanted.__name__}")
        stage = dataclasses.replace(stages[-1], **table)
        if stage.until <= stages[-1].until:
            raise ValueError(f"{path}: stage {number} must have an until above {stages[-1].until}")
        if min(stage.steps, stage.window, stage.gate_every, stage.blocks) < 1:
            raise ValueError(f"{path}: stage {number}: steps, window, gate_every and blocks must be at least 1")
        if stage.channels < 32 or stage.channels % 32 or stage.teacher_channels % 32:
            raise ValueError(f"{path}: stage {number}: channels must be a multiple of 32")
        if stage.teacher_games_at_once and not stage.teacher_channels:
            raise ValueError(f"{path}: stage {number}: a teacher that plays needs teacher_channels")
        stages.append(stage)
    return next((stage for stage in stages[1:] if generation <= stage.until), None)
