"""Streams to readers that come, stall and vanish. See scripts/soak-streams."""

from __future__ import annotations

import os
import random
import re
import socket
import struct
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from publishing import Publisher, publishing

WIDTH, HEIGHT, FPS = 256, 96, 15
GSTREAMER_PORT = 18554
# In ten minutes, a leak of one picture a round, or of 10 kB a client, is more than this.
MOST_GROWTH_MB = 4


class Usage(NamedTuple):
    megabytes: float
    descriptors: int
    threads: int


def usage_of(publisher: Publisher) -> Usage:
    """At its quietest in a second, as what a reader had is let go a little after it has left."""
    folder = Path(f"/proc/{publisher.process.pid}")
    samples = []
    for _ in range(10):
        time.sleep(0.1)
        pages = int((folder / "statm").read_text().split()[1])
        descriptors, threads = (len(os.listdir(folder / name)) for name in ("fd", "task"))
        samples.append(Usage(pages * os.sysconf("SC_PAGE_SIZE") / 1e6, descriptors, threads))
    return min(samples, key=lambda usage: usage.descriptors)


def connect(stack: ExitStack, port: int) -> socket.socket:
    """Its buffer fills soon, and it closes with a reset, as when a program is killed."""
    connection = stack.enter_context(socket.socket())
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.settimeout(20)
    connection.connect(("127.0.0.1", port))
    return connection


def receive(connection: socket.socket, seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        if not connection.recv(1 << 16):
            raise RuntimeError("the stream has ended")


class RtspClient:
    def __init__(self, stack: ExitStack, url: str) -> None:
        self.stack, self.url, self.session = stack, url, ""
        self.connection = self.video = connect(stack, urlsplit(url).port or 0)
        self.ask("DESCRIBE")

    def ask(self, method: str, path: str = "", header: str = "") -> None:
        request = f"{method} {self.url}{path} RTSP/1.0\r\nCSeq: 1\r\n{self.session}{header}\r\n"
        self.connection.sendall(request.encode())
        reply = b""
        while not (found := re.search(rb"(?s)RTSP/1\.0 (\d+).*?\r\n\r\n", reply)):
            reply += (more := self.connection.recv(1 << 16))
            if not more:
                raise RuntimeError(f"{method} has no reply")
        if found[1] != b"200":
            raise RuntimeError(f"{method} is refused: {found[0]!r}")
        if session := re.search(rb"Session: [^;\r]+", found[0]):
            self.session = session[0].decode() + "\r\n"

    def play(self, udp: bool) -> RtspClient:
        transport = "RTP/AVP/TCP;unicast;interleaved=0-1"
        if udp:
            self.video, control = (
                self.stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(2)
            )
            for each in (self.video, control):
                each.bind(("127.0.0.1", 0))
                each.settimeout(20)
            ports = f"{self.video.getsockname()[1]}-{control.getsockname()[1]}"
            transport = f"RTP/AVP;unicast;client_port={ports}"
        self.ask("SETUP", "/stream=0", f"Transport: {transport}\r\n")
        self.ask("PLAY")
        return self


def rtsp_round(publisher: Publisher) -> None:
    url = publisher.url()
    with ExitStack() as stack:
        RtspClient(stack, url)  # It never plays.
        RtspClient(stack, url).play(udp=False)  # It never reads.
        receive(RtspClient(stack, url).play(udp=True).video, 0.5)
        for udp in (False, True):
            polite = RtspClient(stack, url).play(udp)
            receive(polite.video, 1.5)
            polite.ask("TEARDOWN")


def gstreamer_round(_: Publisher) -> None:
    with ExitStack() as stack:
        connect(stack, GSTREAMER_PORT)  # It never reads.
        receive(connect(stack, GSTREAMER_PORT), 2)


def pipe_round(publisher: Publisher) -> None:
    size = FPS * WIDTH * HEIGHT * 3 // 2
    if len(publisher.output.read(size)) < size:
        raise RuntimeError("the stream has ended")
    time.sleep(1)


def soak(program: str, words: list[str], one: Callable[[Publisher], None], seconds: float) -> bool:
    with publishing(program, *words) as publisher:
        # Its last target is a server, so this waits until all are open.
        publisher.url()
        usages, rounds = [], 0
        # The first third fills the pools and the allocator's arenas.
        for length in (seconds / 3, 2 * seconds / 3):
            end = time.monotonic() + length
            while time.monotonic() < end:
                one(publisher)
                rounds += 1
            usages.append(usage_of(publisher))
    before, after = usages
    flat = (
        after.megabytes - before.megabytes < MOST_GROWTH_MB
        and after.descriptors <= before.descriptors
        # GLib keeps a few idle threads for a while.
        and after.threads <= before.threads + 4
    )
    print(
        f"{one.__name__}: {rounds} rounds, {before.megabytes:.1f} to {after.megabytes:.1f} MB, "
        f"{before.descriptors} to {after.descriptors} descriptors, "
        f"{before.threads} to {after.threads} threads: {'flat' if flat else 'GROWING'}"
    )
    return flat


def main() -> None:
    program, seconds = sys.argv[1], float(sys.argv[2])
    sink = f"tcpserversink host=127.0.0.1 port={GSTREAMER_PORT} sync=false"
    targets = {
        rtsp_round: [],
        gstreamer_round: ["--to", f"gst:{sink} buffers-soft-max=5 recover-policy=latest"],
        pipe_round: ["--to", "-"],
    }
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(targets)) as pool:
        # Noise fills the bit rate, and so a stalled client's buffers.
        frames = Path(folder, "noise.raw")
        frames.write_bytes(random.Random(1).randbytes(20 * WIDTH * HEIGHT))
        words = [str(frames), "--size", f"{WIDTH}x{HEIGHT}", "--pixel-format", "BayerRG8"]
        words += ["--split", "side-by-side", "--fps", str(FPS), "--bitrate", "2"]
        runs = [
            pool.submit(soak, program, [*words, *to, "--to", "rtsp://:0"], one, seconds)
            for one, to in targets.items()
        ]
        flat = [run.result() for run in runs]
    if not all(flat):
        raise SystemExit("a stream's use of the machine grows")


if __name__ == "__main__":
    main()
