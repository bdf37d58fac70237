"""Large inputs that are cheap to make, and equal bit for bit to those of inputs.R."""

import functools
import os
from pathlib import Path

import numpy as np

BLOCK_LENGTHS = (1000003, 999983)
BLOCK_SHIFTS = (1009, 2003)
BLOCK_ROOM = 2**20


def stream(kind: str, n: int, seed: int) -> np.ndarray:
    draws = np.fromfile(Path(os.environ["BENCH_FOLDER"], f"{kind}.bin"))
    values = np.zeros(n)
    for i, (length, shift) in enumerate(zip(BLOCK_LENGTHS, BLOCK_SHIFTS)):
        block = draws[i * BLOCK_ROOM + seed * shift:][:length]
        for start in range(0, n, length):
            values[start:start + length] += block[:n - start]
    return values


@functools.lru_cache(maxsize=4)
def normals(n: int, seed: int = 1) -> np.ndarray:
    return stream("normal", n, seed)


@functools.lru_cache(maxsize=4)
def uniforms(n: int, seed: int = 1) -> np.ndarray:
    values = stream("uniform", n, seed)
    return values - np.floor(values)


@functools.lru_cache(maxsize=2)
def normal_matrix(nrow: int, ncol: int, seed: int = 1) -> np.ndarray:
    """The same matrix as in R, stored by rows as the peers prefer."""
    return np.ascontiguousarray(normals(nrow * ncol, seed).reshape(ncol, nrow).T)
