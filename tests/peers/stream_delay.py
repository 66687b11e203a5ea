"""The delay of our RTSP stream. See scripts/bench-stream-delay.

Bayer pairs with a counter in them go into a pipe, as from a camera. Stereoscope demosaics,
rectifies, encodes and serves them. The counter is read from the pictures that FFmpeg decodes.
"""

from __future__ import annotations

import argparse
import math
import statistics
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from publishing import publishing

WIDTH, HEIGHT, FPS = 640, 480, 30
BITS, CELL, LEFT, TOP = 16, 32, 64, 208
TARGET_MS = 100


def matrix(name: str, rows: int, *values: float) -> str:
    shape = f"rows: {rows}, cols: {len(values) // rows}"
    return f"{name}: !!opencv-matrix {{ {shape}, dt: d, data: {list(values)} }}\n"


def calibration() -> str:
    """Its distortion moves the counter by much less than a cell."""
    text = f"%YAML:1.0\n---\nimage_width: {WIDTH}\nimage_height: {HEIGHT}\n"
    for eye in "12":
        text += matrix(f"M{eye}", 3, 600, 0, WIDTH / 2, 0, 600, HEIGHT / 2, 0, 0, 1)
        text += matrix(f"D{eye}", 1, -0.02, 0, 0, 0, 0)
    return text + matrix("R", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1) + matrix("T", 3, -0.1, 0, 0)


def frame_with(counter: int, scene: bytes) -> bytearray:
    """A scene that moves, with a row of the counter's bits and a row of their opposites."""
    start = 2 * counter % WIDTH
    frame = bytearray(scene[start : start + 2 * WIDTH * HEIGHT])
    for line, number in enumerate((counter, ~counter)):
        cells = b"".join(bytes([255 * (number >> bit & 1)]) * CELL for bit in range(BITS))
        for y in range(TOP + line * CELL, TOP + (line + 1) * CELL):
            at = 2 * WIDTH * y + LEFT
            frame[at : at + len(cells)] = cells
    return frame


def counter_in(picture: bytes) -> int:
    def number(line: int) -> int:
        first = 2 * WIDTH * (TOP + line * CELL + CELL // 2) + LEFT + CELL // 2
        return sum((picture[first + bit * CELL] > 127) << bit for bit in range(BITS))

    if number(0) ^ number(1) != (1 << BITS) - 1:
        raise SystemExit("a decoded picture has no readable counter")
    return number(0)


def feed(pipe: IO[bytes], sent: dict[int, float]) -> None:
    scene = bytes(
        int(128 + 60 * math.sin(x / 7 + y / 19) + 60 * math.sin(y / 5 + x * x / 9000))
        for y in range(HEIGHT + 1)
        for x in range(2 * WIDTH)
    )
    due = time.monotonic()
    with suppress(BrokenPipeError):
        for counter in range(1 << BITS):
            frame = frame_with(counter, scene)
            due = max(due + 1 / FPS, time.monotonic())
            time.sleep(max(0, due - time.monotonic()))
            sent[counter] = time.monotonic()
            pipe.write(frame)
            pipe.flush()


def measure(url: str, transport: str, seconds: float, sent: dict[int, float]) -> float:
    """Prints a row, and gives the median in milliseconds."""
    command = (
        f"ffmpeg -nostdin -loglevel error -rtsp_transport {transport} -flags low_delay -threads 1 "
        f"-probesize 32 -analyzeduration 0 -i {url} -vsync 0 -threads 1 -f rawvideo "
        "-pix_fmt yuv420p -flush_packets 1 -"
    )
    size = 2 * WIDTH * HEIGHT * 3 // 2
    delays: dict[int, float] = {}
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE) as player:
        assert player.stdout
        try:
            # The first second's frames have waited for FFmpeg to start.
            for index in range(FPS + round(seconds * FPS)):
                picture = player.stdout.read(size)
                now = time.monotonic()
                if len(picture) < size:
                    raise SystemExit("the stream has ended early")
                if index >= FPS:
                    counter = counter_in(picture)
                    delays[counter] = 1000 * (now - sent[counter])
        finally:
            player.kill()
    median = statistics.median(delays.values())
    p99 = statistics.quantiles(delays.values(), n=100, method="inclusive")[-1]
    lost = max(delays) - min(delays) + 1 - len(delays)
    print(f"{transport:9} {len(delays):6} {lost:5} {median:10.1f} {p99:7.1f}")
    return median


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("program")
    parser.add_argument("--seconds", type=float, default=10)
    arguments, options = parser.parse_known_args()
    words = f"- --size {2 * WIDTH}x{HEIGHT} --pixel-format BayerRG8 --split side-by-side".split()
    sent: dict[int, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        rig = Path(folder, "rig.yml")
        rig.write_text(calibration())
        words += ["--calib", str(rig), "--to", "rtsp://:0", *options]
        with publishing(arguments.program, *words) as publisher:
            threading.Thread(target=feed, args=(publisher.input, sent), daemon=True).start()
            url = publisher.url()
            print(publisher.log.read_text())
            print("transport frames  lost  median ms  p99 ms")
            medians = [measure(url, kind, arguments.seconds, sent) for kind in ("tcp", "udp")]
    if max(medians) >= TARGET_MS:
        raise SystemExit(f"the delay is not under {TARGET_MS} ms")


if __name__ == "__main__":
    main()
