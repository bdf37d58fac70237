"""The peers of margins.R. They have no scale, so the formula is written out."""

from typing import Any

import numpy as np
from inputs import normal_matrix, normals
from peers import row


def tall_matrix(n: int) -> dict[str, Any]:
    return {"x": normal_matrix(n, 100)}


@row("scale", tall_matrix, engines=("torch", "torch.compile"))
def standardise_in_torch(xp: Any, x: Any) -> Any:
    spread, centre = xp.std_mean(x, 0)
    return (x - centre) / spread


@row("scale", tall_matrix, engines=("cupy", "jax"))
def standardise(xp: Any, x: Any) -> Any:
    return (x - x.mean(0)) / x.std(0, ddof=1)


@row("kde", lambda n: {"g": (np.arange(2048) - 1024) / 256, "x": normals(n)})
def kernel_density(xp: Any, g: Any, x: Any) -> Any:
    return xp.exp(-0.5 * ((g[:, None] - x[None, :]) / 0.1) ** 2).mean(1)
