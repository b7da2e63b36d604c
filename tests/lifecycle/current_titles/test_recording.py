"""The copy of an output: when it is kept, and that it never costs the output."""

import errno
import gzip

import pytest

from shelftalk.core.results import Title
from shelftalk.lifecycle.current_titles.copies import current_copies
from shelftalk.storage.workspace import Workspace
from tests.lifecycle.review.helpers import catalog_row
from tests.serving.titles_site import record

TEA = [(catalog_row(1, "Tea"), Title("tea", 0.5))]


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_generate_makes_no_workspace(tmp_path):
    record(Workspace.at(tmp_path / "none"), TEA)
    assert not (tmp_path / "none").exists()


def test_only_the_last_copy_of_each_command_is_kept(tmp_path):
    workspace = Workspace.at(tmp_path)
    for command in ("generate", "refresh", "generate", "refresh", "generate"):
        record(workspace, TEA, command)
    copies = current_copies(workspace, "voice")
    assert sorted(copy.command for copy in copies) == ["generate", "refresh"]
    assert sorted(files_in(tmp_path)) == sorted(copy.path for copy in copies)


def test_an_output_that_fails_leaves_the_copy_of_the_one_before(tmp_path):
    def failing():
        yield from TEA
        raise OSError("the output's disk is full")

    workspace = Workspace.at(tmp_path)
    record(workspace, TEA)
    before = files_in(tmp_path)
    with pytest.raises(OSError, match="the output's disk"):
        record(workspace, failing())
    assert files_in(tmp_path) == before


def test_a_workspace_that_cannot_be_written_is_only_told_of(tmp_path, capsys):
    (tmp_path / "current-titles").write_text("a file in the folder's place stops root too")
    record(Workspace.at(tmp_path), TEA)
    assert "will not show these titles" in capsys.readouterr().err


def test_a_disk_that_fills_up_gets_its_room_back(tmp_path, capsys, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def filling():
        monkeypatch.setattr(gzip.GzipFile, "write", refuse)
        yield from TEA * 1000
        assert files_in(tmp_path) == []

    record(Workspace.at(tmp_path), filling())
    assert capsys.readouterr().err.count("No space left") == 1
    assert files_in(tmp_path) == []
