"""The peers of core.R. They have no dnorm, so the formula is written out."""

import math
from typing import Any

from inputs import normal_matrix, normals
from peers import EAGER, row

ROOT_TWO_PI = math.sqrt(2 * math.pi)


def one_vector(n: int) -> dict[str, Any]:
    return {"x": normals(n)}


@row("dnorm-host", one_vector, host=True)
@row("dnorm-host-large", one_vector, host=True)
def standard_density(xp: Any, x: Any) -> Any:
    return xp.exp(-0.5 * x * x) / ROOT_TWO_PI


@row("dnorm", one_vector)
def density(xp: Any, x: Any) -> Any:
    z = (x - 0.1) / 1.2
    return xp.exp(-0.5 * z * z) / (1.2 * ROOT_TWO_PI)


@row("loglik", one_vector)
def log_likelihood(xp: Any, x: Any) -> Any:
    z = (x - 0.1) / 1.2
    return (-0.5 * z * z - math.log(1.2 * ROOT_TWO_PI)).sum()


# The row measures the cost of issuing an operation, which compiling the whole loop would remove.
@row("small-ops", one_vector, engines=EAGER)
def small_operations(xp: Any, x: Any) -> Any:
    for _ in range(1000):
        x = x * 0.5 + 1
    return x


@row("gemm", lambda n: {"a": normal_matrix(n, n)}, engines=EAGER + ("jax",))
def product(xp: Any, a: Any) -> Any:
    return a @ a
