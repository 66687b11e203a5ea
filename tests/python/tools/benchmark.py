"""Measures the Python package on a GPU. Needs PyTorch, CuPy, cv2, and `stereoscope` on PATH.

pixels  whether a slow consumer sees what `export` saves
cost    microseconds a pair, against a C++ loop on the same capture
rate    pairs a second, against cv2.cvtColor, cv2.remap and an upload
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy

import stereoscope
from consumers import CuPy, NumPy, Torch, read_slowly
from rig_files import Rig

Loop = Callable[[], object]


def compare_pixels(rig: Rig, clients: list[NumPy]) -> bool:
    expected = list(rig.exported(rig.folder / "exported"))
    all_equal = True
    for client in clients:
        with rig.open(device=client.device) as capture:
            seen = read_slowly(client, capture, (rig.count, *expected[0].shape))
        equal = sum(map(numpy.array_equal, seen, expected))
        print(f"pixels, {type(client).__name__}: {equal} of {rig.count} pairs equal export's")
        all_equal &= equal == rig.count
    return all_equal


def time_in_turns(
    loops: dict[str, Loop], pairs: int, rounds: int, finish: Loop
) -> dict[str, float]:
    """Each loop's median microseconds a pair. The first round only warms up."""
    times: dict[str, list[float]] = {name: [] for name in loops}
    for _ in range(rounds + 1):
        for name, loop in loops.items():
            start = time.perf_counter()
            loop()
            finish()
            times[name].append(1e6 * (time.perf_counter() - start) / pairs)
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def read_all(capture: stereoscope.Capture, client: NumPy | None) -> None:
    capture.seek(0)
    for pair in capture:
        if client is not None:
            _kept = client.take(pair.left), client.take(pair.right)


def measure_cost(rig: Rig, clients: list[NumPy], rounds: int) -> None:
    with rig.open(device=clients[0].device) as capture:

        def in_cpp() -> None:
            capture.seek(0)
            assert capture._core.take_in_cpp() == rig.count

        loops: dict[str, Loop] = {"C++": in_cpp, "Python": partial(read_all, capture, None)}
        for client in clients:
            loops[f"Python, both eyes to {type(client).__name__}"] = partial(
                read_all, capture, client
            )
        times = time_in_turns(loops, rig.count, rounds, clients[0].finish)
    for name, micros in times.items():
        extra = micros - times["C++"]
        print(
            f"cost, 2 x {rig.size[0]}x{rig.size[1]}, {name}: {micros:.1f} us a pair, "
            f"{extra:+.1f} us, {extra / times['C++']:+.1%}"
        )


def measure_rate(rig: Rig, client: NumPy, rounds: int) -> None:
    frames = [(rig.frame(index, 0), rig.frame(index, 1)) for index in range(rig.count)]
    uploaded = [(client.upload(left), client.upload(right)) for left, right in frames]
    maps = stereoscope.read_calibration(rig.calib).maps
    opencv: Any = cv2

    def with_opencv(tables: Any) -> None:
        for pair in frames:
            for frame, (x, y) in zip(pair, tables, strict=True):
                colour = opencv.cvtColor(frame, opencv.COLOR_BayerRGGB2RGB)
                client.upload(opencv.remap(colour, x, y, opencv.INTER_LINEAR))

    with rig.open(device=client.device) as files, rig.for_frames(device=client.device) as pushed:

        def push_all(pairs: Any) -> None:
            for left, right in pairs:
                pair = pushed.push(left, right)
                _kept = client.take(pair.left), client.take(pair.right)

        fixed_point = [opencv.convertMaps(x, y, opencv.CV_16SC2) for x, y in maps]
        loops: dict[str, Loop] = {
            "cv2, frames in memory": partial(with_opencv, maps),
            "cv2, frames in memory, fixed-point maps": partial(with_opencv, fixed_point),
            "ours, from files": partial(read_all, files, client),
            "ours, pushed from NumPy": partial(push_all, frames),
            f"ours, pushed from {client.device}": partial(push_all, uploaded),
        }
        times = time_in_turns(loops, rig.count, rounds, client.finish)
        print(f"rate: {files.mode}; cv2 {opencv.__version__} on {opencv.getNumThreads()} threads")
    for name, micros in times.items():
        ratio = times["cv2, frames in memory"] / micros
        print(f"rate, 2 x {rig.size[0]}x{rig.size[1]}, {name}: {1e6 / micros:.0f}/s, {ratio:.1f} x")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--part", action="append", choices=["pixels", "cost", "rate"])
    parser.add_argument("--trial", action="store_true", help="small frames on the CPU, with NumPy")
    arguments = parser.parse_args()
    parts = arguments.part or ["pixels", "cost", "rate"]
    trial = arguments.trial
    clients = [NumPy()] if trial else [Torch(), CuPy()]
    rounds = 1 if trial else 7
    equal = True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "pixels" in parts:
            rig = Rig(folder / "many", *(((64, 48), 30) if trial else ((640, 480), 1000)))
            equal = compare_pixels(rig, clients)
        large = Rig(folder / "large", *(((64, 48), 5) if trial else ((2448, 2048), 100)))
        if "cost" in parts:
            measure_cost(large, clients, 3 * rounds)
            # Here no GPU work hides the cost.
            measure_cost(Rig(folder / "small", (64, 48), 20 if trial else 2000), clients, rounds)
        if "rate" in parts:
            measure_rate(large, clients[0], rounds)
    return 0 if equal else 1


if __name__ == "__main__":
    sys.exit(main())
