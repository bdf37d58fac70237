#!/usr/bin/env python3
"""Writes reference values of the distributions as CSV, computed with mpmath to 60 digits.

    tools/distribution-reference.py 60 > tests/testthat/reference/distributions.csv

The argument is the number of random cases a family. Inputs are written in hexadecimal, so that
every reader gets the same bits. `condition` is the sum over the real-valued inputs of
|d log(density) / d log(input)|, and `tail_condition` the same for the smaller tail.
"""

import math
import random
import sys
from collections.abc import Callable
from typing import Any

import mpmath as mp

mp.mp.dps = 60
Real = Any
# The density, the lower tail and the upper tail.
Values = tuple[Real, Real, Real]


def fraction(level: Callable[[int], tuple[Real, Real]]) -> Real:
    """a1 / (b1 + a2 / (b2 + ...)), where level(n) gives an and bn."""
    top, bottom, last_top, last_bottom = mp.mpf(0), mp.mpf(1), mp.mpf(1), mp.mpf(0)
    for n in range(1, 10**7):
        a, b = level(n)
        top, last_top = b * top + a * last_top, top
        bottom, last_bottom = b * bottom + a * last_bottom, bottom
        if n % 16 == 0 and abs(top * last_bottom - last_top * bottom) <= abs(
            top * last_bottom
        ) * mp.mpf(10) ** -50:
            return top / bottom
    raise ArithmeticError("no convergence")


def gamma(x: Real, a: Real, rate: Real = 1) -> Values:
    """DLMF 8.7.1 and 8.9.2; mpmath's own gammainc gives up at large shapes."""
    z = x * rate
    kernel = mp.exp(a * mp.log(z) - z - mp.loggamma(a))
    if z < a + 20:
        lower = kernel / a * mp.hyp1f1(1, a + 1, z, maxterms=10**7)
        return kernel / x, lower, 1 - lower
    upper = kernel * fraction(lambda n: ((n - 1) * (a - n + 1) + (n == 1), z - a + 2 * n - 1))
    return kernel / x, 1 - upper, upper


def beta_of(x: Real, y: Real, a: Real, b: Real) -> Values:
    """DLMF 8.17.22. The first value is x^a y^b / beta(a, b)."""
    if x * (b + 1) > y * (a + 1):
        kernel, upper, lower = beta_of(y, x, b, a)
        return kernel, lower, upper

    def level(n: int) -> tuple[Real, Real]:
        m = (n - 1) // 2
        if n == 1:
            return 1, 1
        if n % 2 == 1:
            return m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)), 1
        return -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)), 1

    kernel = x**a * y**b / mp.beta(a, b)
    lower = kernel / a * fraction(level)
    return kernel, lower, 1 - lower


def norm(x: Real, mean: Real, sd: Real) -> Values:
    return mp.npdf(x, mean, sd), mp.ncdf((x - mean) / sd), mp.ncdf((mean - x) / sd)


def lnorm(x: Real, meanlog: Real, sdlog: Real) -> Values:
    density, lower, upper = norm(mp.log(x), meanlog, sdlog)
    return density / x, lower, upper


def unif(x: Real, low: Real, high: Real) -> Values:
    return 1 / (high - low), (x - low) / (high - low), (high - x) / (high - low)


def weibull(x: Real, shape: Real, scale: Real) -> Values:
    hazard = (x / scale) ** shape
    return shape * hazard / x * mp.exp(-hazard), -mp.expm1(-hazard), mp.exp(-hazard)


def logis(x: Real, location: Real, scale: Real) -> Values:
    odds = mp.exp((x - location) / scale)
    return odds / (1 + odds) ** 2 / scale, odds / (1 + odds), 1 / (1 + odds)


def cauchy(x: Real, location: Real, scale: Real) -> Values:
    z = (x - location) / scale
    return 1 / (mp.pi * scale * (1 + z * z)), mp.atan2(1, -z) / mp.pi, mp.atan2(1, z) / mp.pi


def beta(x: Real, a: Real, b: Real) -> Values:
    kernel, lower, upper = beta_of(x, 1 - x, a, b)
    return kernel / (x * (1 - x)), lower, upper


def f(x: Real, df1: Real, df2: Real) -> Values:
    total = df1 * x + df2
    kernel, lower, upper = beta_of(df1 * x / total, df2 / total, df1 / 2, df2 / 2)
    return kernel / x, lower, upper


def t(x: Real, df: Real) -> Values:
    density, _, both = f(x * x, mp.mpf(1), df)
    tails = (both / 2, 1 - both / 2)
    return density * abs(x), tails[x > 0], tails[x <= 0]


def pois(k: int, mean: Real) -> Values:
    density, upper, lower = gamma(mean, mp.mpf(k + 1))
    return density, lower, upper


def binom(k: int, size: int, prob: Real) -> Values:
    kernel, upper, lower = beta_of(prob, 1 - prob, mp.mpf(k + 1), mp.mpf(size - k))
    return kernel / (prob * (size - k)), lower, upper


