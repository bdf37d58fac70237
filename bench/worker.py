"""Times rows in one Python peer. See jobs.R.

python3 bench/worker.py ENGINE FOLDER ROW=N...
"""

import contextlib
import fcntl
import importlib
import os
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np

from engines import ENGINES, Engine
from peers import COMPILED, ROWS, Row


@contextlib.contextmanager
def device_lock(mode: int, record: Path) -> Iterator[None]:
    """Peers compile side by side under a shared lock, and are timed under an exclusive one."""
    with open(Path(os.environ["BENCH_FOLDER"], "lock"), "a") as lock:
        while True:
            record.touch()  # Time spent waiting does not count towards the row's limit.
            try:
                fcntl.flock(lock, mode | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                time.sleep(0.01)
        yield


def download(engine: Engine, value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return tuple(download(engine, part) for part in value)
    return engine.download(value)


def sample_answer(engine: Engine, value: Any) -> list[float]:
    """The values that sample_answer() in answers.R takes. Only those are downloaded."""
    if isinstance(value, (tuple, list)):
        return [number for part in value for number in sample_answer(engine, part)]
    shape = tuple(getattr(value, "shape", ()))
    size = int(np.prod(shape))
    if size > 1000:
        value = value[np.unravel_index(np.arange(1000) * (size - 1) // 999, shape, order="F")]
    on_host = isinstance(value, (np.ndarray, np.generic, int, float))
    taken = np.asarray(value if on_host else engine.download(value)).flatten("F")
    if np.iscomplexobj(taken):
        taken = np.concatenate([taken.real, taken.imag])
    return [float(number) for number in taken]


def warm_caller(engine: Engine, row: Row, inputs: dict[str, Any]) -> Callable[[], Any]:
    arrays = {name: x for name, x in inputs.items() if isinstance(x, np.ndarray)}
    work = engine.prepare(row.work, {name: x for name, x in inputs.items() if name not in arrays})

    def upload() -> dict[str, Any]:
        return {name: engine.upload(x) for name, x in arrays.items()}

    resident = {} if row.host else upload()

    def call() -> Any:
        value = download(engine, work(**upload())) if row.host else work(**resident)
        engine.wait(value)
        return value

    call()
    return call


def time_calls(engine: Engine, row: Row, call: Callable[[], Any]) -> dict[str, Any]:
    """The median of at least two calls, then more for up to a tenth of a second."""
    seconds: list[float] = []
    while len(seconds) < 2 or (sum(seconds) < 0.1 and len(seconds) < 50):
        value = None
        start = time.perf_counter()
        value = call()
        seconds.append(time.perf_counter() - start)
    if row.answer:
        value = row.answer(value if row.host else download(engine, value))
    answer = sample_answer(engine, value)
    return {
        "ms": 1000 * statistics.median_low(seconds),
        "runs": len(seconds),
        "answer": " ".join(map(repr, answer)),
    }


def measure(engine: Engine, compiles: bool, row: Row, n: int, record: Path) -> dict[str, Any]:
    inputs = row.inputs(n)
    call = None
    if compiles:
        with device_lock(fcntl.LOCK_SH, record):
            call = warm_caller(engine, row, inputs)
            engine.release_memory()
    # Eager engines warm up alone too, since their temporaries can fill most of the device.
    with device_lock(fcntl.LOCK_EX, record):
        try:
            return time_calls(engine, row, call or warm_caller(engine, row, inputs))
        finally:
            call = None
            engine.release_memory()


def write_record(path: Path, fields: dict[str, Any]) -> None:
    lines = [f"{name}: {' '.join(str(value).split())}\n" for name, value in fields.items() if value]
    path.write_text("".join(lines))


def main(name: str, folder: str, *tasks: str) -> None:
    for file in sorted(Path(__file__).parent.glob("rows/*.py")):
        try:
            importlib.import_module(f"rows.{file.stem}")
        except Exception as error:
            print(f"bench: {file.name} was not read: {error!r}", flush=True)
    engine = None
    for task in tasks:
        row_name, n = task.split("=")
        record = Path(folder, row_name)
        row = ROWS.get((row_name, name))
        if row is None:
            write_record(record, {"absent": "yes"})
            continue
        engine = engine or ENGINES[name]()
        record.touch()
        try:
            fields = measure(engine, name in COMPILED, row, int(n), record)
        except Exception as error:
            fields = {"error": f"{type(error).__name__}: {error}"[:300]}
        about = {"backend": engine.backend, "device": engine.device, "version": engine.version}
        write_record(record, fields | about)
        engine.release_memory()


if __name__ == "__main__":
    main(*sys.argv[1:])
