"""A backup of one folder is restored into another. tests/stack/test_backup.py has the other kinds of store."""

import shutil
import stat
import threading

import pytest

import shelftalk
from shelftalk.common.errors import InputError
from shelftalk.lifecycle.backup import saving
from shelftalk.lifecycle.backup.restoring import restore_backup
from shelftalk.lifecycle.backup.saving import save_backup
from shelftalk.lifecycle.gate.status import describe
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.tables import Pin, TeacherReply, now
from shelftalk.registry.removal.entries import Entries
from shelftalk.registry.removal.journal import Journal, Removal
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.lifecycle.backup.stores import everything_in, tables_of
from tests.lifecycle.gate.shop import Shop
from tests.lifecycle.review.helpers import teachers_reply


class Stopped(BaseException):
    pass


def stop_at(patch, name):
    def stop(*_, **__):
        raise Stopped

    patch.setattr(name, stop)


def before_the_first_run_is_copied(monkeypatch, action):
    waiting = [action]
    add_run = saving._Saving._add_run

    def add_run_afterwards(self, run):
        if waiting:
            waiting.pop()()
        add_run(self, run)

    monkeypatch.setattr(saving._Saving, "_add_run", add_run_afterwards)


def test_everything_arrives_and_work_goes_on(original, file, target, capsys):
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    restore = ["restore", str(file), "--workspace", str(target.root)]
    assert main(restore) == 0
    assert "2, challenger 3, champion 1, kiosk 3" in capsys.readouterr().out
    assert everything_in(target) == everything_in(original)

    [served] = shelftalk.load("voice", workspace=target.root).predict([{"title": "Acme Tea"}])
    assert (served["voice_title"], served["model"]) == ("acme tea", "echo:1")

    assert main(restore) == 2
    assert "has been restored here before" in capsys.readouterr().err

    shop = Shop(VOICE, target)
    shop.register("on")
    shop.register("by")
    assert [version.number for version in shop.registry.versions()] == [5, 3, 1]  # the history names 4


def test_a_stopped_restore_serves_nothing_wrongly_and_goes_on(original, file, target):
    steps = {
        "shelftalk.registry.transfer.writing._dataset_input": [],
        "shelftalk.registry.transfer.writing.ModelWriter._skip_number": [],
        "shelftalk.registry.transfer.writing.ModelWriter.publish": [],
        "shelftalk.registry.client.Registry.set_champion": [3, 1],
    }
    for step, versions in steps.items():
        with pytest.MonkeyPatch.context() as patch, pytest.raises(Stopped):
            stop_at(patch, step)
            restore_backup(target, file)
        status = describe(VOICE, target)
        assert [version["version"] for version in status["versions"]] == versions
        assert (status["champion"], status["marks"]) == (1 if versions else None, [])
    restore_backup(target, file)
    assert everything_in(target) == everything_in(original)


def test_a_newer_backup_takes_over_from_a_stopped_restore(source, file, target, tmp_path):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Stopped):
        stop_at(patch, "shelftalk.registry.transfer.writing.ModelWriter.publish")
        restore_backup(target, file)

    # This one has a champion that was set by hand, and a version that was registered by hand.
    shop = Shop(VOICE, source)
    elsewhere = shutil.copytree(source.files_of_run(shop.registry.get(3).run_id) / "model", tmp_path / "elsewhere")
    shop.tracker.client.create_model_version("voice-title", elsewhere.as_uri())
    shop.tracker.client.set_registered_model_alias("voice-title", "champion", "5")
    save_backup(source, tmp_path / "newer.zip")
    shutil.rmtree(elsewhere)
    restore_backup(target, tmp_path / "newer.zip")

    [served] = shelftalk.load("voice", workspace=target.root).predict([{"title": "Acme Tea"}])
    assert (served["voice_title"], served["model"]) == ("acme tea on", "echo:5 (set outside the gate)")
    restored = Shop(VOICE, target)
    assert not restored.registry.get(5).chosen_by_gate
    assert restored.history() == shop.history()
    runs = restored.tracker.client.search_runs([restored.tracker.experiment_id])
    assert [run.info.run_name for run in runs].count("parent") == 1


