import pytest

from tests.helpers import PATIENCE
from tests.mock_teacher import MockTeacher


@pytest.fixture
def teacher():
    with MockTeacher(lambda prompt: "a thing") as server:
        yield server


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("shelftalk.lifecycle.teaching.asking._FIRST_PAUSE", 0.0001)
    # So that a starved thread's reply is not given up.
    monkeypatch.setattr("shelftalk.lifecycle.teaching.asking._WAIT_AFTER_A_STOP", PATIENCE)
