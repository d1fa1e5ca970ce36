"""Compiles and launches a CUDA source file. Without a GPU it is compiled as C++, for tests."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import torch
from torch import Tensor

from slate import ON_GPU


class CudaSource:
    def __init__(self, source: Path, **constants: int) -> None:
        compiler = ["nvcc", "-arch=native", "-Xcompiler=-fPIC"] if ON_GPU else ["c++", "-x", "c++", "-fPIC"]
        flags = ["-std=c++17", "-O3", "-shared", *(f"-D{name}={value}" for name, value in constants.items())]
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([*compiler, *flags, str(source), "-o", f"{folder}/built.so"], check=True)
            self._name, self._library = source.name, ctypes.CDLL(f"{folder}/built.so")

    def launch(self, blocks: int, *arrays: Tensor | None) -> None:
        """The arrays are the fields of the source's Batch."""
        batch = (ctypes.c_void_p * len(arrays))(*(None if a is None else a.data_ptr() for a in arrays))
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream if ON_GPU else None)
        if error := self._library.launch(batch, blocks, stream):
            raise RuntimeError(f"CUDA error {error} in {self._name}")
