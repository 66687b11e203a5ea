"""How a pair's pixels map to space."""

import functools
import json
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[numpy.float64]


class Rectangle(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Geometry:
    """In OpenCV's terms. What is not known is None. Pairs share the arrays, which are read-only."""

    rectified: bool
    P1: Matrix | None
    """3x4, from the left rectified camera's frame to the left picture."""
    P2: Matrix | None
    """The same for the right picture."""
    Q: Matrix | None
    """4x4, as `cv2.reprojectImageTo3D` takes it."""
    metres_per_unit: float | None
    """Of `P2` and `Q`."""
    valid: tuple[Rectangle | None, Rectangle | None]
    """For each eye, where every pixel comes from the frame."""


def matrix(rows: object) -> Matrix:
    array = numpy.array(rows, numpy.float64)
    array.flags.writeable = False
    return array


def optional_matrix(rows: object) -> Matrix | None:
    return None if rows is None else matrix(rows)


def geometry_from(fields: dict[str, Any]) -> Geometry:
    left, right = (area and Rectangle(**area) for area in fields["valid"].values())
    return Geometry(
        rectified=fields["rectified"],
        P1=optional_matrix(fields["P1"]),
        P2=optional_matrix(fields["P2"]),
        Q=optional_matrix(fields["Q"]),
        metres_per_unit=fields["metres_per_unit"],
        valid=(left, right),
    )


@functools.lru_cache(maxsize=32)
def geometry_from_json(text: str) -> Geometry:
    return geometry_from(json.loads(text))
