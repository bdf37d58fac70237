"""The peers of index.R."""

from typing import Any

from inputs import normal_matrix
from peers import EAGER, row

STEPS = 100


def plate(n: int) -> dict[str, Any]:
    return {"u": normal_matrix(n, n)}


def interior_after_step(u: Any) -> Any:
    centre = u[1:-1, 1:-1]
    return centre + 0.2 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * centre)


@row("heat", plate, engines=EAGER + ("torch.compile",))
def heat(xp: Any, u: Any) -> Any:
    u = u + 0  # The input is used again by the next timing.
    for _ in range(STEPS):
        u[1:-1, 1:-1] = interior_after_step(u)
    return u


@row("heat", plate, engines=("jax",))
def heat_in_jax(xp: Any, u: Any) -> Any:
    from jax import lax

    return lax.fori_loop(0, STEPS, lambda _, v: v.at[1:-1, 1:-1].set(interior_after_step(v)), u)
