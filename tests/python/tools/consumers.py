"""Clients that read pairs late, as a busy model does, in each array library."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy
from numpy.typing import NDArray

import stereoscope

_CYCLES_IN_A_MS = 1_500_000


class NumPy:
    device = "cpu"

    def take(self, array: stereoscope.Array) -> Any:
        return numpy.asarray(array)

    def zeros(self, shape: tuple[int, ...]) -> Any:
        return numpy.zeros(shape, numpy.uint8)

    def upload(self, array: NDArray[Any]) -> Any:
        return array.copy()

    def download(self, array: Any) -> NDArray[Any]:
        return numpy.asarray(array)

    def side_stream(self) -> contextlib.AbstractContextManager[object]:
        """Work goes to a stream that waits for no other."""
        return contextlib.nullcontext()

    def dawdle(self, milliseconds: float) -> None:
        """Holds up the current stream, and not the host."""

    def finish(self) -> None:
        """Waits for every stream."""


class Torch(NumPy):
    device = "cuda"

    def __init__(self) -> None:
        import torch

        self.torch: Any = torch

    def take(self, array: stereoscope.Array) -> Any:
        return self.torch.from_dlpack(array)

    def zeros(self, shape: tuple[int, ...]) -> Any:
        return self.torch.zeros(shape, dtype=self.torch.uint8, device="cuda")

    def upload(self, array: NDArray[Any]) -> Any:
        return self.torch.from_numpy(array).cuda()

    def download(self, array: Any) -> NDArray[Any]:
        return numpy.asarray(array.cpu())

    @contextlib.contextmanager
    def side_stream(self) -> Iterator[None]:
        with self.torch.cuda.stream(self.torch.cuda.Stream()):
            yield

    def dawdle(self, milliseconds: float) -> None:
        self.torch.cuda._sleep(int(milliseconds * _CYCLES_IN_A_MS))

    def finish(self) -> None:
        self.torch.cuda.synchronize()


class CuPy(NumPy):
    device = "cuda"

    def __init__(self) -> None:
        import cupy

        self.cupy: Any = cupy
        self._spin = cupy.RawKernel(
            'extern "C" __global__ void spin(long long cycles) {'
            " for (long long start = clock64(); clock64() - start < cycles;) {} }",
            "spin",
        )

    def take(self, array: stereoscope.Array) -> Any:
        return self.cupy.from_dlpack(array)

    def zeros(self, shape: tuple[int, ...]) -> Any:
        return self.cupy.zeros(shape, numpy.uint8)

    def upload(self, array: NDArray[Any]) -> Any:
        return self.cupy.asarray(array)

    def download(self, array: Any) -> NDArray[Any]:
        return numpy.asarray(array.get())

    @contextlib.contextmanager
    def side_stream(self) -> Iterator[None]:
        # It is destroyed at the end, with its work still queued.
        with self.cupy.cuda.Stream(non_blocking=True):
            yield

    def dawdle(self, milliseconds: float) -> None:
        self._spin((1,), (1,), (numpy.int64(milliseconds * _CYCLES_IN_A_MS),))

    def finish(self) -> None:
        self.cupy.cuda.runtime.deviceSynchronize()


def read_slowly(client: NumPy, pairs: Iterable[stereoscope.Pair], shape: tuple[int, ...]) -> Any:
    """Pairs x eyes x rows x columns x RGB, on the host.

    Every seventh pair's arrays are held for twenty pairs before they are read. The others are
    dropped while their copy still waits in the default stream or another.
    """
    seen = client.zeros(shape)
    client.finish()
    held: dict[int, tuple[Any, Any]] = {}

    def copy(index: int, eyes: tuple[Any, Any]) -> None:
        client.dawdle(3 if index % 3 == 0 else 0)
        for eye, array in enumerate(eyes):
            seen[index, eye] = array[..., :3]

    for pair in pairs:
        if pair.index % 7 == 0:
            held[pair.index] = client.take(pair.left), client.take(pair.right)
        else:
            with client.side_stream() if pair.index % 2 else contextlib.nullcontext():
                copy(pair.index, (client.take(pair.left), client.take(pair.right)))
        if pair.index - 20 in held:
            copy(pair.index - 20, held.pop(pair.index - 20))
    while held:
        copy(*held.popitem())
    client.finish()
    return client.download(seen)
