"""The peers of multivariate.R."""

import math
from typing import Any

import numpy as np

from inputs import normal_matrix, normals
from peers import EAGER, row


@row("cor", lambda n: {"x": normal_matrix(n, 100)})
def correlation(xp: Any, x: Any) -> Any:
    return xp.corrcoef(x.T)


def points(n: int) -> dict[str, Any]:
    return {"x": normal_matrix(n, 32)}


def below_diagonal(full: Any) -> Any:
    return np.concatenate([distances[i + 1:] for i, distances in enumerate(full)])


# The peers are at their fastest with a matrix product, which loses the digits of close points.
@row("dist", points, engines=("torch",), answer=below_diagonal)
def torch_distances(xp: Any, x: Any) -> Any:
    return xp.cdist(x, x)


@row("dist", points, engines=("cupy", "torch.compile", "jax"), answer=below_diagonal)
def product_distances(xp: Any, x: Any) -> Any:
    squares = (x * x).sum(1)
    return xp.sqrt(xp.abs(squares[:, None] + squares[None, :] - 2 * (x @ x.T)))


def complex_signal(n: int) -> dict[str, Any]:
    n = 2 ** round(math.log2(n))
    return {"z": normals(n) + 1j * normals(n, 2)}


@row("fft", complex_signal, engines=EAGER + ("jax",))
def transform(xp: Any, z: Any) -> Any:
    return xp.fft.fft(z)
