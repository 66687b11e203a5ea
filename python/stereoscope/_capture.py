"""Opening a source, and taking or pushing pairs."""

import atexit
import ctypes
import gc
import operator
import os
import re
import time
import weakref
from collections.abc import Callable, Mapping
from typing import Any, Literal, NoReturn, TypeAlias, TypeVar

import numpy

from . import _native
from ._errors import Error, KeywordError, TooManyHeldError, UsageError, logger
from ._geometry import Geometry, geometry_from_json
from ._keywords import Function, Path, keys_of, to_options, to_words
from ._native import Pair

DepthMaps: TypeAlias = Literal["disparity", "metres", "points"]
_Result = TypeVar("_Result")

_DEPTH_OUTPUTS = (None, "disparity", "metres", "points")  # In the order of the library's enum.
_DLPACK_ON_GPU = (2, 13)  # CUDA's device memory and managed memory.
_SLICE_MS = 50  # Between two waits, Python handles signals and other threads get a turn.

_PICTURES = "Frames Calibration Processing Depth Colour"
_OWN = ("device", "depth_maps", "most_held")
_OPEN = Function(
    "open()",
    "view",
    keys_of(
        "view",
        f"{_PICTURES} Cameras Replay",
        but="stats trace",
        also="sources depth record compression duration overwrite",
    ),
    (*_OWN, "real_time"),
)
_FOR_FRAMES = Function(
    "for_frames()",
    "view",
    keys_of("view", _PICTURES, but="stats trace frames board offset", also="depth rectify"),
    _OWN,
)
_UPDATE = Function(
    "update()",
    "view",
    keys_of(
        "view",
        "Calibration Processing Colour Cameras",
        but="stats trace frames board pair tolerance",
        also="rectify",
    ),
)

_open_captures: "weakref.WeakSet[Capture]" = weakref.WeakSet()


class Capture:
    """A source, its calibration and both eyes' pipelines. `open` and `for_frames` make one.

    Any thread may call it; calls take turns.
    """

    def __init__(self, native: _native.Capture) -> None:
        self._inner: _native.Capture | None = native
        self._closed = False
        _open_captures.add(self)

    @property
    def _core(self) -> _native.Capture:
        if self._inner is None:
            raise UsageError("a capture does not survive a fork. Open one in this process.")
        return self._inner

    def read(self, timeout: float | None = None) -> Pair | None:
        """The next pair, or None at the end. Raises TimeoutError after `timeout` seconds."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while True:
            wait_ms = _SLICE_MS
            if deadline is not None:
                wait_ms = round(min(max(1000 * (deadline - time.monotonic()), 0), _SLICE_MS))
            pair, ended = _with_room(self._core.next, wait_ms)
            if pair is not None or ended:
                return pair
            if deadline is not None and time.monotonic() >= deadline:
                raise TimeoutError(f"no pair came in {timeout} s")

    def __iter__(self) -> "Capture":
        return self

    def __next__(self) -> Pair:
        was_open = not self._closed
        try:
            pair = self.read()
        except UsageError:
            # Another thread may end a loop that waits, by closing the capture.
            if not (was_open and self._closed):
                raise
            pair = None
        if pair is None:
            raise StopIteration
        return pair

    def push(self, left: object, right: object = None, *, time_ns: int | None = None) -> Pair:
        """Makes a pair of raw frames: arrays, GPU tensors or bytes. You may reuse them at once.

        With `split=`, give the one frame as `left`.
        """
        stamp = None if time_ns is None else operator.index(time_ns)

        def attempt() -> Pair:
            first = self._frame(left, "left")
            second = None if right is None else self._frame(right, "right")
            return self._core.push(first, second, stamp)

        return _with_room(attempt)

    def _frame(self, frame: Any, name: str) -> object:
        if not isinstance(frame, numpy.ndarray) and hasattr(frame, "__dlpack_device__"):
            kind, index = frame.__dlpack_device__()
            if kind in _DLPACK_ON_GPU:
                return frame.__dlpack__(stream=self._core.stream_for(index))
        array = numpy.asarray(memoryview(frame) if isinstance(frame, bytes) else frame)
        if array.dtype not in (numpy.uint8, numpy.uint16) or array.ndim == 0:
            raise UsageError(
                f"the {name} frame is {array.dtype} of shape {array.shape}. "
                "Give an array of uint8 or uint16."
            )
        row = array[:1] if array.ndim > 1 else array
        return array if row.flags.c_contiguous and array.flags.aligned else array.copy()

    def seek(self, index: int) -> None:
        """For stored pairs: goes on from this one, as `Pair.index` counts."""
        index = operator.index(index)
        if not 0 <= index < 2**63:
            raise UsageError(f"there is no pair {index}. They count from 0.")
        self._core.seek(index)

    def update(self, **options: object) -> None:
        """Changes calibration, processing, colour or camera settings. A failure changes nothing."""
        _refuse_gl(options)
        self._core.update(to_words(_UPDATE, options))

    def __len__(self) -> int:
        """How many pairs a run from the start gives."""
        count = self._core.pair_count()
        if count == 0:
            raise TypeError("this capture has no known end, and so no len()")
        return count

    def __bool__(self) -> bool:
        return True

    @property
    def geometry(self) -> Geometry:
        """Of the pairs to come. Each pair has its own."""
        return geometry_from_json(self._core.geometry())

    @property
    def size(self) -> tuple[int, int]:
        """The left picture's width and height."""
        return self._core.size()

    @property
    def eyes(self) -> int:
        """1 for a mono camera."""
        return self._core.eyes()

    @property
    def mode(self) -> str:
        """The engine, interop mode and demosaic in use, as "cuda/none/malvar"."""
        return self._core.mode()

    @property
    def closed(self) -> bool:
        return self._closed

    def close(self) -> None:
        """Lets the source go. Pairs and arrays stay valid. Raises if a recording is not whole."""
        self._closed = True
        if self._inner is not None:
            self._inner.close()

    def __enter__(self) -> "Capture":  # noqa: PYI034, as Python 3.10 has no Self.
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a capture cannot be copied or pickled. Open one where it is needed.")


