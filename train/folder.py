"""The folder of a run, and the archive that carries it to another machine."""

import io
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from netfile import write_whole

PROJECT = Path(__file__).resolve().parent.parent
PROGRAMS = ["./cmd/hexane", "./train/batches", "./train/calibration", "./train/farm"]
MOST_PACKED = 60 << 20


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.checkpoint = self.path / "checkpoint.pt"
        self.best = self.path / "best.net"
        self.log = self.path / "log.jsonl"
        for name in ("bin", "games", "nets"):
            (self.path / name).mkdir(parents=True, exist_ok=True)

    def program(self, name: str) -> str:
        return str(self.path / "bin" / name)

    def net(self, generation: int) -> Path:
        return self.path / "nets" / f"{max(generation, 0):05}.net"

    def games(self, generation: int) -> Path:
        return self.path / "games" / f"{generation:05}.games"

    def all_games(self, first: int, last: int) -> list[Path]:
        """Includes files from other machines, if their names start with a generation."""
        stems = [self.games(generation).stem for generation in range(max(first, 0), last + 1)]
        return [path for stem in stems for path in sorted((self.path / "games").glob(f"{stem}*.games"))]

    def build(self) -> None:
        """A machine without Go uses the programs that came with the folder."""
        if shutil.which("go") or not Path(self.program("hexane")).exists():
            command = ["go", "build", "-ldflags=-s", "-o", self.program("") + os.sep, *PROGRAMS]
            subprocess.run(command, cwd=PROJECT, env=os.environ | {"CGO_ENABLED": "0"}, check=True)

    def pack(self, archive: Path, generation: int, most: int = MOST_PACKED) -> None:
        """Stores what a resume needs, and then as many of the newest games as fit."""
        needed = [self.checkpoint, self.best, self.log, self.net(generation - 1), self.net(generation)]
        needed += (self.path / "bin").iterdir()
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            for path in sorted(filter(Path.exists, set(needed))):
                packed.write(path, path.relative_to(self.path))
            for path in reversed(self.all_games(0, generation + 1)):
                room_for_names = 256 * (len(packed.namelist()) + 2)
                if data.tell() + path.stat().st_size + room_for_names > most:
                    break
                packed.write(path, path.relative_to(self.path))
        if data.tell() > most:
            raise ValueError(f"the networks alone take over {most >> 20} MiB, so {archive} was not written")
        write_whole(archive, data.getvalue())

    def unpack(self, archive: Path) -> None:
        with zipfile.ZipFile(archive) as packed:
            # The checkpoint comes last, since it marks a folder as ready.
            packed.extractall(self.path, sorted(packed.namelist(), key=lambda name: name == self.checkpoint.name))
        for program in (self.path / "bin").iterdir():
            program.chmod(0o755)
