"""Holds the Windows program, under Wine, to what the Linux program does with the same real files.

tests/platforms/with-wine python windows_twin.py LINUX_PROGRAM WINDOWS_PROGRAM SCREENSHOT_FOLDER
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

LINUX = [Path(sys.argv[1]).resolve()]
WINDOWS = ["wine", Path(sys.argv[2]).resolve()]
SCREENSHOTS = Path(sys.argv[3]).resolve()
DATA = Path(os.environ["STEREOSCOPE_DATA"]).resolve()
WIDE = DATA / "raw/ros_wide_stereo/derived"
BAYER_PAIRS = [WIDE / "left*.pgm", WIDE / "right*.pgm", "--bayer", "bggr"]
RECTIFIED = [*BAYER_PAIRS, "--calib", WIDE / "stereo_calib.yml"]
BUMBLEBEE = DATA / "stereo/boofcv_bumblebee2"


def command(program, *words):
    """Windows gets each path with a drive and backslashes."""

    def spelt(word):
        native = program is WINDOWS and isinstance(word, Path)
        return "Z:" + str(word).replace("/", "\\") if native else str(word)

    return [*program, *map(spelt, words)]


def run(program, *words, **options):
    done = subprocess.run(command(program, *words), capture_output=True, check=False, **options)
    assert done.returncode == 0, (words, done.stderr.decode())
    return done


def pictures_in(folder):
    return {file.name: np.asarray(Image.open(file), int) for file in sorted(folder.glob("*.png"))}


def largest_difference(one, other):
    assert one and one.keys() == other.keys(), (list(one), list(other))
    return max(int(np.abs(one[name] - other[name]).max()) for name in one)


def exported(program, *words, **options):
    folder = Path(tempfile.mkdtemp(prefix="Größe 立体 ", dir="."))
    run(program, "export", *words, "-o", folder.resolve(), **options)
    return pictures_in(folder)


def check_fallback():
    machine = json.loads(run(WINDOWS, "info", "--json").stdout)["machine"]
    assert machine["system"].startswith("Windows") and machine["build"]["cuda"]
    assert machine["auto_passed_over"][0] == "cuda: no NVIDIA driver is loaded"
    missing = {name for name, part in machine["optional_parts"].items() if not part["available"]}
    assert missing == {"fastdds", "gstreamer", "opencv_cuda", "rtsp_server", "v4l2"}, missing
    log = run(WINDOWS, "export", "demo", "--frames", "1", "-o", "fallback").stderr.decode()
    assert "no NVIDIA driver is loaded" in log, log
    print(f"{machine['system']}: {log.splitlines()[0]}")


def check_exports():
    colour = ["--white-balance", "1.4,1.8", "--gamma", "srgb"]
    cases = {
        f"{engine}, {method}": [*RECTIFIED, "--engine", engine, "--demosaic", method]
        for engine in ("cpu", "gl")
        for method in ("bilinear", "malvar", "directional", "best")
    } | {
        "colour": [*RECTIFIED, *colour],
        "JPEG pairs": [BUMBLEBEE / "*_left.jpg", BUMBLEBEE / "*_right.jpg"]
        + ["--calib", BUMBLEBEE / "derived/stereo_calib.yml"],
        "DNG": [DATA / "raw/dng/colorchart.dng"],
        "TIFF": [DATA / "raw/seeing_through_fog/cam_stereo_left.tiff", "--bayer", "gbrg"],
    }
    for name, words in cases.items():
        theirs = exported(WINDOWS, *words)
        difference = largest_difference(exported(LINUX, *words), theirs)
        print(f"export, {name}: {len(theirs)} pictures, at most {difference} from Linux's")
        assert difference <= 1


def check_recordings():
    expected = exported(LINUX, *RECTIFIED)
    for writer, reader, name in [(LINUX, WINDOWS, "Linux"), (WINDOWS, LINUX, "Windows")]:
        for compression in ("none", "zstd"):
            file = Path(f"prise é {name} {compression}.mcap").resolve()
            run(writer, "record", *RECTIFIED, "--compression", compression, "-o", file)
            assert largest_difference(expected, exported(reader, file)) <= 1
        print(f"recordings from {name} open on the other, with their calibration")


def check_pipes():
    frames = bytes(range(256)) * 48
    words = ["-", "--size", "64x64", "--engine", "cpu"]
    piped = [exported(program, *words, input=frames) for program in (LINUX, WINDOWS)]
    assert len(piped[0]) == 3 and largest_difference(*piped) == 0
    words = ["publish", *words, "--to", "-"]
    assert run(WINDOWS, *words, input=frames).stdout == run(LINUX, *words, input=frames).stdout
    print("pipes in and out keep every byte")


def xdotool(*words):
    done = subprocess.run(["xdotool", *words], capture_output=True, text=True, check=False)
    return done.stdout.strip()


def grab(window):
    dump = subprocess.check_output(["xwd", "-silent", "-nobdrs", "-id", window])
    fields = struct.unpack_from(">25I", dump)
    width, height, stride = fields[4], fields[5], fields[12]
    rows = np.frombuffer(dump[-stride * height :], np.uint8).reshape(height, -1, 4)
    return rows[:, :width, 2::-1].astype(int)


def eventually(what, holds):
    limit = time.monotonic() + 60
    while not (result := holds()):
        assert time.monotonic() < limit, f"this did not come: {what}"
        time.sleep(0.03)
    return result


def check_window(engine):
    pictures = exported(LINUX, *RECTIFIED, "--engine", engine)
    eyes = [[pictures[f"{eye}_{i:06}.png"] for eye in ("left", "right")] for i in range(6)]
    height, width = eyes[0][0].shape[:2]
    words = [*RECTIFIED, "--engine", engine, "--fps", "3", "--window", f"{2 * width}x{height}"]
    log = Path(f"{engine}.log")
    with log.open("w") as errors:
        viewer = subprocess.Popen(
            command(WINDOWS, *words, "--no-overlay", "-v", "--json"),
            stdout=subprocess.PIPE,
            stderr=errors,
        )
    try:
        search = ["search", "--onlyvisible", "--name", "^Stereoscope .*kernels"]
        window = eventually("a window", lambda: xdotool(*search))
        xdotool("windowmove", window, "0", "0", "windowfocus", window, "mousemove", "9", "9")

        def press(key, notice):
            before = len(log.read_text())
            xdotool("key", key)
            eventually(notice, lambda: notice in log.read_text()[before:])

        def pair_on_show():
            shown = grab(window)
            same = [np.abs(shown - np.hstack(pair)).max() <= 1 for pair in eyes]
            return {index for index, is_same in enumerate(same) if is_same}

        def watch_every_pair():
            seen = set()
            eventually("each pair", lambda: seen.update(pair_on_show()) or len(seen) == len(eyes))

        watch_every_pair()
        press("v", "Vsync off")
        watch_every_pair()
        press("space", "Paused")
        time.sleep(0.5)
        (index,) = eventually("a paused pair", pair_on_show)
        for _ in eyes:
            press("Right", "Step on")
            index = (index + 1) % len(eyes)
            eventually(f"pair {index}", lambda wanted=index: pair_on_show() == {wanted})
        press("l", "side-by-side-half")
        eventually("another layout", lambda: not pair_on_show())
        press("shift+l", "side-by-side\n")
        eventually("the first layout", lambda: pair_on_show() == {index})
        press("Tab", "Overlay on")
        eventually("the overlay", lambda: not pair_on_show())
        Image.fromarray(grab(window).astype(np.uint8)).save(SCREENSHOTS / f"windows-{engine}.png")
        xdotool("key", "Escape")
        result = json.loads(viewer.communicate(timeout=60)[0])
        assert viewer.returncode == 0 and result["engine"] == engine and result["vsync"] == "off"
    finally:
        viewer.kill()
    print(f"the window, {engine}: every pair read back within 1 level; V, L and stepping work")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        check_fallback()
        check_exports()
        check_recordings()
        check_pipes()
        check_window("cpu")
        check_window("gl")