def _with_room(take: Callable[..., _Result], *arguments: object) -> _Result:
    try:
        return take(*arguments)
    except TooManyHeldError:
        gc.collect()  # Pairs that only a cycle of references holds are not the caller's fault.
    return take(*arguments)


def _refuse_gl(options: Mapping[str, object]) -> None:
    if str(options.get("engine")).lower() == "gl":
        raise KeywordError('engine="gl" needs a window. Use "cuda" or "cpu".', "engine")


def _refuse_without(options: Mapping[str, object], keywords: str, needed: str) -> None:
    for keyword in keywords.split():
        if options.get(keyword) is not None and options[keyword] is not False:
            raise KeywordError(f"{keyword}= has no effect without {needed}.", keyword)


def _gpu_index(device: object) -> int | None:
    """None for the host, and -1 for the current GPU."""
    name = re.fullmatch(r"cpu|cuda(?::(\d{1,4}))?", str(device))
    if name is None:
        raise UsageError(f'device= cannot be {device!r}. Use "cpu", "cuda" or "cuda:1".', "device")
    return None if name[0] == "cpu" else int(name[1] or -1)


def _start(
    function: Function,
    sources: tuple[Path, ...],
    config: Path | None,
    options: Mapping[str, object],
    device: object,
    depth_maps: DepthMaps | None,
    most_held: int,
    real_time: bool,
) -> Capture:
    made = to_options(function, sources, config, options)
    _refuse_gl(options)
    if depth_maps not in _DEPTH_OUTPUTS:
        raise UsageError(
            f'depth_maps= cannot be {depth_maps!r}. Use "disparity", "metres" or "points".',
            "depth_maps",
        )
    if depth_maps is None:
        _refuse_without(options, "disparities fill", "depth_maps=")
    # A loop holds one pair while it takes the next.
    if not 2 <= operator.index(most_held) <= 1_000_000:
        raise UsageError(f"most_held= cannot be {most_held}. Use 2 to 1000000.", "most_held")
    frames = _native.FrameFormat(made) if function is _FOR_FRAMES else None
    depth_output = _DEPTH_OUTPUTS.index(depth_maps)
    return Capture(
        _native.Capture(made, frames, _gpu_index(device), real_time, most_held, depth_output)
    )


def open(
    *sources: Path,
    device: object = "cpu",
    depth_maps: DepthMaps | None = None,
    real_time: bool = False,
    most_held: int = 8,
    config: Path | None = None,
    **options: object,
) -> Capture:
    """Opens one or two sources: files, globs, videos, bags, cameras, streams or "demo".

    `device` is where the pixels are left: "cpu", "cuda" or "cuda:1". `depth_maps` adds maps to each
    pair. With `real_time`, files loop at their rate and the newest pair wins. `most_held` pairs may
    be held at once. `config` names a TOML file of options.
    """
    if config is None and options.get("record") is None:
        _refuse_without(options, "compression duration overwrite", "record=")
    if sources and sources != ("demo",):
        _refuse_without(options, "board", 'the source "demo", which then shows that board')
    capture = _start(_OPEN, sources, config, options, device, depth_maps, most_held, real_time)
    paced = real_time or options.get("speed") is not None or capture._core.has_cameras()
    if options.get("fps") is not None and not paced:
        logger.warning("fps= has no effect on stored pairs without real_time=True")
    return capture


def for_frames(
    size: tuple[int, int],
    pixel_format: str,
    *,
    device: object = "cpu",
    depth_maps: DepthMaps | None = None,
    most_held: int = 8,
    config: Path | None = None,
    **options: object,
) -> Capture:
    """A capture for your own frames, which you hand to `Capture.push`.

    `size` is a frame's width and height. `pixel_format` is a GenICam, V4L2 or ROS name, as
    "BayerRG12p". The rest is as for `open`.
    """
    if size is None or pixel_format is None:
        raise KeywordError("for_frames() needs the frames' size and pixel format.")
    options.update(size=size, pixel_format=pixel_format)
    return _start(_FOR_FRAMES, (), config, options, device, depth_maps, most_held, False)


@atexit.register
def _close_all() -> None:
    """While CUDA and `logging` still work, so that recordings are whole."""
    for capture in list(_open_captures):
        try:
            capture.close()
        except Error as failure:
            logger.error("%s", failure)


def _abandon_all() -> None:
    """A forked child lacks the captures' threads, so it must neither use them nor wait for them."""
    for capture in _open_captures:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(capture._inner))
        capture._inner = None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_all)
