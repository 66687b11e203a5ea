"""Follows docs/tutorial.md in an empty folder, and compares the results with the demo's truth."""

import contextlib
import io
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy
import pytest
from PIL import Image

import stereoscope

TESTS = Path(__file__).parents[1]
PAGE = (TESTS.parent / "docs/tutorial.md").read_text()
PRIVATE = TESTS / "in-private-network"

# From assets/demo_calibration.yml and src/source/stored/demo_scene.cpp.
SIZE = (960, 600)
BASELINE_M = 0.12
TILE_M = 0.5
BACK_WALL_M = 6.4


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)


def has_private_network():
    probe = [PRIVATE, "printenv", "STEREOSCOPE_PRIVATE_NETWORK"]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0


def run(line, folder):
    """Returns what the command printed. It has a display only if it is there to show a window."""
    words = shlex.split(line)
    assert words[0] == "stereoscope"
    if words[1] == "demo" or words[1].endswith(".mcap"):
        words = [TESTS / "with-display", *words, "--frames", "2"]
    elif words[1] == "check":
        words += ["--frames", "2"]
    # With no display, `calibrate` takes the demo's poses at once, and waits for no key.
    hidden = ("DISPLAY", "WAYLAND_DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(
        [PRIVATE, *words],
        cwd=folder,
        env=environment | {"XDG_STATE_HOME": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == 0, f"{line}\n{done.stdout}"
    return done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tutorial")


@pytest.fixture(scope="module")
def printed(folder, ceres):
    lines = "".join(blocks("sh")).splitlines()
    if not has_private_network():
        lines.remove("stereoscope list")  # It broadcasts.
    return "".join(run(line, folder) for line in lines)


@pytest.fixture(scope="module")
def python(folder, printed):
    """The variables that the page's Python leaves, and what it printed."""
    names = {}
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(io.StringIO()) as output:
        patch.chdir(folder)
        exec("".join(blocks("python")), names)  # noqa: S102
    return names, output.getvalue()


def test_the_calibration_is_good_and_has_the_true_baseline(folder, printed):
    assert "good: wrote rig.yml" in printed
    baseline = numpy.linalg.norm(stereoscope.read_calibration(folder / "rig.yml").T)
    assert baseline == pytest.approx(BASELINE_M, rel=0.005)


def test_the_depth_picture_has_the_back_wall_in_millimetres(folder, printed):
    depth = numpy.asarray(Image.open(folder / "scene/depth_000000.png"))
    assert depth.shape == SIZE[::-1]
    planks = depth[200:280, 610:670]
    assert numpy.median(planks) == pytest.approx(1000 * BACK_WALL_M, rel=0.03)
    assert (folder / "scene/cloud_000000.ply").read_bytes().startswith(b"ply\n")


def test_python_gets_the_picture_and_the_tiles_true_length(python):
    names, _ = python
    assert (names["left"].shape, names["left"].dtype) == ((*SIZE[::-1], 4), numpy.uint8)
    assert names["length"] == pytest.approx(TILE_M, rel=0.05)


def test_the_quoted_output_is_printed_but_for_its_numbers(printed, python):
    def wording(text):
        return re.sub(r"[+-]?\d+(\.\d+)?", "N", text)

    said = wording(printed + python[1])
    quoted = [line for line in "".join(blocks("text")).splitlines() if line not in ("", "...")]
    assert quoted
    assert [line for line in quoted if wording(line) not in said] == []