def nbinom(k: int, size: Real, prob: Real) -> Values:
    kernel, lower, upper = beta_of(prob, 1 - prob, size, mp.mpf(k + 1))
    return kernel / ((1 - prob) * (size + k)), lower, upper


def size() -> float:
    """Mostly from 1e-3 to 1e6, and often from the range in which the methods change over."""
    return 10 ** (random.uniform(-3, 6) if random.random() < 0.7 else random.uniform(-0.5, 2.5))


def score() -> float:
    """A standard score: in the centre, in the tails, or where only logarithms can follow."""
    return random.choice([-1, 1]) * random.choice([3, 3, 10, 38, 300]) * random.random()


def gamma_point(a: float, z: float) -> float:
    """A gamma value whose tail is roughly that of the standard score z."""
    if z > 0:
        return a + z * math.sqrt(a) + z * z / 3
    return max(a, 1) * math.exp(max(z / math.sqrt(a) - z * z / (3 * a), -600))


def odds_point(a: float, b: float) -> float:
    z = score() / 2
    return gamma_point(a, z) / gamma_point(b, -z)


def located(z: float) -> tuple[float, float, float]:
    location, scale = random.choice([(0.0, 1.0), (random.gauss(0, 1) * size(), size())])
    return location + scale * z, location, scale


def draw(family: str) -> tuple[float, ...]:
    """Random inputs; counts are Python integers."""
    a, b, z = size(), size(), score()
    prob = random.choice([random.random(), a / (a + b)])
    odds = odds_point(a, b)
    mean = a * (1 - prob) / prob
    count = int(gamma_point(a, z) * mean / a)
    n = math.ceil(a)
    successes = int(n * prob + z * math.sqrt(n * prob * (1 - prob)))
    sdlog = 10 ** random.uniform(-3, 0.3)
    inputs: dict[str, tuple[float, ...]] = {
        "norm": located(z),
        "lnorm": (math.exp(math.log(b) + sdlog * z), math.log(b), sdlog),
        "unif": (-a + (a + b) * random.random(), -a, b),
        "exp": (gamma_point(1, z) / a, a),
        "weibull": (b * math.exp(max(min(math.log(gamma_point(1, z)) / a, 600), -600)), a, b),
        "logis": located(z * abs(z) / 2),
        "cauchy": located(math.sinh(z)),
        "gamma": (gamma_point(a, z) / b, a, b),
        "chisq": (2 * gamma_point(a / 2, z), a),
        "beta": (min(odds / (1 + odds), 1 - 2**-53), a, b),
        "t": (z / math.sqrt(gamma_point(a / 2, -abs(z)) / max(a / 2, 1)), a),
        "f": (odds * b / a, 2 * a, 2 * b),
        "binom": (min(max(successes, 0), n - 1), n, prob),
        "pois": (int(gamma_point(a, z)), a),
        "geom": (int(gamma_point(1, z) / prob), prob),
        "nbinom": (count, a, prob),
        "nbinom_mu": (count, a, mean),
    }
    return inputs[family]


FAMILIES: dict[str, Callable[..., Values]] = {
    "norm": norm,
    "lnorm": lnorm,
    "unif": unif,
    "weibull": weibull,
    "logis": logis,
    "cauchy": cauchy,
    "gamma": gamma,
    "beta": beta,
    "t": t,
    "f": f,
    "binom": binom,
    "pois": pois,
    "nbinom": nbinom,
    "exp": lambda x, rate: weibull(x, 1, 1 / rate),
    "chisq": lambda x, df: gamma(x, df / 2, 0.5),
    "geom": lambda k, prob: nbinom(k, mp.mpf(1), prob),
    "nbinom_mu": lambda k, size, mu: nbinom(k, size, size / (size + mu)),
}


def case(family: str) -> list[str]:
    drawn = draw(family)
    inputs = [value if isinstance(value, int) else mp.mpf(value) for value in drawn]
    density, lower, upper = FAMILIES[family](*inputs)
    step = mp.mpf(10) ** -25
    condition = tail_condition = 0
    for i, value in enumerate(inputs):
        if not isinstance(value, int):
            moved = FAMILIES[family](*inputs[:i], value * (1 - step), *inputs[i + 1:])
            condition += abs(moved[0] / density - 1) / step
            tail_condition += abs(min(moved[1:]) / min(lower, upper) - 1) / step
    small = min(lower, upper)
    fields = [float(value).hex() for value in drawn] + ["NA"] * (3 - len(drawn))
    fields += [repr(float(value)) for value in (density, mp.log(density), small, mp.log(small))]
    conditions = [f"{float(value):.2g}" for value in (condition, tail_condition)]
    return [family, *fields, str(lower < upper).upper(), *conditions]


def main() -> None:
    random.seed(1)
    print("family,x,a,b,density,log_density,tail,log_tail,lower,condition,tail_condition")
    for family in FAMILIES:
        for _ in range(int(sys.argv[1])):
            print(",".join(case(family)))


if __name__ == "__main__":
    main()
