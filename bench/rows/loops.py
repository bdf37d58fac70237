"""The peers of loops.R."""

from typing import Any, Callable

import numpy as np

from inputs import normal_matrix, normals
from peers import row

Inputs = Callable[[int], dict[str, Any]]


def with_seed(data: Callable[[], dict[str, Any]]) -> Inputs:
    # The seed is an array, so that the compiler cannot draw ahead of time.
    return lambda n: {"seed": np.array([1]), "count": n} | data()


def replicate(seed: Any, count: int, one: Callable[[Any], Any]) -> Any:
    from jax import random, vmap

    return vmap(one)(random.split(random.key(seed[0]), count))


def resample(key: Any, n: int) -> Any:
    from jax import random

    return random.randint(key, (n,), 0, n, dtype=np.int32)


def pairs() -> dict[str, Any]:
    return {"x": normals(10**5), "y": normals(10**5) + normals(10**5, 2)}


@row("boot-cor", with_seed(pairs), engines=["jax"], answer=np.mean)
def boot_cor(xp: Any, seed: Any, count: int, x: Any, y: Any) -> Any:
    def one(key: Any) -> Any:
        i = resample(key, len(x))
        return xp.corrcoef(x[i], y[i])[0, 1]

    return replicate(seed, count, one)


@row("boot-median", with_seed(lambda: {"z": 1 + normals(10**4)}), engines=["jax"], answer=np.mean)
def boot_median(xp: Any, seed: Any, count: int, z: Any) -> Any:
    return replicate(seed, count, lambda key: xp.median(z[resample(key, len(z))]))


def regression() -> dict[str, Any]:
    design = normal_matrix(1000, 10)
    return {"design": design, "y": design.sum(1) + normals(1000, 8)}


@row("boot-ols", with_seed(regression), engines=["jax"], answer=np.mean)
def boot_ols(xp: Any, seed: Any, count: int, design: Any, y: Any) -> Any:
    def one(key: Any) -> Any:
        i = resample(key, len(y))
        rows = design[i]
        return xp.linalg.solve(rows.T @ rows, rows.T @ y[i])

    return replicate(seed, count, one)


@row("permutation", with_seed(lambda: {"z": normals(10**4)}), engines=["jax"], answer=np.std)
def permutation(xp: Any, seed: Any, count: int, z: Any) -> Any:
    from jax import random

    def one(key: Any) -> Any:
        shuffled = random.permutation(key, z)
        return shuffled[:5000].mean() - shuffled[5000:].mean()

    return replicate(seed, count, one)


@row("power", with_seed(dict), engines=["jax"], answer=lambda p: np.mean(p < 0.05))
def power(xp: Any, seed: Any, count: int) -> Any:
    from jax import random
    from jax.scipy.special import betainc

    def welch(key: Any) -> Any:
        a, b = random.normal(key, (2, 30))
        b = b + 0.5
        va, vb = a.var(ddof=1) / 30, b.var(ddof=1) / 30
        squared = (a.mean() - b.mean()) ** 2 / (va + vb)
        df = (va + vb) ** 2 / ((va**2 + vb**2) / 29)
        return betainc(df / 2, 0.5, df / (df + squared))

    return replicate(seed, count, welch)


def waves() -> dict[str, Any]:
    return {"data": np.sin(np.arange(1, 101))}


@row("chains", with_seed(waves), engines=["jax"], answer=lambda means: means.mean(0))
def chains(xp: Any, seed: Any, count: int, data: Any) -> Any:
    from jax import lax, random

    def log_density(m: Any) -> Any:
        return -0.5 * xp.sum((data - m[0]) ** 2) * xp.exp(-2 * m[1]) - len(data) * m[1]

    def step(state: Any, key: Any) -> Any:
        m, current, total = state
        move, test = random.split(key)
        proposal = m + 0.1 * random.normal(move, (2,))
        proposed = log_density(proposal)
        accepts = xp.log(random.uniform(test)) < proposed - current
        m = xp.where(accepts, proposal, m)
        return (m, xp.where(accepts, proposed, current), total + m), None

    def chain(key: Any) -> Any:
        start = xp.zeros(2)
        state, _ = lax.scan(step, (start, log_density(start), start), random.split(key, 10**4))
        return state[2] / 10**4

    return replicate(seed, count, chain)


def systems(n: int) -> dict[str, Any]:
    cells = normal_matrix(n, 72)
    a = cells[:, :64].reshape(n, 8, 8).transpose(0, 2, 1) + 9 * np.eye(8)
    return {"a": np.ascontiguousarray(a), "b": np.ascontiguousarray(cells[:, 64:])}


@row("batched-solve", systems, engines=["torch"], answer=np.transpose)
def batched_solve(xp: Any, a: Any, b: Any) -> Any:
    return xp.linalg.solve(a, b)
