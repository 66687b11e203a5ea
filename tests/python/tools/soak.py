"""Opens and closes captures, holds and drops arrays, and fails unless memory stays flat. For Linux."""

import argparse
import collections
import contextlib
import itertools
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import stereoscope
from consumers import CuPy, NumPy, Torch
from rig_files import Rig

ALLOWED_GROWTH = {"MB": 4.0, "GPU MB": 4.0, "files": 0, "threads": 0}


def usage(client: NumPy) -> dict[str, float]:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    figures = {
        "MB": pages * os.sysconf("SC_PAGE_SIZE") / 1e6,
        "files": len(os.listdir("/proc/self/fd")),
        "threads": len(os.listdir("/proc/self/task")),
    }
    if isinstance(client, Torch):
        free, total = client.torch.cuda.mem_get_info()
        figures["GPU MB"] = (total - free) / 1e6
    return figures


def visit(rig: Rig, client: NumPy, survivors: collections.deque[Any]) -> None:
    """One client's life. Some of its arrays outlive it."""
    with rig.open(device=client.device, most_held=3) as capture:
        recent: collections.deque[Any] = collections.deque(maxlen=2)
        for pair in capture:
            recent.append(client.take(pair.left))
            assert pair.geometry.Q is not None
        survivors.append(recent[0])
        capture.seek(0)
        with contextlib.suppress(stereoscope.TooManyHeldError):
            list(capture)
    with rig.for_frames(device=client.device) as capture:
        pair = capture.push(client.upload(rig.frame(0, 0)), rig.frame(0, 1))
        survivors.append(client.take(pair.right))
    with contextlib.suppress(stereoscope.InputError):
        stereoscope.open(rig.folder / "absent.pgm")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--gpu", action="store_true", help="with PyTorch and CuPy too")
    parser.add_argument("--rest", type=float, default=0.9, help="the share of the time to sleep")
    arguments = parser.parse_args()
    clients = [Torch(), CuPy(), NumPy()] if arguments.gpu else [NumPy()]
    survivors: collections.deque[Any] = collections.deque(maxlen=2 * len(clients))
    samples: list[dict[str, float]] = []
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder), (320, 240) if arguments.gpu else (160, 120), 8)
        end = time.monotonic() + arguments.seconds
        for _ in itertools.takewhile(lambda n: n < 8 or time.monotonic() < end, itertools.count()):
            start = time.monotonic()
            for client in clients:
                visit(rig, client, survivors)
            samples.append(usage(clients[0]))
            time.sleep(min(1, (time.monotonic() - start) * arguments.rest / (1 - arguments.rest)))
    quarter = len(samples) // 4
    flat = True
    for name in samples[0]:
        early = statistics.median(sample[name] for sample in samples[quarter : 2 * quarter])
        late = statistics.median(sample[name] for sample in samples[-quarter:])
        print(f"{name}: {early:.1f} in the second quarter, {late:.1f} in the last")
        flat &= late - early <= ALLOWED_GROWTH[name]
    print(f"{'flat' if flat else 'NOT FLAT'} over {2 * len(samples) * len(clients)} captures")
    return 0 if flat else 1


if __name__ == "__main__":
    sys.exit(main())
