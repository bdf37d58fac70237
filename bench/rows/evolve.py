"""The peers of evolve.R. They need evosax, EvoX and diffrax.

The genetic algorithm is one JAX program: tournaments of two, blend crossover and one elite.
"""

from functools import cache
from typing import Any

import numpy as np

from inputs import normal_matrix, uniforms
from peers import row

BOUND = 5.12


def search(xp: Any, key: Any, n: int) -> Any:
    from jax import lax, random

    def evaluate(population: Any) -> Any:
        return -(100 + xp.sum(population**2 - 10 * xp.cos(2 * xp.pi * population), axis=1))

    def uniform(key: Any, low: float, high: float) -> Any:
        return random.uniform(key, (n, 10), minval=low, maxval=high)

    def generation(state: Any, key: Any) -> Any:
        population, fitness = state
        keys = random.split(key, 4)
        rivals = random.randint(keys[0], (2, 2, n), 0, n)
        a, b = population[xp.where(fitness[rivals[0]] > fitness[rivals[1]], rivals[0], rivals[1])]
        children = xp.clip(a + uniform(keys[1], -0.5, 1.5) * (b - a), -BOUND, BOUND)
        mutates = uniform(keys[2], 0, 1) < 0.01
        children = xp.where(mutates, uniform(keys[3], -BOUND, BOUND), children)
        children = children.at[0].set(population[xp.argmax(fitness)])
        return (children, evaluate(children)), None

    keys = random.split(key, 100)
    first = uniform(keys[0], -BOUND, BOUND)
    (_, fitness), _ = lax.scan(generation, (first, evaluate(first)), keys[1:])
    return xp.max(fitness)


def searches(xp: Any, seed: Any, n: int, runs: int) -> Any:
    from jax import random, vmap

    keys = random.split(random.key(seed[0]), runs)
    return xp.max(vmap(lambda key: search(xp, key, n))(keys)) > -40


def inputs(n: int) -> dict[str, Any]:
    # An array, so that the compiler cannot run the search ahead of time.
    return {"seed": np.array([1]), "n": n}


@row("ga-large", inputs, engines=["jax"])
@row("ga", inputs, engines=["jax"])
def one_run(xp: Any, seed: Any, n: int) -> Any:
    return searches(xp, seed, n, 1)


@row("ga-runs", inputs, engines=["jax"])
def many_runs(xp: Any, seed: Any, n: int) -> Any:
    return searches(xp, seed, n, 200)


def ellipsoid_inputs(n: int) -> dict[str, Any]:
    return inputs(max(n, 200)) | {"rotation": np.linalg.qr(normal_matrix(50, 50, 1))[0]}


@row("cmaes", ellipsoid_inputs, engines=["jax"])
def cmaes(xp: Any, seed: Any, n: int, rotation: Any) -> Any:
    from evosax.algorithms import CMA_ES
    from jax import ensure_compile_time_eval, lax, random, tree

    with ensure_compile_time_eval():
        strategy = CMA_ES(n, xp.zeros(50))
        params = strategy.default_params
    weights = 1e6 ** (xp.arange(50) / 49)

    def generation(state: Any, key: Any) -> Any:
        first, second = random.split(key)
        population, state = strategy.ask(first, state, params)
        cost = (population @ rotation.T) ** 2 @ weights
        return strategy.tell(second, population, cost, state, params)[0], None

    keys = random.split(random.key(seed[0]), 301)
    state = tree.map(xp.asarray, strategy.init(keys[0], xp.full(50, 3.0), params))
    state = lax.scan(generation, generation(state, keys[1])[0], keys[2:])[0]
    return state.best_fitness < (1e3 if n < 1000 else 1e-2)


@cache
def compiled_nsga2(xp: Any, n: int) -> Any:
    from evox.algorithms import NSGA2
    from evox.problems.numerical import DTLZ2
    from evox.workflows import StdWorkflow

    xp.set_default_device("cuda" if xp.cuda.is_available() else "cpu")
    xp.set_default_dtype(xp.float64)
    flow = StdWorkflow(NSGA2(n, 3, xp.zeros(12), xp.ones(12)), DTLZ2(12, 3))
    return flow, xp.compile(flow.step)


@row("nsga2", lambda n: {"n": n}, engines=["torch"])
def nsga2(xp: Any, n: int) -> Any:
    flow, step = compiled_nsga2(xp, n)
    flow.algorithm.pop = xp.rand(n, 12)
    flow.init_step()
    for _ in range(99):
        step()
    return (flow.algorithm.fit.norm(dim=1) - 1).mean() < (0.05 if n < 5000 else 0.003)


def rates(n: int) -> dict[str, Any]:
    return {"P": np.stack([0.2 + 0.8 * uniforms(n, 1), 0.05 + 0.15 * uniforms(n, 2)], axis=1)}


@row("ode", rates, engines=["jax"])
def ode(xp: Any, P: Any) -> Any:
    import diffrax
    from jax import vmap

    def sir(t: Any, y: Any, p: Any) -> Any:
        return xp.array([-p[0] * y[0] * y[1], p[0] * y[0] * y[1] - p[1] * y[1], p[1] * y[1]])

    def peak(p: Any) -> Any:
        solution = diffrax.diffeqsolve(
            diffrax.ODETerm(sir), diffrax.Dopri5(), 0.0, 100.0, None, xp.array([0.999, 0.001, 0.0]),
            args=p, saveat=diffrax.SaveAt(ts=xp.arange(101.0)),
            stepsize_controller=diffrax.PIDController(1e-6, 1e-6),
        )
        return solution.ys[:, 1].max()

    return vmap(peak)(P)
