"""The peers of sort.R."""

from typing import Any

from inputs import normals
from peers import row

TORCH = ("torch", "torch.compile")
NUMPY_LIKE = ("cupy", "jax")


def unsorted(n: int) -> dict[str, Any]:
    return {"x": normals(n)}


@row("cumsum", unsorted)
def running_sum(xp: Any, x: Any) -> Any:
    return xp.cumsum(x, 0)


@row("sort", unsorted, engines=NUMPY_LIKE)
def sort(xp: Any, x: Any) -> Any:
    return xp.sort(x)


@row("sort", unsorted, engines=TORCH)
def torch_sort(xp: Any, x: Any) -> Any:
    return xp.sort(x).values


# PyTorch gives the lower of the two middle values, which is less work than their mean.
@row("median", unsorted, answer=lambda middle: 1 + middle)
def median(xp: Any, x: Any) -> Any:
    return xp.median(x)
