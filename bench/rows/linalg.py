"""The peers of linalg.R."""

from typing import Any

import numpy as np
from inputs import normal_matrix, normals, uniforms
from peers import EAGER, row

# Compiling adds nothing to one call of a library.
LIBRARIES = EAGER + ("jax",)


def square(n: int) -> dict[str, Any]:
    return {"a": normal_matrix(n, n)}


def symmetric(n: int) -> dict[str, Any]:
    a = normal_matrix(n, n)
    return {"a": (a + a.T) / 2}


def regression(n: int) -> dict[str, Any]:
    n = max(n, 1000)
    return {"x": normal_matrix(n, 100), "y": (uniforms(n, 2) < 0.5).astype(np.float64)}


@row("crossprod", square, engines=LIBRARIES)
def crossprod(xp: Any, a: Any) -> Any:
    return a.T @ a


@row("irls", regression)
def irls(xp: Any, x: Any, y: Any) -> Any:
    beta = xp.zeros_like(x[0])
    for _ in range(6):
        p = 1 / (1 + xp.exp(-(x @ beta)))
        beta = beta + xp.linalg.solve(x.T @ ((p * (1 - p))[:, None] * x), x.T @ (y - p))
    return beta


@row("chol", lambda n: {"a": symmetric(n)["a"] + n * np.eye(n)}, LIBRARIES, answer=np.transpose)
def cholesky(xp: Any, a: Any) -> Any:
    return xp.linalg.cholesky(a)


@row("solve", lambda n: {**square(n), "b": normals(n, 2)}, engines=LIBRARIES)
def solve(xp: Any, a: Any, b: Any) -> Any:
    return xp.linalg.solve(a, b)


@row("qr", square, engines=LIBRARIES, answer=np.abs)
def qr(xp: Any, a: Any) -> Any:
    return xp.linalg.qr(a)[0]


@row("eigen", symmetric, engines=LIBRARIES, answer=lambda result: result[0][::-1])
def eigen(xp: Any, a: Any) -> Any:
    return tuple(xp.linalg.eigh(a))


@row("svd", square, engines=LIBRARIES, answer=lambda result: result[1])
def svd(xp: Any, a: Any) -> Any:
    return tuple(xp.linalg.svd(a))
