"""What reads a workspace's SQLite files directly, against the libraries that own them."""

import subprocess
import sys
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from shelftalk.core.model import Model
from shelftalk.lifecycle.review import migrations
from shelftalk.lifecycle.review.queries import REVIEWS_FORMAT
from shelftalk.registry.lookup import LocalLookup
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from tests.lifecycle.gate.shop import Shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
        shop = Shop(VOICE, Workspace.at(tmp_path_factory.mktemp("a shop's ü")))
        for ending in ("", "plus", "on"):
            shop.register(ending)
        shop.crown(1)
        yield shop


def test_it_finds_the_versions_that_mlflow_does(shop):
    client, lookup = shop.tracker.client, LocalLookup(shop.workspace, VOICE)
    shop.registry.set_challenger(3)
    client.delete_model_version("voice-title", "2")
    client.create_model_version("voice-title", "s3://elsewhere/model")
    assert lookup.versions() == shop.registry.versions()
    assert [(version.number, version.review) for version in lookup.versions()] == [(4, ""), (3, ""), (1, "full")]
    assert lookup.aliases() == shop.registry.aliases() == {"champion": 1, "challenger": 3}


def test_pins_are_read_directly_from_the_newest_format():
    assert ScriptDirectory(Path(migrations.__file__).parent).get_current_head() == REVIEWS_FORMAT


def test_say_with_a_champion_imports_nothing_heavy(shop, tmp_path, lexicon):
    Model.untrained(VOICE, "rules", lexicon).save(saved := tmp_path / "model")
    with shop.tracker.start("rules") as run:
        version = shop.registry.register(run, saved, "rules", "rules", shop.version(1).dataset)
    shop.open(version.number)
    shop.rate()
    assert shop.promote(overall_margin=1).promoted
    command = ["-X", "importtime", "-m", "shelftalk_flows", "say", "Acme Tea", "--workspace", shop.workspace.root]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    assert "acme tea" in done.stdout and "(by the champion, rules:" in done.stderr
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"lightning", "mlflow", "pandas", "prefect", "pyarrow", "sqlalchemy", "torch"}
