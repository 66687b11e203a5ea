"""Rectified stereo pairs from cameras, files or your own frames, as arrays with no copy.

    with stereoscope.open("left*.pgm", "right*.pgm", bayer="bggr", calib="stereo.yml") as capture:
        for pair in capture:
            image = numpy.asarray(pair.left)

Keywords are the options of `stereoscope --help`, with underscores for dashes.
"""

from ._capture import Capture, for_frames, open
from ._commands import Calibration, Camera, calibrate, check, read_calibration
from ._errors import (
    CalibrationError,
    CameraError,
    DeviceError,
    Error,
    InputError,
    KeywordError,
    OutputError,
    RefusedError,
    TooManyHeldError,
    UsageError,
)
from ._geometry import Geometry, Rectangle
from ._native import Array, Image, Pair
from ._native import version as _version

__version__: str = _version

__all__ = [
    "Array",
    "Calibration",
    "CalibrationError",
    "Camera",
    "CameraError",
    "Capture",
    "DeviceError",
    "Error",
    "Geometry",
    "Image",
    "InputError",
    "KeywordError",
    "OutputError",
    "Pair",
    "Rectangle",
    "RefusedError",
    "TooManyHeldError",
    "UsageError",
    "calibrate",
    "check",
    "for_frames",
    "open",
    "read_calibration",
]
