"""A made-up rig: raw frames in which no two are alike, and a calibration that bends them."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from PIL import Image

import stereoscope

BASELINE_M = 0.12
DISPARITY = 6


def _matrix(name: str, rows: int, values: list[float]) -> str:
    shape = f"rows: {rows}\n  cols: {len(values) // rows}"
    return f"{name}: !!opencv-matrix\n  {shape}\n  dt: d\n  data: {values}\n"


@dataclass
class Rig:
    folder: Path
    size: tuple[int, int]
    count: int
    bend: float = -0.1

    def __post_init__(self) -> None:
        width, height = self.size
        self.focal_length = 0.8 * width
        coarse = numpy.random.default_rng(1).integers(0, 256, (height // 3 + 1, width // 3 + 1))
        self._scene = numpy.kron(coarse, numpy.ones((3, 3)))[:height, :width].astype(numpy.uint8)
        self.sources = (self.folder / "left.raw", self.folder / "right.raw")
        self.calib = self.folder / "rig.yml"
        self.folder.mkdir(exist_ok=True)
        for eye, path in enumerate(self.sources):
            with path.open("wb") as file:
                for index in range(self.count):
                    file.write(self.frame(index, eye).tobytes())
        focal = self.focal_length
        lens = [focal, 0, (width - 1) / 2, 0, focal, (height - 1) / 2, 0, 0, 1]
        text = f"%YAML:1.0\n---\nunit: m\nimage_width: {width}\nimage_height: {height}\n"
        for number in "12":
            text += _matrix(f"M{number}", 3, lens) + _matrix(
                f"D{number}", 1, [self.bend, 0, 0, 0, 0]
            )
        text += _matrix("R", 3, [1, 0, 0, 0, 1, 0, 0, 0, 1]) + _matrix("T", 3, [-BASELINE_M, 0, 0])
        self.calib.write_text(text)

    def frame(self, index: int, eye: int) -> NDArray[numpy.uint8]:
        """A wall that slides by. The right eye sees it DISPARITY pixels further left."""
        shift = (index, index // self.size[1] - eye * DISPARITY)
        return numpy.roll(self._scene, shift, (0, 1))

    def open(self, **options: Any) -> stereoscope.Capture:
        options = {"size": self.size, "bayer": "rggb", "calib": self.calib, **options}
        return stereoscope.open(*self.sources, **options)

    def for_frames(self, **options: Any) -> stereoscope.Capture:
        return stereoscope.for_frames(self.size, "BayerRG8", calib=self.calib, **options)

    def words(self) -> list[str]:
        """For the program."""
        size = "{}x{}".format(*self.size)
        return [
            *map(str, self.sources),
            "--size",
            size,
            "--bayer",
            "rggb",
            "--calib",
            str(self.calib),
        ]

    def exported(self, output: Path, *words: str) -> Iterator[NDArray[numpy.uint8]]:
        """Each pair as `stereoscope export` saves it: eyes x rows x columns x RGB."""
        subprocess.run(
            ["stereoscope", "export", *self.words(), "-q", "-o", output, *words], check=True
        )
        for index in range(self.count):
            names = (output / f"{eye}_{index:06}.png" for eye in ("left", "right"))
            yield numpy.stack([numpy.asarray(Image.open(name)) for name in names])
