import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from numpy.testing import assert_array_equal

import stereoscope


def run_python(code, *arguments):
    words = [sys.executable, "-c", f"import os, sys, threading, numpy, stereoscope\n{code}"]
    return subprocess.run(
        [*words, *arguments], capture_output=True, text=True, timeout=60, check=False
    )


@pytest.fixture
def ctrl_c_soon():
    # The timer's thread needs the GIL, so it fires only if the wait has released that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    yield timer.start
    timer.cancel()
    signal.signal(signal.SIGINT, before)


def test_a_wait_ends_at_its_timeout_or_at_ctrl_c(silent_pipe, ctrl_c_soon):
    with stereoscope.open(silent_pipe) as capture:
        assert capture.read().index == 0
        with pytest.raises(TimeoutError):
            capture.read(timeout=0.01)
        with pytest.raises(KeyboardInterrupt):
            ctrl_c_soon()
            capture.read()


def test_ctrl_c_ends_a_check(silent_pipe, ctrl_c_soon):
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_soon()
        stereoscope.check(silent_pipe)


def test_ctrl_c_ends_an_open_that_waits(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    code = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    stereoscope.open(sys.argv[1])
except KeyboardInterrupt:
    print("interrupted")
"""
    result = run_python(code, tmp_path / "pipe")
    assert (result.returncode, result.stdout, result.stderr) == (0, "interrupted\n", "")


def test_another_thread_ends_a_loop_by_closing(silent_pipe):
    with stereoscope.open(silent_pipe) as capture, ThreadPoolExecutor() as pool:
        capture.read()
        waiting = pool.submit(list, capture)
        with pytest.raises(TimeoutError):
            waiting.result(0.5)
        assert capture.eyes == 1
        capture.close()
        assert waiting.result(30) == []


def test_threads_share_the_pairs_of_one_capture(rig, exported):
    def take_some(capture):
        return [(pair.index, numpy.array(pair.left)[..., :3]) for pair in capture]

    with rig.open() as capture, ThreadPoolExecutor() as pool:
        taken = [item for some in pool.map(take_some, [capture] * 3) for item in some]
    assert sorted(index for index, _ in taken) == list(range(rig.count))
    for index, pixels in taken:
        assert_array_equal(pixels, exported[index][0])


def test_the_interpreter_ends_cleanly_with_work_going_on(rig, silent_pipe, tmp_path):
    code = """
waiting = stereoscope.open(sys.argv[1])
threading.Thread(target=list, args=(waiting,), daemon=True).start()
recording = stereoscope.open(sys.argv[2], size=(96, 64), record=sys.argv[3], frames=3)
kept = [numpy.from_dlpack(pair.left) for pair in recording]
def churn():
    while True:
        kept[0].sum(), pair.left.copy_to_numpy()
pair = stereoscope.open(sys.argv[2], size=(96, 64), real_time=True).read()
threading.Thread(target=churn, daemon=True).start()
"""
    result = run_python(code, silent_pipe, rig.sources[0], tmp_path / "take.mcap")
    assert (result.returncode, result.stderr) == (0, "")
    with stereoscope.open(tmp_path / "take.mcap") as capture:
        assert len(capture) == 3


def test_a_forked_child_is_refused_and_does_not_hang(rig):
    code = """
capture = stereoscope.open(sys.argv[1], size=(96, 64), engine="cpu")
capture.read()
if os.fork() == 0:
    try:
        capture.read()
    except stereoscope.UsageError as failure:
        print(failure, flush=True)
    with stereoscope.open(sys.argv[1], size=(96, 64), engine="cpu") as own:
        print(own.read().index, flush=True)
    sys.exit()
print(os.wait()[1], capture.read().index)
"""
    lines = run_python(code, rig.sources[0]).stdout.splitlines()
    assert "fork" in lines[0]
    assert lines[1:] == ["0", "0 1"]
