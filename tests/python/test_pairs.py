import gc
import json
import subprocess

import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import stereoscope
from consumers import NumPy, read_slowly
from rig_files import BASELINE_M, DISPARITY, Rig


def test_a_slow_consumer_sees_what_export_saves(rig, exported):
    with rig.open() as capture:
        seen = read_slowly(NumPy(), capture, (rig.count, 2, 64, 96, 3))
    assert_array_equal(seen, exported)
    assert not numpy.array_equal(exported[0], exported[1])


@pytest.mark.parametrize(("bits", "dtype", "scale"), [(8, numpy.uint8, 1), (16, numpy.uint16, 257)])
def test_grey_frames_keep_their_samples(rig, bits, dtype, scale):
    with rig.open(bayer="mono", calib=None, depth=bits) as capture:
        image = capture.read().right
    pixels = numpy.asarray(image)
    assert (image.shape, image.dtype, image.device) == ((64, 96, 4), dtype, "cpu")
    assert (pixels.shape, pixels.dtype) == (image.shape, dtype)
    assert_array_equal(pixels[..., 1], rig.frame(0, 1).astype(dtype) * scale)


def test_every_way_out_shares_the_memory_unless_a_copy_is_asked_for(rig):
    with rig.open() as capture:
        image = capture.read().left
    pixels = numpy.asarray(image)
    for view in (numpy.from_dlpack(image), numpy.asarray(memoryview(image)), image.__array__()):
        assert view.ctypes.data == pixels.ctypes.data
        assert view.shape == pixels.shape
    copies = (numpy.array(image), numpy.from_dlpack(image, copy=True), image.copy_to_numpy())
    for copy in (*copies, image.__array__(copy=True), image.__array__(numpy.float32)):
        assert not numpy.shares_memory(copy, pixels)
        assert_array_equal(copy, pixels)
    assert image.__dlpack_device__() == (1, 0)
    assert '"dltensor"' in repr(image.__dlpack__())
    assert "dltensor_versioned" in repr(image.__dlpack__(max_version=(1, 0), dl_device=(1, 0)))
    with pytest.raises(BufferError, match="another device"):
        image.__dlpack__(dl_device=(2, 0))


@pytest.mark.parametrize("view", [numpy.asarray, numpy.from_dlpack, memoryview])
def test_an_array_holds_its_pair_even_after_the_capture(rig, exported, view):
    capture = rig.open(most_held=3)
    first = view(capture.read().left)
    assert sum(1 for _ in capture) == rig.count - 1
    capture.close()
    del capture
    gc.collect()
    assert_array_equal(numpy.asarray(first)[..., :3], exported[0][0])


def test_holding_too_many_is_an_error_that_loses_no_pair(rig):
    with rig.open(most_held=3) as capture:
        held = [numpy.asarray(capture.read().left)[:1] for _ in range(3)]
        with pytest.raises(stereoscope.TooManyHeldError, match="3 pairs.*most_held=") as failure:
            capture.read()
        assert failure.value.option == "most_held"
        held.pop()
        assert capture.read().index == 3


def test_plain_loops_copies_and_cycles_never_hold_too_many(rig):
    with rig.open(most_held=2) as capture:
        copies = []
        for pair in capture:
            left, right = numpy.asarray(pair.left), pair.right
            copies.append(right.copy_to_numpy())
            cycle = [left]
            cycle.append(cycle)
    assert len(copies) == rig.count
    with rig.open(most_held=4, frames=4) as capture:
        assert len(list(capture)) == 4


