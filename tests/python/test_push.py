import numpy
import pytest
from numpy.testing import assert_array_equal

import stereoscope

LAYOUTS = {
    "plain": lambda frame: frame,
    "padded": lambda frame: numpy.pad(frame, ((0, 0), (3, 4)))[:, 3:-4],
    "bottom-up": lambda frame: frame[::-1].copy()[::-1],
    "every other": lambda frame: frame.repeat(2, axis=1)[:, ::2],
    "by columns": numpy.asfortranarray,
    "one channel": lambda frame: frame[..., None],
    "bytes": lambda frame: frame.tobytes(),
    "read-only": lambda frame: numpy.frombuffer(frame.tobytes(), frame.dtype).reshape(frame.shape),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_pushed_frames_give_what_export_saves(rig, exported, layout):
    with rig.for_frames() as capture:
        pair = capture.push(layout(rig.frame(4, 0)), layout(rig.frame(4, 1)), time_ns=123)
    assert_array_equal(numpy.stack([pair.left, pair.right])[..., :3], exported[4])
    assert (pair.index, pair.time_ns) == (0, 123)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_deep_samples_arrive_whole(layout):
    frame = numpy.random.default_rng(2).integers(0, 65536, (10, 12), numpy.uint16)
    with stereoscope.for_frames((12, 10), "Mono16", depth=16) as capture:
        assert_array_equal(numpy.asarray(capture.push(frame, layout(frame)).right)[..., 0], frame)


def test_rgb_split_stride_and_packed_frames():
    rgb = numpy.random.default_rng(3).integers(0, 256, (8, 16, 3), numpy.uint8)
    with stereoscope.for_frames((16, 8), "rgb8", split="side-by-side", stride=64) as capture:
        assert_array_equal(numpy.asarray(capture.push(rgb).right)[..., :3], rgb[:, 8:])
    # In Mono12p, these three bytes are 0xFFF and then 0.
    packed = numpy.tile(numpy.array([0xFF, 0x0F, 0], numpy.uint8), (8, 4))
    with stereoscope.for_frames((8, 8), "Mono12p") as capture:
        assert numpy.asarray(capture.push(packed, packed).left)[5, :, 0].tolist() == [255, 0] * 4
        with pytest.raises(stereoscope.UsageError, match=r"need uint8 of shape \(8, 12\)"):
            capture.push(numpy.zeros((8, 8), numpy.uint16), packed)


@pytest.mark.parametrize(
    "wrong",
    [
        numpy.zeros((96, 64), numpy.uint8),
        numpy.zeros((64, 96), numpy.uint16),
        numpy.zeros((64, 96), numpy.int8),
        numpy.zeros((64, 96), numpy.float32),
        numpy.zeros((64, 96), ">u2"),
        numpy.zeros((64, 96, 3), numpy.uint8),
        numpy.zeros((0, 96), numpy.uint8),
        numpy.uint8(1),
        bytes(64 * 96 - 1),
        "left.pgm",
    ],
    ids=lambda wrong: f"{getattr(wrong, 'dtype', type(wrong))}{numpy.shape(wrong)}",
)
def test_a_frame_that_does_not_fit_is_refused(rig, wrong):
    with rig.for_frames() as capture:
        with pytest.raises(stereoscope.UsageError, match="the right frame is"):
            capture.push(rig.frame(0, 0), wrong)
        assert capture.push(rig.frame(0, 0), rig.frame(0, 1)).index == 0


def test_pushing_and_reading_do_not_mix(rig):
    frame = rig.frame(0, 0)
    with rig.for_frames() as pushed, rig.open() as files:
        for call, words in [
            (pushed.read, "no source"),
            (lambda: pushed.push(frame), "both eyes.*split="),
            (lambda: files.push(frame, frame), "has a source"),
        ]:
            with pytest.raises(stereoscope.UsageError, match=words):
                call()
