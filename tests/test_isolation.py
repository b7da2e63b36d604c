"""A workspace that `make run` left in the checkout is out of every test's reach."""

import subprocess
import sys
from pathlib import Path

import pytest

from shelftalk.storage.workspace import Workspace


@pytest.fixture(scope="module")
def default_of_a_shared_fixture():
    return Workspace.at().root


def test_a_tests_default_workspace_is_its_own(tmp_path):
    assert Workspace.at().root == tmp_path.resolve() / ".shelftalk"


def test_so_is_that_of_a_process_that_it_starts(tmp_path):
    script = "from shelftalk.storage.workspace import Workspace; print(Workspace.at().root)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert Path(done.stdout.strip()) == tmp_path.resolve() / ".shelftalk"


def test_a_fixture_that_tests_share_gets_a_temporary_one(default_of_a_shared_fixture, tmp_path_factory):
    assert default_of_a_shared_fixture.is_relative_to(tmp_path_factory.getbasetemp())
