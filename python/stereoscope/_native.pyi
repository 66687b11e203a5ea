from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import DTypeLike, NDArray

from ._geometry import Geometry

version: str

class Array:
    """Pixels for `numpy.asarray` or `from_dlpack`. They and all their views hold their pair."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> numpy.dtype[Any]: ...
    @property
    def device(self) -> str:
        """As "cpu" or "cuda:0"."""

    def copy_to_numpy(self) -> NDArray[Any]:
        """A copy in host memory, which does not hold the pair."""

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...

class Image(Array):
    """One eye, as rows x columns x RGBA."""

    @property
    def id(self) -> int:
        """The camera's or the file's number for the frame."""

    @property
    def time_ns(self) -> int:
        """On the camera's or the file's own clock; 0 if it has none."""

class Pair:
    """Both eyes at one moment. Its pixels stay as they are while it or any of its arrays lives."""

    @property
    def left(self) -> Image: ...
    @property
    def right(self) -> Image: ...
    @property
    def index(self) -> int:
        """Its position in the source."""

    @property
    def time_ns(self) -> int | None:
        """Since 1970 for cameras and dated files, else from the source's own origin, or None."""

    @property
    def geometry(self) -> Geometry: ...
    @property
    def disparity(self) -> Array:
        """In pixels; infinity where unknown."""

    @property
    def confidence(self) -> Array:
        """From 1 to 255; 0 where the disparity is unknown or was filled in."""

    @property
    def metres(self) -> Array:
        """Along the left camera's axis; infinity where unknown."""

    @property
    def points(self) -> Array:
        """x, y and z in metres; not a number where unknown."""

class Options: ...

class FrameFormat:
    def __init__(self, options: Options, /) -> None: ...

class Capture:
    def __init__(
        self,
        options: Options,
        frames: FrameFormat | None,
        gpu: int | None,
        real_time: bool,
        most_held: int,
        depth_output: int,
    ) -> None: ...
    def next(self, milliseconds: int, /) -> tuple[Pair | None, bool]: ...
    def push(self, left: object, right: object, time_ns: int | None) -> Pair: ...
    def stream_for(self, device: int, /) -> int: ...
    def close(self) -> None: ...
    def seek(self, index: int, /) -> None: ...
    def update(self, keywords: Sequence[tuple[str, Sequence[bytes]]], /) -> None: ...
    def pair_count(self) -> int: ...
    def eyes(self) -> int: ...
    def mode(self) -> str: ...
    def has_cameras(self) -> bool: ...
    def size(self) -> tuple[int, int]: ...
    def geometry(self) -> str: ...
    def take_in_cpp(self) -> int:
        """Takes the remaining pairs in a C++ loop and counts them, for the benchmark."""

def option_table() -> str: ...
def make_options(
    command: str,
    sources: Sequence[bytes],
    keywords: Sequence[tuple[str, Sequence[bytes]]],
    config: bytes | None,
    obeyed: Sequence[str],
) -> Options: ...
def check(options: Options, /) -> str: ...
def calibrate(options: Options, /) -> str: ...
def read_calibration(
    options: Options, /
) -> tuple[str, list[tuple[NDArray[numpy.float32], NDArray[numpy.float32]]]]: ...
