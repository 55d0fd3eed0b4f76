"""Compiling the kernels, and calling them with tensors."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import torch
from torch import Tensor

from tables import Tables

SOURCES = Path(__file__).parent / "kernels"
COMPILERS = {
    "cuda": "nvcc -std=c++17 -O3 -arch=native --use_fast_math -shared -Xcompiler -fPIC",
    "cpu": "g++ -x c++ -std=c++17 -O2 -march=native -fno-strict-aliasing -shared -fPIC",
}


class Kernels:
    """Those of one source, compiled for the tables' device and the engine's search parameters."""

    def __init__(self, source: str, tables: Tables) -> None:
        self.device = tables.device
        constants = [
            f"constexpr int {key.upper()} = {it};\n" for key, it in tables.parameters.items()
        ]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "parameters.h").write_text("".join(constants))
            library = f"{folder}/kernels.so"
            compiler = COMPILERS[self.device.type].split()
            subprocess.run([*compiler, "-I", folder, SOURCES / source, "-o", library], check=True)
            self.library = ctypes.CDLL(library)

    def launch(self, name: str, job: list[Tensor | int], warps: int) -> None:
        """Queues a kernel. Its `job` is a struct of pointers and 64-bit numbers."""
        assert all(field.is_contiguous() for field in job if isinstance(field, Tensor))
        words = [field.data_ptr() if isinstance(field, Tensor) else field for field in job]
        stream = torch.cuda.current_stream().cuda_stream if self.device.type == "cuda" else 0
        struct = (ctypes.c_uint64 * len(words))(*words)
        if error := self.library[f"launch_{name}"](struct, warps, ctypes.c_void_p(stream)):
            raise RuntimeError(f"{name} failed with CUDA's error {error}")
