"""What a version carries to another machine."""

import os
import stat
import subprocess
import sys
from importlib import metadata

import numpy as np
import pytest
from safetensors.numpy import save_file

from shelftalk.registry.packaging import package
from shelftalk.storage.stages import Stages
from shelftalk.tasks.voice.task import VOICE

SAY = ["-m", "shelftalk_flows", "say", "Acme Rice 2lb"]


def write_weights(folder):
    save_file({"weights": np.zeros(1)}, folder / "weights.safetensors")
    return {}


def modes(folder):
    return {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in folder.rglob("*")}


@pytest.fixture
def for_the_group():
    before = os.umask(0o007)
    yield
    os.umask(before)


@pytest.fixture
def packaged(tmp_path, for_the_group):
    (saved := tmp_path / "model").mkdir(0o700)
    write_weights(saved)
    package(VOICE, saved, tmp_path / "package")
    return tmp_path / "package"


def test_stages_and_versions_follow_the_umask(packaged, tmp_path):
    assert modes(packaged) == {(True, 0o770), (False, 0o660)}
    assert modes(Stages(tmp_path).run("stage", "key", write_weights).folder) == {(False, 0o660)}


def test_the_requirements_bring_this_code_and_ask_no_index_for_it(packaged, tmp_path):
    mlflow, wheel, constraints = (packaged / "requirements.txt").read_text().splitlines()
    assert mlflow == f"mlflow=={metadata.version('mlflow')}"
    pins = dict(line.split("==") for line in (packaged / constraints.removeprefix("-c ")).read_text().splitlines())
    assert pins["torch"] == metadata.version("torch").removesuffix("+cpu")
    assert "asyncpg" in pins  # which only Prefect asks for
    assert not {"shelftalk", "pytest"} & pins.keys()

    site = tmp_path / "site"
    install = ["-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, *install], cwd=packaged, check=True, capture_output=True)
    [installed] = metadata.distributions(path=[str(site)])
    assert any(requirement.startswith("torch>=") for requirement in installed.requires)
    said = subprocess.run(
        [sys.executable, "-v", *SAY], env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True, text=True
    )
    assert said.stdout == "2 pounds of acme rice\n"
    assert str(site / "shelftalk" / "core" / "model.py") in said.stderr
