"""The workspace's index makes loading a model quick, and never gives an old answer. All ratings here are made up."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import shelftalk
from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.lifecycle.loading.index import TaskIndex, update_index
from shelftalk.lifecycle.loading.references import ModelLoader
from shelftalk.lifecycle.review.champion_periods import Action
from shelftalk.lifecycle.review.queries import ReviewQueries
from shelftalk.registry.client import Registry
from shelftalk.storage import index
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from shelftalk_flows.cli import main
from tests.empty_store import new_workspace
from tests.helpers import PATIENCE, copy_database
from tests.lifecycle.gate.shop import Echo, Shop

DATABASES = ("mlflow", "reviews")
HEAVY = {"alembic", "lightning", "mlflow", "pandas", "prefect", "pyarrow", "sqlalchemy", "torch"}
PIN = ["pin", "voice", "catalog.csv", "1", "tea by acme", "--by", "ann"]


@pytest.fixture(scope="module")
def built(tmp_path_factory, lexicon):
    """Versions 1 and 2 are `echo`. Version 3 is `rules`, which another process can load, and is the champion."""
    backups = tmp_path_factory.mktemp("backups")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
        shop = Shop(VOICE, new_workspace(tmp_path_factory.mktemp("a shop's ü")))
        for ending in ("", "plus"):
            shop.register(ending)
        Model.untrained(VOICE, "rules", lexicon).save(backups / "model")
        with shop.tracker.start("rules") as run:
            shop.registry.register(run, backups / "model", "rules", "rules", shop.version(1).dataset)
        shop.crown(3)
        for database in DATABASES:
            copy_database(shop.workspace.file(database), backups / database)
        yield shop, backups


@pytest.fixture
def shop(built, monkeypatch):
    """As it was built, with an index that is up to date."""
    shop, backups = built
    for database in DATABASES:
        copy_database(backups / database, shop.workspace.file(database))
    update_index(shop.workspace)
    monkeypatch.setenv("SHELFTALK_WORKSPACE", str(shop.workspace.root))
    Path("catalog.csv").write_text("id,title\n1,Acme Tea\n")
    return shop


def served(reference="champion"):
    [row] = shelftalk.load("voice", reference).predict([{"title": "Acme Tea"}])
    return row["model"], row["voice_title"]


def say(*prefix):
    """In a process of its own: the title, the model, and the heavy libraries that it imported."""
    command = [*prefix, sys.executable, "-X", "importtime", "-m", "shelftalk_flows", "say", "Acme Tea"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr[-1000:]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pydantic" in imported
    model = done.stderr.partition("(by the champion, ")[2].partition(")")[0].partition(";")[0]
    return done.stdout.strip(), model, imported & HEAVY


def move_champion(shop, version):
    shop.tracker.client.set_registered_model_alias("voice-title", "champion", str(version))


def pin_elsewhere(shop, title):
    """In another process, which ends without a look at the index."""
    script = (
        "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute(sys.argv[2], sys.argv[3:]); db.commit()"
    )
    update = "UPDATE pins SET title = ?"
    subprocess.run([sys.executable, "-c", script, shop.workspace.file("reviews"), update, title], check=True)


def test_say_imports_nothing_heavy_after_a_command_has_changed_the_workspace(shop):
    shop.registry.set_challenger(2)
    assert main(PIN) == 0
    assert say() == ("tea by acme", "rules:3", set())


def test_a_workspace_with_no_index_gets_one_from_its_first_use(shop):
    shutil.rmtree(shop.workspace.root / "index")
    assert served() == ("rules:3", "acme tea")
    assert say() == ("acme tea", "rules:3", set())


def test_it_has_the_versions_that_mlflow_has(shop):
    shop.tracker.client.delete_model_version("voice-title", "2")
    shop.tracker.client.create_model_version("voice-title", "s3://elsewhere/model")
    update_index(shop.workspace)
    registered = TaskIndex(VOICE, shop.workspace).registered()
    assert registered == shop.registry.read()
    assert [(version.number, version.review) for version in registered.versions] == [(4, ""), (3, "full"), (1, "")]
    assert registered.aliases == {"champion": 3, "challenger": 3}


def test_an_alias_that_was_moved_in_mlflow(shop):
    move_champion(shop, 2)
    assert served() == ("echo:2 (set outside the gate)", "acme tea plus")


def test_a_deleted_version(shop):
    assert served("echo")[0] == "echo:2"
    shop.tracker.client.delete_model_version("voice-title", "2")
    assert served("echo")[0] == "echo:1"


def test_a_pin_that_another_process_changed(shop):
    assert main(PIN) == 0
    pin_elsewhere(shop, "acme's tea")
    assert served() == ("rules:3", "acme's tea")


def test_a_promotion_that_crashed_before_the_alias_moved_and_then_before_the_index_was_written(shop, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError), shop.locked() as session:
        shop.record(session, Action.OVERRIDDEN, 2, "ann", "a test")
        patch.setattr(Registry, "set_champion", lambda *_: 1 / 0)
    assert served()[0] == "rules:3"
    shop.history()  # which applies the promotion
    assert served()[0] == "echo:2"


def test_a_change_that_leaves_the_files_time_and_size_as_they_were(shop):
    database = shop.workspace.file("mlflow")
    before = database.stat()
    move_champion(shop, 1)
    os.utime(database, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert database.stat().st_size == before.st_size
    assert served()[0] == "echo:1 (set outside the gate)"


def test_a_change_while_the_database_is_being_read(shop, monkeypatch):
    assert main(PIN) == 0
    shutil.rmtree(shop.workspace.root / "index")
    read_pins = ReviewQueries.pins

    def read_and_then_change(self):
        pins = read_pins(self)
        pin_elsewhere(shop, "acme's tea")
        return pins

    with monkeypatch.context() as patch:
        patch.setattr(ReviewQueries, "pins", read_and_then_change)
        assert served()[1] == "tea by acme"
    assert served()[1] == "acme's tea"


@pytest.mark.parametrize("restore", [shutil.copy2, shutil.move])
def test_a_restored_database_with_as_many_changes_as_the_one_it_replaces(shop, tmp_path, restore):
    """A running server has connections to the old file, too."""
    workspace = Workspace.at(tmp_path)
    workspace.artifacts.symlink_to(shop.workspace.artifacts)
    for version, file in ((1, workspace.file("mlflow")), (2, tmp_path / "backup.db")):
        shutil.copy(shop.workspace.file("mlflow"), file)
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("UPDATE registered_model_aliases SET version = ?", [version])
    os.utime(tmp_path / "backup.db", (1e9, 1e9))
    loader = ModelLoader(VOICE, workspace)
    assert loader.load("champion").model.version == 1
    restore(tmp_path / "backup.db", workspace.file("mlflow"))
    assert loader.load("champion").model.version == 2
    assert shelftalk.load("voice", workspace=tmp_path).version == 2


def test_a_database_that_is_still_being_restored_is_left_alone(tmp_path):
    (tmp_path / "mlflow.db").touch()
    with pytest.raises(InputError, match="is empty"):
        shelftalk.load("voice", workspace=tmp_path)
    assert (tmp_path / "mlflow.db").stat().st_size == 0


def test_a_deleted_database(shop):
    assert main(PIN) == 0
    shop.workspace.file("reviews").unlink()
    assert served() == ("rules:3 (set outside the gate)", "acme tea")


def test_a_database_in_wal_mode(shop):
    assert main(PIN) == 0
    # While one connection is open, commits stay in the log, and the database's own file does not change.
    with closing(sqlite3.connect(shop.workspace.file("reviews"))) as database:
        database.execute("PRAGMA journal_mode = WAL").fetchall()
        database.execute("SELECT * FROM pins").fetchall()
        for title in ("one tea", "another tea"):
            pin_elsewhere(shop, title)
            assert served()[1] == title
        database.execute("PRAGMA journal_mode = DELETE")


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: b"\xff\n\xff\n",
        lambda content: content.replace(b"tea by acme", b"tea by acne").replace(b'"champion": 3', b'"champion": 1'),
    ],
    ids=["empty", "cut short", "not text", "still JSON"],
)
def test_a_damaged_index_is_written_again(shop, damage):
    assert main(PIN) == 0
    contents = {file: file.read_bytes() for file in (shop.workspace.root / "index").glob("voice-*")}
    assert any(damage(content) != content for content in contents.values())
    for file, content in contents.items():
        file.write_bytes(damage(content))
    assert served() == ("rules:3", "tea by acme")
    assert {file: file.read_bytes() for file in contents} == contents


def test_an_index_of_another_format(shop, monkeypatch):
    assert main(PIN) == 0
    with monkeypatch.context() as patch:
        patch.setattr(index, "FORMAT", index.FORMAT + 1)
        patch.setattr(ReviewQueries, "pins", lambda _: {"a key of another kind": "tea by acme"})
        assert served()[1] == "acme tea"
    assert served()[1] == "tea by acme"


def test_it_waits_for_no_lock_and_sees_only_what_is_committed(shop):
    shutil.rmtree(shop.workspace.root / "index")
    with shop.workspace.lock("flow"), shop.workspace.lock("mlflow"), shop.locked() as session:
        shop.record(session, Action.OVERRIDDEN, 2, "ann", "a test")
        session.flush()
        assert say()[:2] == ("acme tea", "rules:3")


def test_a_look_at_the_index_does_not_end_a_transactions_lock(shop):
    begin = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with shop.reviews.transaction() as session:
        shop.events(session)
        served()
        other = subprocess.run([sys.executable, "-c", begin, shop.workspace.file("reviews")], capture_output=True)
    assert b"database is locked" in other.stderr


def test_a_read_only_workspace_with_an_index_and_with_an_old_one(shop):
    # Root writes whatever the permissions say, unless it gives up that right.
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    if as_a_user and not shutil.which("setpriv"):
        pytest.skip("root needs setpriv on the PATH")

    def say_read_only():
        subprocess.run(["chmod", "-R", "a-w", shop.workspace.root], check=True)
        try:
            return say(*as_a_user)
        finally:
            subprocess.run(["chmod", "-R", "u+w", shop.workspace.root], check=True)

    assert main(PIN) == 0
    assert say_read_only() == ("tea by acme", "rules:3", set())
    pin_elsewhere(shop, "acme's tea")
    shop.registry.set_challenger(1)
    assert say_read_only()[:2] == ("acme's tea", "rules:3")
    assert "tea by acme" in (shop.workspace.root / "index" / "voice-pins.jsonl").read_text()


def test_a_loader_neither_loads_nor_checks_its_champion_twice(shop, monkeypatch):
    shop.crown(1)
    loader = ModelLoader(VOICE, shop.workspace)
    first = loader.load("champion")
    assert first.approval.checked
    assert main(PIN) == 0
    monkeypatch.setattr(Echo, "predict", lambda *_: pytest.fail("the model was run"))
    second = loader.load("champion")
    assert second.model.system is first.model.system and second.approval == first.approval
    assert (len(first.model.pins), len(second.model.pins)) == (0, 1)