def test_len_and_seek(rig, exported):
    with rig.open() as capture:
        assert (len(capture), capture.size, capture.eyes) == (rig.count, (96, 64), 2)
        capture.seek(28)
        assert [pair.index for pair in capture] == [28, 29]
        assert capture.read() is None
        capture.seek(numpy.int64(7))
        pair = capture.read()
        assert (pair.index, pair.left.id, pair.time_ns) == (7, 7, None)
        assert_array_equal(numpy.asarray(pair.left)[..., :3], exported[7][0])
        for index in (-1, 30, 2**70):
            with pytest.raises(stereoscope.UsageError, match=f"no pair {index}"):
                capture.seek(index)
    with pytest.raises(stereoscope.UsageError, match="closed"):
        next(capture)
    with rig.open(real_time=True) as endless:
        assert endless
        with pytest.raises(TypeError, match="no known end"):
            len(endless)


def test_times_come_from_the_files(tmp_path):
    stamps = [1_700_000_000_000_000_000 + 50_000_000 * index for index in range(3)]
    for stamp in stamps:
        (tmp_path / f"{stamp}.pgm").write_bytes(b"P5 8 8 255\n" + bytes(64))
    with stereoscope.open(tmp_path / "*.pgm") as capture:
        pairs = list(capture)
    assert [pair.time_ns for pair in pairs] == stamps
    assert pairs[0].geometry.Q is None
    with pytest.raises(stereoscope.UsageError, match="one eye.*split="):
        _ = pairs[0].right


def test_geometry_is_the_programs(rig):
    info = json.loads(subprocess.check_output(["stereoscope", "info", *rig.words(), "--json"]))
    with rig.open() as capture:
        for geometry in (capture.geometry, capture.read().geometry):
            for name in ("P1", "P2", "Q"):
                assert_array_equal(getattr(geometry, name), info["geometry"][name])
            assert geometry.valid[1]._asdict() == info["geometry"]["valid"]["right"]
            assert geometry.rectified and geometry.metres_per_unit == 1
            assert not geometry.Q.flags.writeable
    assert_allclose(1 / geometry.Q[3, 2], BASELINE_M)


def test_depth_finds_the_wall(tmp_path):
    flat = Rig(tmp_path, (96, 64), 1, bend=0)
    with flat.open(bayer="mono", depth_maps="points", disparities=16) as capture:
        pair = capture.read()
    middle = numpy.s_[16:48, 32:80]
    distance = flat.focal_length * BASELINE_M / DISPARITY
    assert_allclose(numpy.median(numpy.asarray(pair.disparity)[middle]), DISPARITY, atol=0.2)
    assert_allclose(numpy.median(numpy.asarray(pair.metres)[middle]), distance, rtol=0.03)
    assert_allclose(numpy.asarray(pair.points)[middle][..., 2], numpy.asarray(pair.metres)[middle])
    assert numpy.median(numpy.asarray(pair.confidence)[middle]) > 0
    assert (pair.points.shape, pair.points.dtype) == ((64, 96, 3), numpy.float32)
    with flat.open() as capture, pytest.raises(stereoscope.UsageError, match='depth_maps="metres"'):
        _ = capture.read().metres


def test_update_changes_later_pairs_alone(rig, exported):
    with rig.open() as capture:
        before = capture.read()
        capture.update(rectify=False)
        after = capture.read()
        with pytest.raises(stereoscope.CalibrationError):
            capture.update(calib=rig.folder / "absent.yml")
        capture.update(rectify=True, calib=rig.calib)
        again = capture.read()
    assert [pair.geometry.rectified for pair in (before, after, again)] == [True, False, True]
    assert_array_equal(numpy.asarray(before.left)[..., :3], exported[0][0])
    assert_array_equal(numpy.asarray(again.left)[..., :3], exported[2][0])


def test_a_recording_plays_the_same_pairs(rig, exported, tmp_path):
    with rig.open(record=tmp_path / "take.mcap", compression="zstd", frames=5) as capture:
        assert sum(1 for _ in capture) == 5
    with stereoscope.open(tmp_path / "take.mcap") as capture:
        assert_array_equal(
            [numpy.array(pair.right)[..., :3] for pair in capture],
            [pair[1] for pair in exported[:5]],
        )
    with pytest.raises(stereoscope.Error, match="overwrite=True"):
        rig.open(record=tmp_path / "take.mcap").read()
