#!/usr/bin/env python3
"""Prints the fitted coefficient tables of inst/kernels. Needs mpmath."""

from collections.abc import Callable, Sequence

import mpmath as mp

mp.mp.dps = 60


def show(name: str, coefficients: Sequence[mp.mpf]) -> None:
    print(f"GF_COEFFICIENTS real {name}[] = {{{', '.join(repr(float(c)) for c in coefficients)}}};")


def chebyshev(f: Callable[[mp.mpf], mp.mpf], low: float, high: float, terms: int) -> list[mp.mpf]:
    return mp.chebyfit(f, [low, high], terms)[::-1]


def scaled_normal_tail(degree: int) -> tuple[list[mp.mpf], list[mp.mpf], mp.mpf]:
    """A rational fit of exp(z^2 / 2) pnorm(-z) for z >= 0, exact at 0, and its relative error.

    Linearised least squares, with Lawson's weights to approach the minimax fit.
    """
    count = 120
    nodes = [4 * mp.tan(mp.pi * (i + 0.5) / (2 * count)) ** 2 for i in range(count)]
    values = [mp.exp(z * z / 2) * mp.ncdf(-z) for z in nodes]
    weights = [mp.mpf(1)] * count
    bottom = [mp.binomial(degree + 1, k) / 4**k for k in range(degree + 2)]
    for _ in range(20):
        rows, right = [], []
        for z, value, weight in zip(nodes, values, weights):
            scale = mp.sqrt(weight) / (value * mp.polyval(bottom[::-1], z))
            powers = [scale * z**k for k in range(1, degree + 2)]
            rows.append(powers[:-1] + [-value * power for power in powers])
            right.append(scale * (value - 0.5))
        solution = list(mp.qr_solve(mp.matrix(rows), mp.matrix(right))[0])
        top, bottom = [0.5] + solution[:degree], [1] + solution[degree:]
        errors = [
            abs(mp.polyval(top[::-1], z) / mp.polyval(bottom[::-1], z) / value - 1)
            for z, value in zip(nodes, values)
        ]
        weights = [weight * error / max(errors) for weight, error in zip(weights, errors)]
    return top, bottom, max(errors)


def main() -> None:
    show("gf_inverse_gamma_fit", chebyshev(lambda t: (mp.rgamma(1 + t) - 1) / t, -0.5, 0.5, 16))
    show("gf_log_factorials", [mp.loggamma(k + 1) for k in range(32)])
    show("gf_sine_fit", chebyshev(lambda s: mp.sinpi(mp.sqrt(s) / 2) / mp.sqrt(s), 0, 0.25, 7))
    show("gf_cosine_fit", chebyshev(lambda s: mp.cospi(mp.sqrt(s) / 2), 0, 0.25, 7))
    widest = (3 - 2 * mp.sqrt(2)) ** 2
    show("gf_atanh_fit", chebyshev(lambda s: (mp.atanh(s**0.5) / s**0.5 - 1) / s, 0, widest, 7))
    show("gf_exp_fit", chebyshev(lambda r: (mp.expm1(r) - r) / r**2, -0.3466, 0.3466, 10))
    top, bottom, error = scaled_normal_tail(9)
    print(f"// Relative error {float(error):.1e}")
    show("gf_normal_tail_top", top)
    show("gf_normal_tail_bottom", bottom)


if __name__ == "__main__":
    main()
