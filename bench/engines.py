"""The Python peers behind one interface. Each imports its library only when it is built."""

import functools
from typing import Any, Callable

import numpy as np

from peers import Work


class Engine:
    """NumPy on the CPU, and the defaults of the other engines."""

    xp: Any = np
    backend = "cpu"
    device = ""
    version = f"NumPy {np.__version__}"

    def upload(self, array: np.ndarray) -> Any:
        return array

    def download(self, array: Any) -> np.ndarray:
        return np.asarray(array)

    def prepare(self, work: Work, constants: dict[str, Any]) -> Work:
        return functools.partial(work, self.xp, **constants)

    def wait(self, value: Any) -> None:
        pass

    def release_memory(self) -> None:
        pass


class Torch(Engine):
    def __init__(self) -> None:
        import torch

        torch.set_default_dtype(torch.float64)
        self.xp = torch
        self.version = f"PyTorch {torch.__version__}"
        if torch.cuda.is_available():
            self.backend = "cuda"
            self.device = torch.cuda.get_device_name()

    def upload(self, array: np.ndarray) -> Any:
        return self.xp.from_numpy(array).to(self.backend)

    def download(self, array: Any) -> np.ndarray:
        return self.xp.as_tensor(array).cpu().numpy()

    def wait(self, value: Any) -> None:
        if self.backend == "cuda":
            self.xp.cuda.synchronize()

    def release_memory(self) -> None:
        self.xp.cuda.empty_cache()


class CompiledTorch(Torch):
    def prepare(self, work: Work, constants: dict[str, Any]) -> Work:
        return super().prepare(self.xp.compile(work, dynamic=False), constants)


class Jax(Engine):
    def __init__(self) -> None:
        import jax
        import jax.numpy

        jax.config.update("jax_enable_x64", True)
        self.jax = jax
        self.xp = jax.numpy
        self.version = f"JAX {jax.__version__}"
        if jax.default_backend() != "cpu":
            self.backend = "cuda"
            self.device = jax.devices()[0].device_kind

    def upload(self, array: np.ndarray) -> Any:
        return self.jax.device_put(array)

    def prepare(self, work: Work, constants: dict[str, Any]) -> Work:
        return self.jax.jit(super().prepare(work, constants))

    def wait(self, value: Any) -> None:
        self.jax.block_until_ready(value)


class CuPy(Engine):
    backend = "cuda"

    def __init__(self) -> None:
        import cupy

        self.xp = cupy
        self.version = f"CuPy {cupy.__version__}"
        self.device = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()

    def upload(self, array: np.ndarray) -> Any:
        return self.xp.asarray(array)

    def download(self, array: Any) -> np.ndarray:
        return self.xp.asnumpy(array)

    def wait(self, value: Any) -> None:
        self.xp.cuda.runtime.deviceSynchronize()

    def release_memory(self) -> None:
        self.xp.get_default_memory_pool().free_all_blocks()


ENGINES: dict[str, Callable[[], Engine]] = {
    "torch": Torch,
    "torch.compile": CompiledTorch,
    "jax": Jax,
    "cupy": CuPy,
    "numpy": Engine,
}
