import logging
import os
import pickle
import shutil

import numpy
import pytest
from numpy.testing import assert_array_equal

import stereoscope
from stereoscope import KeywordError, UsageError
from stereoscope._table import in_keywords


def test_python_values_say_what_the_flags_say(rig, tmp_path):
    words = "--white-balance auto --colour-matrix 0,1,0,1,0,0,0,0,0.5 --gamma 2.2 --match-gain "
    words += "--flip horizontal,none --rotate 180 --black 16 --no-rectify"
    expected = list(rig.exported(tmp_path / "out", *words.split()))
    with rig.open(
        white_balance="auto",
        color_matrix=numpy.array([[0, 1, 0], [1, 0, 0], [0, 0, 0.5]]),
        gamma=numpy.float64(2.2),
        match_gain=True,
        flip=["horizontal", "none"],
        rotate=180,
        black=16.0,
        rectify=False,
        white=None,
    ) as capture:
        seen = [numpy.stack([pair.left, pair.right])[..., :3] for pair in capture]
    assert_array_equal(seen, expected)


def test_keywords_overrule_a_config_file_that_serves_the_window_too(rig, tmp_path):
    config = tmp_path / "rig.toml"
    sources = [str(source) for source in rig.sources]
    config.write_text(f'sources = {sources}\nsize = "96x64"\nframes = 9\nlayout = "rows"\n')
    with stereoscope.open(config=config) as plain, stereoscope.open(config=config, frames=2) as two:
        assert (len(plain), len(two)) == (9, 2)


@pytest.mark.parametrize(
    ("options", "error", "words", "option"),
    [
        ({"bayr": "rggb"}, KeywordError, r"no keyword bayr=\. Did you mean bayer=\?", "bayr"),
        ({"devise": None}, KeywordError, "Did you mean device=", "devise"),
        ({"bayer": "rgbg"}, UsageError, "^bayer= cannot be 'rgbg'", "bayer"),
        ({"white_balance": (1, 99)}, UsageError, "^white_balance= cannot be", "white_balance"),
        ({"match_gain": "no"}, KeywordError, "True or False", "match_gain"),
        ({"gamma": True}, KeywordError, "gamma= cannot be True", "gamma"),
        ({"calib": []}, KeywordError, "calib= cannot be", "calib"),
        ({"calib": "a\0b"}, KeywordError, "null character", "calib"),
        ({"layout": "rows"}, KeywordError, "no effect on open", "layout"),
        ({"output": "out"}, KeywordError, "no effect on open", "output"),
        ({"stats": "s.json"}, KeywordError, "no effect on open", "stats"),
        ({"verbose": True}, KeywordError, "logging", "verbose"),
        ({"fill": True}, KeywordError, "without depth_maps=", "fill"),
        ({"duration": 1}, KeywordError, "without record=", "duration"),
        ({"depth": True}, KeywordError, "depth_maps=", "depth"),
        ({"engine": "gl"}, KeywordError, "needs a window", "engine"),
        ({"rectify": False, "no_rectify": False}, KeywordError, "Give one", "no_rectify"),
        ({"device": "gpu"}, UsageError, "device= cannot be", "device"),
        ({"device": "cuda:99"}, stereoscope.DeviceError, "cannot be used", "device"),
        ({"most_held": 1}, UsageError, "most_held= cannot be 1", "most_held"),
        ({"size": None}, stereoscope.InputError, 'Give size="WxH", and bits= if', "size"),
        ({"white": 300}, stereoscope.InputError, "^white=300 is above", "white"),
    ],
)
def test_a_failure_has_a_kind_and_names_the_keyword(rig, options, error, words, option):
    with pytest.raises(error, match=words) as failure:
        rig.open(**options)
    assert failure.value.option == option
    copy = pickle.loads(pickle.dumps(failure.value))
    assert (type(copy), str(copy), copy.option) == (error, str(failure.value), option)


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("Check --size, --bits and --pixel-format.", "Check size=, bits= and pixel_format=."),
        ("Try --split side-by-side.", 'Try split="side-by-side".'),
        ("--size 640x480 --bits 8; --size 2x2", 'size="640x480" bits=8; size="2x2"'),
        ("Give -o rig.yml, or add --overwrite", 'Give output="rig.yml", or add overwrite=True'),
        ("cannot read a/--bits or '--size' or --bits.pgm", None),
        ("run `stereoscope view --bayer rggb` with --unknown", None),
    ],
)
def test_flags_become_keywords_and_other_text_stays(message, reworded):
    assert in_keywords(message) == (reworded or message)


def test_names_need_not_be_utf8_and_passwords_stay_hidden(rig, tmp_path):
    odd = os.fsencode(tmp_path) + b"/\xff%s.raw"
    with pytest.raises(stereoscope.InputError, match="\ufffd%s.raw"):
        stereoscope.open(odd)
    shutil.copy(os.fsencode(rig.sources[0]), odd)
    with stereoscope.open(os.fsdecode(odd), size="96x64") as capture:
        assert len(capture) == rig.count
    with pytest.raises(UsageError, match=r"me:\*\*\*@"):
        rig.open(bayer="rtsp://me:secret@camera")


def test_the_log_goes_to_logging(rig, caplog, capfd):
    rig.open(calib=None, calib_keys={"K1": "a"}, fps=5, exposure=100, region=(0, 0, 8, 8)).close()
    warnings = [line for name, level, line in caplog.record_tuples if level == logging.WARNING]
    assert "calib_keys= has no effect without a calibration. Give calib=" in warnings
    assert "the camera's settings have no effect on files" in warnings
    assert any(line.startswith("fps= has no effect") for line in warnings)
    assert capfd.readouterr().err == ""