def test_work_goes_on_during_a_backup_and_is_not_half_in_it(source, target, tmp_path, monkeypatch):
    shop = Shop(VOICE, source)
    before = tables_of(source)

    def work():
        shop.rate(raters=["bo"])
        shop.register("by")
        shop.promote("meanwhile", "5")

    def work_in_another_thread():
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        thread.join(300)
        assert shop.champion == 5

    before_the_first_run_is_copied(monkeypatch, work_in_another_thread)
    with source.lock("flow"), shop.tracker.start("a long training"):
        save_backup(source, tmp_path / "busy.zip")
    restore_backup(target, tmp_path / "busy.zip")

    assert {**tables_of(target), "rounds": None} == {**before, "rounds": None}  # a verdict's link has changed
    restored = Shop(VOICE, target)
    assert (restored.champion, restored.registry.get(5)) == (1, None)
    runs = restored.tracker.client.search_runs([restored.tracker.experiment_id])
    assert [run.info.status for run in runs if run.info.run_name == "a long training"] == ["KILLED"]


def test_a_backup_has_no_version_without_its_files(source, tmp_path, monkeypatch):
    shop = Shop(VOICE, source)
    shop.register("by")
    files = {version.number: source.files_of_run(version.run_id) for version in shop.registry.versions()}

    def prune():
        entry = next(entry for entry in Entries(shop.tracker).of_task(VOICE) if entry.version.number == 5)
        Journal(shop.tracker).delete_version(Removal.of(entry))
        shutil.rmtree(files[5])

    before_the_first_run_is_copied(monkeypatch, prune)
    voice = save_backup(source, tmp_path / "backup.zip").models["voice"]
    assert ([version.number for version in voice.versions], voice.last_number) == ([1, 3], 5)

    earlier = (tmp_path / "backup.zip").read_bytes()
    shutil.rmtree(files[1])
    with pytest.raises(InputError, match="the files of version 1 of voice-title are gone"):
        save_backup(source, tmp_path / "backup.zip")
    assert (tmp_path / "backup.zip").read_bytes() == earlier
    assert not list(tmp_path.rglob("*.partial"))


def test_a_store_with_work_of_its_own_is_refused(source, file, target):
    with pytest.raises(InputError, match="has versions of voice-title already"):
        restore_backup(source, file)

    with Reviews(target).transaction() as session:
        session.add(Pin(task="voice", source_digest="0", key="p", title="ours", by="cy", at=now(), reason=""))
    before = tables_of(target)
    with pytest.raises(InputError, match=r"has reviews already \(pins: 1\)"):
        restore_backup(target, file)
    assert tables_of(target) == before
    assert not target.artifacts.exists()


def test_a_teachers_replies_join_those_that_the_store_has(file, target):
    with Reviews(target).transaction() as session:
        session.add_all(teachers_reply(request, "ours") for request in "bc")
    restore_backup(target, file)
    with Reviews(target).reading() as session:
        replies = {each.request_digest: each.reply for each in session.query(TeacherReply)}
    assert replies == {"a": "a tea", "b": "ours", "c": "ours"}


def test_a_backup_of_nothing_is_refused(target, tmp_path):
    for workspace in (target, Workspace.at(tmp_path / "mistyped")):
        with pytest.raises(InputError, match="no version, run or rating to back up"):
            save_backup(workspace, tmp_path / "backup.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["target"]


def test_a_backup_replaces_no_other_file(original, tmp_path):
    (tmp_path / "catalog.csv").write_text("title\nTea\n")
    (tmp_path / "link.zip").symlink_to(original.file("reviews"))
    refusals = {
        original.file("mlflow"): "the workspace's own files",
        original.artifacts / "backup.zip": "the workspace's own files",
        tmp_path / "link.zip": "the workspace's own files",
        tmp_path / "catalog.csv": "exists and is no backup",
        tmp_path / "catalog.csv" / "backup.zip": "a part of its path is a file",
        tmp_path: "is a folder",
    }
    for file, message in refusals.items():
        with pytest.raises(InputError, match=message):
            save_backup(original, file)
