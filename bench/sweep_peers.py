"""Times PyTorch and CuPy on the sweep's cases that they have a function for.

    python3 bench/sweep_peers.py FILE [ENGINE...]

writes a line for each label of bench/sweep.R and each engine. The data are 1e8 doubles.
"""

import csv
import functools
import sys
import time
from typing import Any, Callable

import numpy as np

from engines import ENGINES, Engine

SIZE = 10**8
# As in bench/sweep/inputs.R. A row-major matrix is the transpose of R's.
SHAPES = {
    "square": (10001, 10001),
    "tall": (100, SIZE // 100),
    "wide": (SIZE // 100, 100),
    "thin": (3, SIZE // 3),
    "flat": (SIZE // 3, 3),
}

BOTH = {
    "operators: x%%y": "x % y",
    "operators: p^1.7": "p ** 1.7",
    "choices: ifelse(x > 0, x, y)": "xp.where(x > 0, x, y)",
    "math: sin(x)": "xp.sin(x)",
    "math: tanh(x)": "xp.tanh(x)",
    "math: log(p)": "xp.log(p)",
    "subscripts: x[shuffle]": "x[shuffle]",
    "subscripts: x[half]": "x[half]",
    "subscripts: c(x, y)": "xp.concatenate((x, y))",
    "subscripts: which(half)": "xp.nonzero(half)",
    "reductions: sum(x)": "x.sum()",
    "reductions: var(x)": "x.var()",
    "reductions: which.max(x)": "x.argmax()",
    "sorting: order(x)": "xp.argsort(x)",
    "sorting: order(few)": "xp.argsort(few)",
    "sorting: unique(x)": "xp.unique(x)",
    "sorting: unique(many)": "xp.unique(many)",
    "sorting: findInterval(x, ordered)": "xp.searchsorted(ordered, x)",
    "groups: tabulate(some)": "xp.bincount(some)",
    "groups: tabulate(many)": "xp.bincount(many)",
    "groups: rowsum(x, few)": "xp.bincount(few, x)",
    "groups: rowsum(x, some)": "xp.bincount(some, x)",
    "groups: rowsum(x, many)": "xp.bincount(many, x)",
}
TORCH = {
    "math: lgamma(x)": "xp.lgamma(x)",
    "math: digamma(x)": "xp.digamma(x)",
    "math: trigamma(x)": "xp.polygamma(1, x)",
    "distributions: qnorm(p, 0.1, 1.2)": "xp.special.ndtri(p)",
    "sample: gpu_sample(n)": "xp.randperm(len(x), device=x.device)",
    "subscripts: rep(x, counts)": "xp.repeat_interleave(x, few % 4)",
    "assignment: `[<-`(x, shuffle, y)": "x.index_put((shuffle,), y)",
    "sorting: median(x)": "x.median()",
}
# For each shape. {axis} is the one that R's margin {margin} reduces.
TORCH_MARGINS = {
    "matrices: t(X)": "X.T.contiguous()",
    "margins: {side}Sums(X)": "X.sum({axis})",
    "apply: apply(X, {margin}, max)": "X.amax({axis})",
    "apply: apply(X, {margin}, sd)": "X.std({axis})",
    "apply: apply(X, {margin}, median)": "X.median({axis})",
    "apply: apply(X, {margin}, sort)": "X.sort({axis})",
}


def calls_of(engine: str) -> dict[str, str]:
    vectors = {**BOTH, **TORCH} if engine == "torch" else BOTH
    calls = {f"{label} [double]": code for label, code in vectors.items()}
    for shape, (rows, cols) in SHAPES.items() if engine == "torch" else ():
        matrix = f"padded[:{rows * cols}].view({rows}, {cols})"
        for axis, side in enumerate(("row", "col")):
            for label, code in TORCH_MARGINS.items():
                name = label.format(side=side, margin=axis + 1)
                calls[f"{name} [double {shape}]"] = code.format(axis=axis).replace("X", matrix)
    return calls


def inputs_of(engine: Engine) -> dict[str, Any]:
    xp = engine.xp
    if xp.__name__ == "torch":
        xp.set_default_device(engine.backend)
        normal, uniform, permutation = xp.randn, xp.rand, xp.randperm
        whole = xp.Tensor.int
    else:
        normal, uniform, permutation = xp.random.randn, xp.random.rand, xp.random.permutation
        whole = functools.partial(xp.asarray, dtype=np.int32)
    padded, y, p = normal(max(a * b for a, b in SHAPES.values())), normal(SIZE), uniform(SIZE)
    return {
        "xp": xp, "padded": padded, "x": padded[:SIZE], "y": y, "p": p, "half": p < 0.5,
        "ordered": y[xp.argsort(y)], "shuffle": permutation(SIZE), "few": whole(p * 10),
        "some": whole(p * 1000), "many": whole(p * (SIZE // 10)),
    }


def milliseconds(engine: Engine, call: Callable[[], Any]) -> float:
    engine.wait(call())
    start = time.perf_counter()
    engine.wait(call())
    return 1000 * (time.perf_counter() - start)


def main(path: str, *names: str) -> None:
    with open(path, "w", buffering=1) as file:
        output = csv.writer(file)
        output.writerow(("label", "engine", "size", "ms"))
        for name in names or ("torch", "cupy"):
            engine = ENGINES[name]()
            inputs = inputs_of(engine)
            for label, code in calls_of(name).items():
                call = functools.partial(eval, code, inputs)
                output.writerow((label, name, "1e+08", f"{milliseconds(engine, call):.4g}"))
            engine.release_memory()


if __name__ == "__main__":
    main(*sys.argv[1:])
