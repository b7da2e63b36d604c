"""An exported model on a machine with no workspace. The ratings are made up."""

import json
import shutil
import subprocess
import sys
from contextlib import closing, nullcontext
from pathlib import Path
from zipfile import ZipFile

import pytest
from fastapi.testclient import TestClient

import shelftalk
from shelftalk.core.model import Model
from shelftalk.inference.processes import ProcessExecutor
from shelftalk.inference.title_cache import model_key
from shelftalk.lifecycle.handover.writing import export_model
from shelftalk.registry.environment import plugin_wheels, write_wheels
from shelftalk.registry.exported import CONTENTS, write_contents
from shelftalk.serving.api.app import make_app
from shelftalk.serving.api.models import Models
from shelftalk.serving.api.settings import Serving
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from shelftalk.training.fitting import fit_model
from shelftalk_flows.cli import main
from tests.helpers import free_ports, job, read_csv
from tests.lifecycle.gate.shop import ROWS, Echo, Ending, Shop
from tests.plugins import example_file, on_the_path
from tests.training.shop import LibraryShop

ECHO = "tests.lifecycle.gate.shop:Echo"
TEA = {"title": "Tea"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Version 2 is the provisional champion, version 1 has a person's alias, and one product has a pin."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SYSTEMS, "echo", ECHO)
        shop = Shop(VOICE, Workspace.at(LibraryShop(folder, ROWS, "none").workspace))
        for ending in ("", "plus"):
            shop.register(ending)
        shop.open(2, trial=True)
        shop.rate(raters=("Rosalind", "Ignatius"))
        assert shop.promote().promoted
        shop.tracker.client.set_registered_model_alias(shop.registry.name, "staging", "1")
        flags = ["--workspace", str(shop.workspace.root)]
        catalog = str(folder / "catalog.csv")
        pin = ["pin", "voice", catalog, ROWS[0]["id"], "our own tea", "--by", "Philippa", "--force", "a secret reason"]
        assert main([*pin, *flags]) == 0
        assert main(["export", "voice", "-o", str(folder / "export"), *flags]) == 0
    return folder


@pytest.fixture
def at_home(home, monkeypatch):
    monkeypatch.setitem(SYSTEMS, "echo", ECHO)
    return lambda *words: main([*words, "--workspace", str(home / "work space")])


@pytest.fixture
def received(home, at_home):
    return Path(shutil.copytree(home / "export", "received"))


def contents_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_it_writes_the_rows_that_it_wrote_at_home(home, at_home, received):
    catalog = str(home / "catalog.csv")
    assert at_home("generate", "voice", catalog, "-o", "home.csv") == 0
    assert main(["generate", "voice", catalog, "-o", "away.csv", "--model", "received"]) == 0
    assert Path("away.csv").read_bytes() == Path("home.csv").read_bytes()
    pinned, written = read_csv(Path("away.csv"))[:2]
    assert (pinned["voice_title"], pinned["status"]) == ("our own tea", "pinned")
    assert (written["voice_title"], written["model"]) == ("acme bacx tea plus", "echo:2 (provisional)")
    assert sorted(path.name for path in Path().iterdir()) == ["away.csv", "home.csv", "received"]


def test_no_name_path_or_product_leaves(home):
    files = contents_of(home / "export")
    [wheel] = (home / "export").glob("wheels/*.whl")
    # Its packed bytes and the checksums in its RECORD spell a short word now and then.
    del files[wheel.relative_to(home / "export")]
    with ZipFile(wheel) as archive:
        files |= {name: archive.read(name) for name in archive.namelist() if not name.endswith("/RECORD")}
    secrets = ["Rosalind", "Ignatius", "Philippa", "a secret reason", str(home), sys.prefix, "babx", "bacx"]
    assert [(name, secret) for name in files for secret in secrets if secret.encode() in files[name]] == []


class StartedFrom(Ending):
    base: str = ""


@pytest.mark.parametrize(("setting", "exports"), [("base", True), ("ending", False)])
def test_a_path_in_the_settings_stays_at_home(at_home, lexicon, setting, exports, monkeypatch):
    """`Echo` ignores its base, and says its ending."""
    monkeypatch.setattr(Echo, "settings_type", StartedFrom)
    settings = StartedFrom(**{setting: "/home/tea/tea"})
    model = Model(VOICE, "echo", Echo(settings), settings, lexicon)
    with nullcontext() if exports else pytest.raises(shelftalk.InputError, match="still reads a path"):
        export_model(model, Path("out").absolute(), is_champion=False)
    assert Path("out").exists() == exports
    assert not any(b"/home/tea" in content for content in contents_of(".").values())


def test_a_plugin_comes_along_as_a_wheel_that_loading_does_not_import(tmp_path, capsys):
    with on_the_path(tmp_path / "site") as site:
        site.install("acme-public", {"acme_public.py": ""}, version="3.0")
        entry_points = {"shelftalk.voice": {"trimmed": "acme_titles:Trimmed"}}
        code = {"acme_titles.py": example_file("acme_titles.py")}
        site.install("acme-titles", code, entry_points, requires=["acme-public"])
        saved = tmp_path / "saved"
        fit_model(VOICE, "trimmed", job([], "", val=[]), VOICE.system("trimmed").settings_type()).save(saved)
        write_wheels(plugin_wheels("acme-titles"), saved)
        export_model(Model.load(saved, TASKS), tmp_path / "out", is_champion=False)
    assert sorted(file.name.partition("-")[0] for file in Path("out/wheels").iterdir()) == ["acme_titles", "shelftalk"]
    assert "acme-public==3.0" in Path("out/constraints.txt").read_text().split()
    assert main(["say", "Tea", "--model", "out"]) == 2
    assert "needs the system trimmed of the package acme-titles" in capsys.readouterr().err


def test_an_untrained_system_takes_its_word_lists_along_and_needs_no_database_library():
    Path("words.yaml").write_text("abbreviations: {zq: zesty quince}")
    assert main(["export", "voice", "--model", "rules", "-o", "out", "--set", "words=words.yaml"]) == 0
    Path("words.yaml").unlink()
    program = (
        "import sys; from shelftalk_flows.cli import main; main(['say', 'Acme ZQ Jam', '--model', 'out']);"
        "print({'mlflow', 'sqlalchemy', 'torch'} & set(sys.modules))"
    )
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert said.stdout.splitlines() == ["acme zesty quince jam", "set()"]
    assert [path.name for path in Path().iterdir()] == ["out"]


def test_the_receivers_workspace_lends_it_neither_pins_nor_its_own_version(home, at_home):
    assert main(["export", "voice", "--model", "rules", "-o", "out"]) == 0
    [row] = shelftalk.load("voice", "out", workspace=home / "work space").predict(ROWS[:1])
    assert (row["status"], row["model"]) == ("ok", "rules")


@pytest.mark.parametrize(("name", "meant"), [("rules", "rules"), ("1", "echo:1"), ("staging", "echo:1")])
def test_a_folder_does_not_shadow_a_name(home, received, name, meant):
    received.rename(name)
    with pytest.warns(UserWarning, match=f"write ./{name}"):
        assert shelftalk.load("voice", name, workspace=home / "work space").name == meant
    assert shelftalk.load("voice", f"./{name}", workspace=home / "work space").name == "echo:2 (provisional)"


def test_a_folder_is_not_the_champion_of_an_empty_workspace(received, capsys):
    received.rename("champion")
    assert main(["say", "Tea", "--model", "champion"]) == 2
    assert "write ./champion" in capsys.readouterr().err


def edit_contents(folder, **changes):
    (folder / CONTENTS).write_text(json.dumps(json.loads((folder / CONTENTS).read_text()) | changes))


def forge(folder, **changes):
    """With checksums that fit."""
    model = shelftalk.load("voice", str(folder))
    manifest = folder / "model" / "shelftalk.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))
    write_contents(folder, model)


FAULTS = {
    "there is no folder": shutil.rmtree,
    "only a part of one": lambda folder: (folder / CONTENTS).unlink(),
    "export.json cannot be read": lambda folder: (folder / CONTENTS).write_text('{"format": 1, "ta'),
    "is damaged": lambda folder: (folder / CONTENTS).write_text("[]"),
    "has format 2": lambda folder: edit_contents(folder, format=2),
    "is a quality model, not a voice model": lambda folder: edit_contents(folder, task="quality"),
    "pins.json is missing": lambda folder: (folder / "pins.json").unlink(),
    "pins.json has changed": lambda folder: (folder / "pins.json").write_text("{}"),
    "model/shelftalk.json is missing": lambda folder: shutil.rmtree(folder / "model"),
    "model/policy.json does not belong": lambda folder: (folder / "model" / "policy.json").write_text("{}"),
    "cannot load the export": lambda folder: forge(folder, system="os:abort"),
    "its model does not load": lambda folder: forge(folder, words=7),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_folder_is_refused(received, message, capsys):
    FAULTS[message](received)
    assert main(["say", "Tea", "--model", "./received"]) == 2
    assert message in capsys.readouterr().err


def test_it_runs_without_its_wheel_and_with_a_file_browsers_litter(received):
    shutil.rmtree(received / "wheels")
    (received / "model" / ".DS_Store").touch()
    assert shelftalk.load("voice", "received").predict([TEA])[0]["voice_title"] == "tea plus"


@pytest.mark.parametrize("own_file", ["notes.txt", "model/notes.txt", ".git/HEAD", "README.md", CONTENTS])
def test_a_folder_with_a_persons_file_is_not_replaced(at_home, received, own_file):
    (received / own_file).parent.mkdir(exist_ok=True)
    (received / own_file).write_text("mine")
    before = contents_of(".")
    assert at_home("export", "voice", "--model", "1", "-o", "received") == 2
    assert contents_of(".") == before


@pytest.mark.parametrize(
    "output", ["received", "received/model", "received/pins.json", ".", "", "s3://shop/model", "x" * 300]
)
def test_other_places_that_are_refused(received, output):
    before = contents_of(".")
    assert main(["export", "product", "--model", "consensus", "-o", output]) == 2
    assert contents_of(".") == before


def test_a_failure_in_the_last_step_leaves_the_earlier_export(at_home, received, monkeypatch):
    before = contents_of(".")
    rename = Path.rename
    failures = [OSError("no luck")]

    def fail_once(source, target):
        if target.name == "received" and failures:
            raise failures.pop()
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail_once)
    assert at_home("export", "voice", "--model", "1", "-o", "received") == 2
    assert contents_of(".") == before


def test_only_a_registered_version_is_reviewed_or_promoted(home, at_home, received, capsys):
    assert at_home("review", "open", "voice", "--model", "received") == 2
    assert "only a registered version" in capsys.readouterr().err
    with pytest.raises(shelftalk.InputError, match="only a registered version"):
        Shop(VOICE, Workspace.at(home / "work space")).promote("why not", "./received")


def test_titles_of_an_export_are_cached_apart_from_any_other_models(home, received):
    other = Path(shutil.copytree(received, "other"))
    (other / "model" / "weights").write_text("other weights")
    write_contents(other, shelftalk.load("voice", "received"))
    models = [shelftalk.load("voice", each, workspace=home / "work space") for each in ("2", "received", "other")]
    assert {model.name for model in models} == {"echo:2 (provisional)"}
    assert len(set(map(model_key, models))) == 3


def test_another_process_does_not_take_a_newer_export_for_the_one_in_use():
    export = ["export", "voice", "--model", "rules", "-o", "out"]
    assert main(export) == 0
    model = shelftalk.load("voice", "out")
    items = [each.item for each in model.gather([TEA])]
    Path("out").rename("first")
    Path("words.yaml").write_text("abbreviations: {tea: coffee}")
    assert main([*export, "--set", "words=words.yaml"]) == 0
    with closing(ProcessExecutor(model, 1)) as executor:
        with pytest.raises(shelftalk.InputError, match="was replaced"):
            executor.submit(items).result()
        Path("out").rename("second")
        Path("first").rename("out")
        assert executor.submit(items).result() == model.serve(items)


def test_the_api_follows_the_folder_and_outlasts_its_loss(at_home, received):
    models = Models(Workspace.at("none"), "received", {})
    models.load()
    api = TestClient(make_app(models, Serving(), None), "http://127.0.0.1")
    assert api.post("/v1/voice", json=TEA).json()["voice_title"] == "tea plus"
    assert api.post("/v1/quality", json=TEA).status_code == 503

    assert at_home("export", "voice", "--model", "1", "-o", "received") == 0
    models.look()
    assert api.get("/health").json()["models"] == {"voice": "echo:1", "quality": None, "product": None}

    shutil.rmtree(received)
    models.look()
    assert api.get("/health").json()["status"] == "stale"
    assert api.post("/v1/voice", json=TEA).json()["voice_title"] == "tea"
    assert list(Path().iterdir()) == []


def test_an_export_is_not_sent_to_a_cluster(home, received, capsys):
    [port] = free_ports(1)  # nothing answers there
    team = [f"team.dask=tcp://127.0.0.1:{port}", f"team.database=postgresql://127.0.0.1:{port}/x", "team.bucket=s3://x"]
    command = ["generate", "voice", str(home / "catalog.csv"), "-o", "away.csv", "--model", "./received"]
    assert main([*command, *(f"--set={setting}" for setting in team)]) == 0
    assert "this machine writes the titles" in capsys.readouterr().err
