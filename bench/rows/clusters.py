"""The peers of clusters.R."""

from typing import Any

from inputs import normal_matrix, normals
from peers import row


@row("kmeans", lambda n: {"x": normal_matrix(max(n, 640), 16)}, engines=("torch", "torch.compile"))
def lloyd(xp: Any, x: Any) -> Any:
    centres = x[:64]
    ones = xp.ones_like(x[:, :1])
    for _ in range(20):
        nearest = ((centres * centres).sum(1) - 2 * x @ centres.T).argmin(1)
        sizes = xp.zeros_like(centres[:, :1]).index_add_(0, nearest, ones)
        centres = xp.zeros_like(centres).index_add_(0, nearest, x) / sizes
    return centres


def points(n: int) -> dict[str, Any]:
    return {"x": normal_matrix(n, 32), "q": normal_matrix(n // 100, 32, 2)}


@row("knn", points, engines=("torch",))
def neighbours(xp: Any, x: Any, q: Any) -> Any:
    squares = (x * x).sum(1)
    parts = (xp.addmm(squares, part, x.T, alpha=-2) for part in q.split(1000))
    return xp.cat([part.topk(10, largest=False).indices for part in parts]) + 1


@row("runmed", lambda n: {"x": normals(n)}, engines=("torch",))
def running_median(xp: Any, x: Any) -> Any:
    return x.unfold(0, 101, 1).median(1).values
