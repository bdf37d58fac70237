"""The genetic algorithm as one JAX program: tournaments of two, blend crossover and one elite."""

from typing import Any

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
    import numpy

    # An array, so that the compiler cannot run the search ahead of time.
    return {"seed": numpy.array([1]), "n": n}


@row("ga-large", inputs, engines=["jax"])
@row("ga", inputs, engines=["jax"])
def one_run(xp: Any, seed: Any, n: int) -> Any:
    return searches(xp, seed, n, 1)


@row("ga-runs", inputs, engines=["jax"])
def many_runs(xp: Any, seed: Any, n: int) -> Any:
    return searches(xp, seed, n, 200)
