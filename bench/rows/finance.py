"""The peers of finance.R."""

import importlib
from typing import Any

from inputs import uniforms
from peers import row


def options(n: int) -> dict[str, Any]:
    return {
        "spot": 50 + 100 * uniforms(n, 1),
        "strike": 50 + 100 * uniforms(n, 2),
        "years": 0.25 + 2 * uniforms(n, 3),
    }


def call_price(xp: Any, pnorm: Any, spot: Any, strike: Any, years: Any) -> Any:
    spread = 0.2 * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (0.05 + 0.2**2 / 2) * years) / spread
    return spot * pnorm(d1) - strike * xp.exp(-0.05 * years) * pnorm(d1 - spread)


@row("black-scholes", options, engines=("torch", "torch.compile"))
def torch_price(xp: Any, spot: Any, strike: Any, years: Any) -> Any:
    return call_price(xp, xp.special.ndtr, spot, strike, years)


@row("black-scholes", options, engines=("jax",))
def jax_price(xp: Any, spot: Any, strike: Any, years: Any) -> Any:
    return call_price(xp, importlib.import_module("jax.scipy.special").ndtr, spot, strike, years)


@row("black-scholes", options, engines=("cupy",))
def cupy_price(xp: Any, spot: Any, strike: Any, years: Any) -> Any:
    return call_price(xp, importlib.import_module("cupyx.scipy.special").ndtr, spot, strike, years)


def paths(n: int) -> dict[str, Any]:
    """The seed is an array, so that JAX cannot fold the whole simulation into a constant."""
    return {"n": n, "seed": uniforms(2)}


def mean_payoff(xp: Any, z: Any) -> Any:
    return xp.clip(100 * xp.exp(0.03 + 0.2 * z) - 100, 0, None).mean()


@row("monte-carlo", paths, engines=("torch", "torch.compile"))
def torch_simulation(xp: Any, n: int, seed: Any) -> Any:
    return mean_payoff(xp, xp.randn(n, dtype=seed.dtype, device=seed.device))


@row("monte-carlo", paths, engines=("jax",))
def jax_simulation(xp: Any, n: int, seed: Any) -> Any:
    random = importlib.import_module("jax.random")
    return mean_payoff(xp, random.normal(random.key((1e6 * seed[0]).astype(int)), (n,)))


@row("monte-carlo", paths, engines=("cupy",))
def cupy_simulation(xp: Any, n: int, seed: Any) -> Any:
    return mean_payoff(xp, xp.random.standard_normal(n))
