"""Runs `stereoscope publish` for the streams' benchmark and soak."""

from __future__ import annotations

import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Publisher:
    def __init__(self, process: subprocess.Popen[bytes], log: Path) -> None:
        assert process.stdin and process.stdout
        self.process = process
        self.input = process.stdin
        self.output = process.stdout
        self.log = log

    def url(self) -> str:
        """Waits until it serves RTSP."""
        deadline = time.monotonic() + 60
        while not (found := re.search(r"serving (rtsp://\S+)", self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"it does not serve:\n{self.log.read_text()}")
            time.sleep(0.05)
        return found[1]


@contextmanager
def publishing(program: str, *words: str) -> Iterator[Publisher]:
    """At the end it gets Ctrl-C, and must exit with 0."""
    with tempfile.NamedTemporaryFile() as log:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            [program, "publish", *words], stdin=pipe, stdout=pipe, stderr=log
        )
        try:
            yield Publisher(process, Path(log.name))
            process.send_signal(signal.SIGINT)
            if status := process.wait(60):
                raise SystemExit(f"it ended with {status}:\n{Path(log.name).read_text()}")
        finally:
            process.kill()
            process.wait()
