"""The peers of models.R."""

from typing import Any

import numpy as np
from inputs import normal_matrix, uniforms
from peers import row


def regression(n: int) -> dict[str, Any]:
    x = normal_matrix(max(n, 1000), 19)
    y = uniforms(len(x), 2) < 1 / (1 + np.exp(-x @ np.full(19, 0.2)))
    return {"x": np.column_stack([np.ones(len(x)), x]), "y": y.astype(float)}


@row("glm", regression, engines=("torch",), host=True)
def logistic(xp: Any, x: Any, y: Any) -> Any:
    beta = xp.zeros_like(x[0])
    for _ in range(5):
        p = xp.sigmoid(x @ beta)
        beta = beta + xp.linalg.solve(x.T @ (x * (p * (1 - p))[:, None]), x.T @ (y - p))
    return beta
