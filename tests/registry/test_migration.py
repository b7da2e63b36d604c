"""A workspace after an upgrade of MLflow."""

import multiprocessing
import os
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.registry.old_mlflow import OLDER, downgrade
from tests.release.test_release import answers_of, unpack


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        return list(connection.iterdump())


@pytest.fixture(scope="module")
def old_database(tmp_path_factory):
    database = unpack("0.1.0", tmp_path_factory.mktemp("old")) / "workspace" / "mlflow.db"
    downgrade(f"sqlite:///{database}")
    return database


@pytest.fixture
def workspace(old_database, tmp_path):
    shutil.copy(old_database, tmp_path)
    return Workspace.at(tmp_path)


def open_and_die_after_two_migrations(workspace):
    finished = []

    @event.listens_for(Engine, "after_cursor_execute")
    def count(connection, cursor, statement, *_):
        if statement.startswith("UPDATE alembic_version"):
            finished.append(statement)
        if len(finished) == 2:
            os.kill(os.getpid(), signal.SIGKILL)

    Tracker(workspace)


def test_a_kill_changes_nothing_and_two_commands_then_migrate_once(workspace, old_database, capsys):
    before = dump(old_database)
    with closing(sqlite3.connect(old_database)) as connection:
        versions = connection.execute("SELECT name, version FROM model_versions").fetchall()
    killed = multiprocessing.get_context("fork").Process(target=open_and_die_after_two_migrations, args=[workspace])
    killed.start()
    killed.join()
    assert killed.exitcode == -signal.SIGKILL
    assert dump(workspace.file("mlflow")) == before

    with ThreadPoolExecutor() as pool:
        trackers = list(pool.map(Tracker, [workspace, workspace]))
    assert capsys.readouterr().err.count("Migrating") == 1
    assert dump(workspace.root / "backups" / f"mlflow-{OLDER}.db") == before
    for tracker in trackers:
        assert versions and {(v.name, v.version) for v in tracker.client.search_model_versions()} == set(versions)


def test_a_releases_workspace_has_no_index_and_is_migrated_to_make_one(workspace):
    registered = TaskIndex(VOICE, workspace).registered()
    aliases = answers_of("0.1.0")["status"]["tasks"]["voice"]
    assert registered.aliases == {alias: aliases[alias] for alias in ("champion", "challenger")}
    assert (workspace.root / "backups" / f"mlflow-{OLDER}.db").exists()


def test_a_database_from_a_newer_mlflow_is_left_alone(workspace, capsys):
    with closing(sqlite3.connect(workspace.file("mlflow"))) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = 'not-yet-written'")
    before = dump(workspace.file("mlflow"))
    assert main(["status", "--workspace", str(workspace.root)]) == 2
    assert "newer MLflow" in capsys.readouterr().err
    assert dump(workspace.file("mlflow")) == before
