"""Reading, checking and making calibrations."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy
from numpy.typing import NDArray

from . import _native
from ._errors import KeywordError, RefusedError
from ._geometry import Geometry, Matrix, geometry_from, matrix, optional_matrix
from ._keywords import Function, Path, keys_of, to_options
from ._table import in_keywords

_SOURCE = "Frames Cameras Calibration Processing Replay"
_CHECK = Function("check()", "check", keys_of("check", _SOURCE, also="sources"))
_CALIBRATE = Function(
    "calibrate()",
    "calibrate",
    keys_of(
        "calibrate", "Frames Calibration Processing Replay Output", but="print", also="sources"
    ),
)
_READ = Function("read_calibration()", "info", keys_of("maps", "Frames Calibration"))

# The keys whose text is for people, and may name options.
_PROSE = {"message", "remedy", "reason", "notes", "next", "warnings"}


@dataclass(frozen=True, eq=False)
class Camera:
    """One eye's lens and rectification, in the pixels of its frames."""

    model: str
    K: Matrix
    D: Matrix
    """In OpenCV's order."""
    extra: dict[str, float]
    """`xi`, `alpha` and `beta`, for the models that have them."""
    R: Matrix
    P: Matrix


@dataclass(frozen=True, eq=False)
class Calibration:
    geometry: Geometry
    cameras: tuple[Camera, ...]
    """Left, then right. Empty for ready remap tables."""
    R: Matrix | None
    """With `T`, from the left camera's frame to the right one's, if the files say."""
    T: Matrix | None
    maps: tuple[tuple[NDArray[numpy.float32], NDArray[numpy.float32]], ...] = field(repr=False)
    """For each eye, x and y as `cv2.remap` takes them."""
    info: dict[str, Any]
    """What `stereoscope info --json` has under "calibration"."""


def _reworded(fields: dict[str, Any]) -> dict[str, Any]:
    for key in fields.keys() & _PROSE:
        if isinstance(fields[key], str):
            fields[key] = in_keywords(fields[key])
        elif isinstance(fields[key], list):
            fields[key] = [in_keywords(line) for line in fields[key]]
    return fields


def _report(text: str) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(text, object_hook=_reworded)
    return report


def read_calibration(*files: Path, config: Path | None = None, **options: object) -> Calibration:
    """Reads any calibration that `calib=` takes. Give `size=` if the files do not say it."""
    if files:
        if options.get("calib") is not None:
            raise KeywordError("the files are given twice. Leave out calib=.", "calib")
        options["calib"] = files
    text, maps = _native.read_calibration(to_options(_READ, (), config, options))
    fields = _report(text)
    return Calibration(
        geometry=geometry_from(fields["geometry"]),
        cameras=tuple(
            Camera(
                model=eye["model"], extra=eye["extra"], **{key: matrix(eye[key]) for key in "KDRP"}
            )
            for eye in fields["cameras"]
        ),
        R=optional_matrix(fields["R"]),
        T=optional_matrix(fields["T"]),
        maps=tuple(maps),
        info=fields["info"],
    )


def check(*sources: Path, config: Path | None = None, **options: object) -> dict[str, Any]:
    """Says what is wrong with a rig, as `stereoscope check --json` does. See its "verdict"."""
    return _report(_native.check(to_options(_CHECK, sources, config, options)))


def calibrate(*sources: Path, config: Path | None = None, **options: object) -> dict[str, Any]:
    """Calibrates from stored views of `board=`, and writes the calibration to `output=`.

    It gives what `stereoscope calibrate --json` prints, or raises `RefusedError`.
    """
    report = _report(_native.calibrate(to_options(_CALIBRATE, sources, config, options)))
    if report["files"]:
        return report
    reasons = " ".join(f"{each['message']} {each['remedy']}" for each in report["findings"])
    refusal = RefusedError(f"no calibration was written. {reasons}")
    refusal.report = report
    raise refusal
