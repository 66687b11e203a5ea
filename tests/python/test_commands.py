import json
import subprocess

import numpy
import pytest
from numpy.testing import assert_allclose

import stereoscope
from rig_files import BASELINE_M


def test_a_calibration_has_the_files_numbers_and_their_maps(rig):
    calibration = stereoscope.read_calibration(rig.calib)
    camera = calibration.cameras[1]
    assert_allclose(camera.K, [[76.8, 0, 47.5], [0, 76.8, 31.5], [0, 0, 1]])
    assert_allclose(camera.D, [rig.bend, 0, 0, 0, 0])
    assert_allclose(calibration.T, [-BASELINE_M, 0, 0])
    assert_allclose(calibration.R, numpy.eye(3), atol=1e-12)
    assert_allclose(camera.P, calibration.geometry.P2)
    assert (camera.model, calibration.info["baseline_m"]) == ("pinhole", BASELINE_M)
    ray = camera.R.T @ numpy.linalg.solve(camera.P[:, :3], [10, 5, 1])
    ideal = ray[:2] / ray[2]
    seen = camera.K @ [*(ideal * (1 + rig.bend * ideal @ ideal)), 1]
    x, y = calibration.maps[1]
    assert_allclose([x[5, 10], y[5, 10]], seen[:2], atol=0.01)


def test_a_missing_calibration_is_a_calibration_error(tmp_path):
    with pytest.raises(stereoscope.CalibrationError, match="absent.yml"):
        stereoscope.read_calibration(tmp_path / "absent.yml")
    with pytest.raises(stereoscope.UsageError, match="no calibration"):
        stereoscope.read_calibration()


def test_check_finds_what_the_program_finds(rig):
    words = ["stereoscope", "check", *rig.words(), "--frames", "2", "--flip", "none,vertical"]
    printed = json.loads(
        subprocess.run([*words, "--json"], capture_output=True, check=False).stdout
    )
    report = stereoscope.check(
        *rig.sources,
        size=rig.size,
        bayer="rggb",
        calib=rig.calib,
        frames=2,
        flip=("none", "vertical"),
    )
    assert report["verdict"] == printed["verdict"] != "passed"
    assert report["pairs"] == 2
    assert [each["code"] for each in report["findings"]] == [
        each["code"] for each in printed["findings"]
    ]
    assert "--" not in json.dumps(report)


@pytest.mark.usefixtures("ceres")
def test_calibrate_finds_the_demos_baseline(tmp_path):
    output = tmp_path / "rig.yml"
    report = stereoscope.calibrate(
        "demo", board="chess:9x6:25mm", output=output, frames=12, model="pinhole5"
    )
    assert report["files"] == [str(output)]
    assert_allclose(numpy.linalg.norm(stereoscope.read_calibration(output).T), 0.12, rtol=0.01)


@pytest.mark.usefixtures("ceres")
def test_a_refused_calibration_raises_and_writes_nothing(rig, tmp_path):
    options = {"size": rig.size, "frames": 2, "board": "chess:9x6:25mm"}
    with pytest.raises(stereoscope.RefusedError) as failure:
        stereoscope.calibrate(*rig.sources, output=tmp_path / "rig.yml", **options)
    assert failure.value.report["verdict"] == "refused"
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(stereoscope.UsageError, match='Give output="rig.yml"'):
        stereoscope.calibrate(*rig.sources, **options)
