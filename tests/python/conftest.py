import json
import os
import subprocess

import pytest

from rig_files import Rig


@pytest.fixture(scope="session")
def rig(tmp_path_factory):
    return Rig(tmp_path_factory.mktemp("rig"), (96, 64), 30)


@pytest.fixture(scope="session")
def exported(rig):
    return list(rig.exported(rig.folder / "exported"))


@pytest.fixture(scope="session")
def ceres():
    machine = json.loads(subprocess.check_output(["stereoscope", "info", "--json"]))["machine"]
    if problem := machine["optional_parts"]["ceres"]["problem"]:
        (pytest.fail if "STEREOSCOPE_NO_SKIP" in os.environ else pytest.skip)(problem)


@pytest.fixture
def silent_pipe(tmp_path):
    """A source that gives one frame, and then nothing."""
    path = tmp_path / "pipe_128x128.raw"
    os.mkfifo(path)
    writer = os.open(path, os.O_RDWR)
    os.write(writer, bytes(128 * 128))
    yield path
    os.close(writer)
