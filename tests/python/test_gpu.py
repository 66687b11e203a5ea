"""These skip without CUDA, PyTorch or CuPy, unless STEREOSCOPE_NO_SKIP is set."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest
from numpy.testing import assert_array_equal

import stereoscope
from consumers import CuPy, Torch, read_slowly


def lacking(reason):
    (pytest.fail if "STEREOSCOPE_NO_SKIP" in os.environ else pytest.skip)(str(reason))


@pytest.fixture(params=[Torch, CuPy])
def client(request, rig):
    try:
        rig.open(device="cuda").close()
        made = request.param()
    except (stereoscope.DeviceError, ImportError) as failure:
        lacking(failure)
    # Loading a kernel waits for the GPU, which would hide a race.
    made.dawdle(1)
    made.zeros((64, 96, 3))[...] = made.zeros((64, 96, 4))[..., :3]
    made.zeros((64, 96))[...] = made.zeros((64, 96))
    made.finish()
    return made


def test_a_slow_consumer_sees_what_export_saves(client, rig, exported):
    with rig.open(device="cuda") as capture:
        assert_array_equal(read_slowly(client, capture, (rig.count, 2, 64, 96, 3)), exported)


def test_tensors_share_the_pairs_memory(client, rig, exported):
    with rig.open(device="cuda:0") as capture:
        image = capture.read().left
    assert (image.device, image.__dlpack_device__()) == ("cuda:0", (2, 0))
    assert_array_equal(image.copy_to_numpy()[..., :3], exported[0][0])
    assert_array_equal(numpy.from_dlpack(image, device="cpu")[..., :3], exported[0][0])
    client.take(image)[...] = 7
    client.finish()
    assert (image.copy_to_numpy() == 7).all()
    with pytest.raises(TypeError, match="on the GPU"):
        numpy.asarray(image)
    for stream in (None, -1, 1, 2):
        assert "dltensor" in repr(image.__dlpack__(stream=stream))


@pytest.mark.parametrize("when", ["before", "on the stream"])
@pytest.mark.parametrize("closes", [False, True])
def test_memory_waits_for_work_queued_before_the_drop(client, rig, exported, when, closes):
    seen = client.zeros((64, 96, 3))
    with rig.open(device="cuda", most_held=2) as capture:
        # Later pairs then allocate nothing, which could wait for the GPU too.
        for _ in range(10):
            client.take(capture.read().left)
        image = capture.read().left
        tensor = client.take(image) if when == "before" else None
        client.finish()
        with client.side_stream():
            tensor = client.take(image) if tensor is None else tensor
            client.dawdle(300)
            seen[...] = tensor[..., :3]
        if closes:
            capture.close()
        del image, tensor
        with rig.open(device="cuda") if closes else capture as more:
            for pair in more:
                client.take(pair.left)
    client.finish()
    assert_array_equal(client.download(seen), exported[10][0])


def test_the_consumers_stream_waits_for_ours(client, rig, exported):
    seen = client.zeros((64, 96, 3))
    with rig.open(device="cuda") as capture:
        for _ in range(10):
            client.take(capture.read().left)
        # The fence for pair 9 includes this, and holds up pair 11.
        with client.side_stream():
            client.dawdle(300)
        client.take(capture.read().left)
        with client.side_stream():
            seen[...] = client.take(capture.read().left)[..., :3]
        client.finish()
    assert_array_equal(client.download(seen), exported[11][0])


def test_tensors_hold_their_pairs(client, rig):
    with rig.open(device="cuda", most_held=3) as capture:
        for _ in range(3):
            held = [client.take(capture.read().left)[0] for _ in range(3)]
            with pytest.raises(stereoscope.TooManyHeldError):
                capture.read()
            held.clear()


@pytest.mark.parametrize("options", [{"device": "cuda"}, {"device": "cpu"}])
def test_pushed_tensors_are_read_after_their_streams_work(client, rig, exported, options):
    wide = client.upload(numpy.hstack([rig.frame(5, 0), rig.frame(5, 1)]))
    left = client.upload(rig.frame(5, 0))
    late = client.zeros((64, 96))
    with rig.for_frames(**options) as capture:
        capture.push(late, late)
        client.finish()
        with client.side_stream():
            client.dawdle(200)
            late[...] = left
            pair = capture.push(late, wide[:, 96:])
        with pytest.raises(stereoscope.UsageError, match="not contiguous"):
            capture.push(late, wide[:, ::2])
        with pytest.raises(stereoscope.UsageError, match="the right frame is"):
            capture.push(late, wide)
    for eye, image in enumerate((pair.left, pair.right)):
        assert_array_equal(image.copy_to_numpy()[..., :3], exported[5][eye])


def test_depth_and_automatic_colour_are_those_of_host_output(client, rig):
    options = {"depth_maps": "points", "disparities": 16, "white_balance": "auto", "frames": 5}
    with rig.open(device="cuda", **options) as on_gpu, rig.open(**options) as on_host:
        for one, other in zip(on_gpu, on_host, strict=True):
            for name in ("left", "disparity", "confidence", "metres", "points"):
                seen = client.download(client.take(getattr(one, name)))
                assert_array_equal(seen, numpy.asarray(getattr(other, name)))


def test_another_thread_reads_and_drops(client, rig, exported):
    def read(capture):
        return client.download(client.take(capture.read().right))[..., :3]

    with rig.open(device="cuda") as capture:
        for index in range(4):
            with ThreadPoolExecutor() as pool:
                assert_array_equal(pool.submit(read, capture).result(), exported[index][1])


def test_the_example_runs():
    try:
        Torch()
    except ImportError as failure:
        lacking(failure)
    example = Path(__file__).parents[2] / "examples/feed_pytorch.py"
    lines = subprocess.check_output([sys.executable, example], text=True).splitlines()
    assert len(lines) == 10
    assert lines[9].startswith("pair 9: (1, 1, 600, 960)")
