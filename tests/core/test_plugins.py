"""Systems from other packages: what they get, and what their mistakes cannot do."""

import json
import pickle
import subprocess
import sys
import tomllib
import zipfile
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pytest
from safetensors.numpy import save_file

import shelftalk
from shelftalk.common.errors import InputError
from shelftalk.core.manifest import MANIFEST
from shelftalk.core.model import Model
from shelftalk.registry.environment import plugin_wheels, write_wheels
from shelftalk.registry.packaging import package
from shelftalk.storage.pickles import find_pickle
from shelftalk.tasks.table import TASKS
from shelftalk.training import keys
from shelftalk.training.fitting import fit_model
from shelftalk.training.plugin_workers import check_worker, plugins_in_use
from shelftalk_flows.cli import main
from shelftalk_flows.config import load_config
from tests.helpers import job, listings
from tests.plugins import EDITABLE, example_file, on_the_path
from tests.training.shop import LibraryShop

VOICE = TASKS["voice"]
KINDS = ("Tea", "Rice", "Salsa", "Soap", "Jam", "Oats")
BRANDS = ("Acme", "Nimbo", "Ferrum", "Harrow", "Zorbix", "Dewdrop", "Tarn", "Quill")
CATALOG = [
    {"title": f"{brand} Delicious {kind}", "brand": brand, "voice_title": f"{brand} {kind}".lower()}
    for brand in BRANDS
    for kind in KINDS
]
TEA_AND_RICE = [{"id": "1", "title": "Acme Tea"}, {"id": "2", "title": "Nimbo Basmati Rice"}]
MODULE = """
from pathlib import Path

import numpy as np

from shelftalk import Candidate, Candidates, Judgement, Settings, System

class Own(Settings):
    seed: int = 0
    size: int = 100

class Echo(System):
    settings_type = Own

    @classmethod
    def fit(cls, job, settings):
        return cls()

    def predict(self, rows):
        return [[Candidate(row["title"].lower(), 0.5)] for row in rows]

    def save(self, folder):
        pass

    @classmethod
    def load(cls, folder, settings, lexicon):
        return cls()
"""


@pytest.fixture
def site(tmp_path):
    with on_the_path(tmp_path / "site") as site:
        yield site


def plug_in(site, more="", task="voice", name="echo", distribution="acme-titles", **options):
    """`more` is code that follows the class Echo, and may change it."""
    module = distribution.replace("-", "_")
    entry_points = {f"shelftalk.{task}": {name: f"{module}:Echo"}}
    site.install(distribution, {f"{module}.py": MODULE + more}, entry_points, **options)


def predicting(expression):
    return f"Echo.predict = lambda self, rows: {expression}"


def fit(task=VOICE, rows=(), name="echo"):
    """With no rows, it is not tried out before it is used."""
    return fit_model(task, name, job(rows, "", val=[]), task.system(name).settings_type())


def titles(model):
    return [(row["voice_title"], row["status"]) for row in model.predict(TEA_AND_RICE)]


def test_the_public_names_cost_nothing_until_they_are_used():
    script = (
        "import sys, shelftalk; assert 'pydantic' not in sys.modules; "
        "from shelftalk import System, Training, source_text; assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert all(hasattr(shelftalk, name) for name in shelftalk.__all__)
    assert not hasattr(shelftalk, "Sytem")


def test_the_manuals_example_is_trained_beside_one_that_fails_and_is_named_once_missing(
    site, tmp_path, quick_reports, capsys
):
    project = tomllib.loads(example_file("pyproject.toml"))["project"]
    site.install(project["name"], {"acme_titles.py": example_file("acme_titles.py")}, project["entry-points"])
    plug_in(site, predicting("[]"), distribution="acme-broken")
    shop = LibraryShop(tmp_path, CATALOG, "unused", "split={val: 0.5, test: 0}")
    with pytest.raises(Exception, match=r"echo failed: the system echo of acme-broken 1\.0 gave 0 results"):
        shop.train(systems=["echo", "trimmed"])
    assert shop.registered() == ["trimmed"]
    assert shop.train(systems=["trimmed"]) == []
    model = shelftalk.load("voice", "challenger", workspace=shop.workspace)
    [row] = model.predict([{"title": "Acme Delicious Soup"}])
    assert (row["voice_title"], row["status"], row["model"]) == ("acme soup", "ok", "trimmed:1")

    site.uninstall("acme-titles")
    flags = ["--workspace", str(shop.workspace), "--set", "systems.trimmed.least_count=2"]
    assert main(["say", "Acme Tea", *flags]) == 2
    message = capsys.readouterr().err
    assert "needs the system trimmed of the package acme-titles 1.0" in message
    assert next((model.folder / "wheels").iterdir()).name in message
    assert main(["say", "Acme Tea", "--model", "rules", *flags]) == 0


def test_a_product_system_and_a_judge_plug_in_too(site, tmp_path):
    offers = listings("Nimbo K7 Kettle", "Nimbo K7 Kettle FREE SHIPPING")
    longest_first = "[[Candidate(title, 1) for title in row['listings'].titles[::-1]] for row in rows]"
    plug_in(site, predicting(longest_first), "product")
    fit(TASKS["product"]).save(tmp_path / "writer")
    [row] = Model.load(tmp_path / "writer", TASKS).predict(offers)
    assert (row["product_title"], row["status"]) == ("Nimbo K7 Kettle", "ok")

    by_numpy = "[Judgement(np.bool_('FREE' not in row['title']), np.float32(0.5), ['seller']) for row in rows]"
    plug_in(site, predicting(by_numpy), "quality")
    fit(TASKS["quality"]).save(tmp_path / "judge")
    verdicts = json.loads(json.dumps(Model.load(tmp_path / "judge", TASKS).predict(offers)))
    assert [(row["good"], row["confidence"], row["issues"]) for row in verdicts] == [
        (1, 0.5, "seller"),
        (0, 0.5, "seller"),
    ]


def test_one_that_is_not_asked_for_is_neither_trained_nor_imported(site):
    plug_in(site)
    config = load_config("cpu", ["systems.echo.size=1"])
    assert config.chosen_systems(VOICE) == list(VOICE.systems)
    assert "acme_titles" not in sys.modules
    assert load_config("cpu", ["train.voice=[rules, echo]"]).chosen_systems(VOICE) == ["rules", "echo"]


def test_its_settings_follow_the_profile_and_then_the_user(site):
    plug_in(site, "Echo.profiles = {'smoke': {'size': 2, 'seed': 3}}")
    Path("mine.yaml").write_text("extends: smoke\nsystems: {echo: {seed: 4}}")
    found = [load_config(name).system_settings(VOICE, "echo") for name in ("cpu", "smoke", "mine.yaml")]
    assert [(each.size, each.seed) for each in found] == [(100, 0), (2, 3), (2, 4)]
    with pytest.raises(InputError, match=r"systems\.echo: unknown key 'sise'; the nearest is 'size'"):
        load_config("cpu", ["systems.echo.sise=1"]).system_settings(VOICE, "echo")


def test_settings_for_one_that_is_not_installed_stop_only_trainings_that_they_may_be_meant_for():
    maybe_a_typo = load_config("cpu", ["systems.pointer.size=1"])
    with pytest.raises(InputError, match=r"unknown key 'pointer'.*install its package"):
        maybe_a_typo.chosen_systems(VOICE, ["rules"])

    meant = load_config("cpu", ["systems.rules2.size=1", "train.voice=[rules2]"])
    assert meant.chosen_systems(VOICE, ["rules"]) == ["rules"]
    with pytest.raises(InputError, match=r"unknown voice system 'rules2'.*group shelftalk\.voice"):
        meant.chosen_systems(VOICE)
    with pytest.raises(InputError, match="unknown key 'vioce'"):
        load_config("cpu", ["train.vioce=[rules2]"])


@pytest.mark.parametrize(
    ("more", "name", "cause"),
    [
        ("import acme_absent", "echo", r"failed to be imported: ModuleNotFoundError.*acme_titles\.py, line"),
        ("raise SystemExit(0)", "echo", "failed to be imported: SystemExit"),
        ("Echo = len", "echo", "no subclass of shelftalk.System"),
        ("class Echo(System): pass", "echo", "lacks fit, load, predict, save"),
        ("Echo.fit = lambda self, job, settings: self", "echo", "@classmethod"),
        ("class Echo(Echo, System[Judgement]): pass", "echo", r"its task needs a System\[Candidates\]"),
        ("Echo.settings_type = dict", "echo", "no subclass of shelftalk.Settings"),
        ("class Own(Settings): key: str\nEcho.settings_type = Own", "echo", "no default for its setting 'key'"),
        ("class Own(Settings): at: Path = Path()\nEcho.settings_type = Own", "echo", "'at', which is no JSON value"),
        ("", "champion", "needs another name"),
        ("", "7", "needs another name"),
        ("", "../up", "needs another name"),
        ("", "stack", "Shelftalk has a product system named stack"),
    ],
)
def test_an_unusable_one_is_refused_and_breaks_no_other(site, more, name, cause):
    plug_in(site, more, name=name)
    plug_in(site, name="fine", distribution="acme-other")
    config = load_config("cpu")
    assert config.chosen_systems(VOICE, ["rules", "fine"]) == ["rules", "fine"]
    with pytest.raises(InputError, match=f"of acme-titles 1.0 .*{cause}"):
        config.system_settings(VOICE, *config.chosen_systems(VOICE, [name]))


def test_our_own_system_keeps_its_name(site):
    ours = VOICE.system("rules")
    plug_in(site, name="rules")
    with pytest.warns(UserWarning, match="rules of acme-titles 1.0 is not used"):
        load_config("cpu").chosen_systems(VOICE, ["rules"])
    assert VOICE.system("rules") is ours


def test_a_version_runs_only_on_the_package_that_made_it(site, tmp_path):
    plug_in(site)
    fit().save(tmp_path / "model")
    plug_in(site, predicting("[[] for _ in rows]"), distribution="acme-rival")
    with pytest.raises(InputError, match="acme-rival and acme-titles each offer"):
        VOICE.system("echo")
    assert titles(Model.load(tmp_path / "model", TASKS)) == [("acme tea", "ok"), ("nimbo basmati rice", "ok")]

    plug_in(site, "class Own(Settings): pass\nEcho.settings_type = Own", version="2.0")
    with pytest.raises(InputError, match=r"acme-titles 2\.0 failed to load.*made with acme-titles 1\.0"):
        Model.load(tmp_path / "model", TASKS)
    site.uninstall("acme-titles")
    with pytest.raises(InputError, match=r"needs the system echo of the package acme-titles 1\.0"):
        Model.load(tmp_path / "model", TASKS)


@pytest.mark.parametrize(
    ("task", "expression", "cause"),
    [
        ("voice", "[[Candidate('acme tea', 1)]]", "1 results for 2 rows"),
        ("voice", "[[]] * 3", "3 results for 2 rows"),
        ("voice", "{0: [], 1: []}", "in place of a list"),
        ("voice", "[row['title'] for row in rows]", "in place of a list of Candidate"),
        ("voice", "[Candidate(row['title'], 1) for row in rows]", "in place of a list of Candidate"),
        ("voice", "[Judgement(True, 1)] * 2", "in place of a list of Candidate"),
        ("voice", "[[Candidate(None, 1)]] * 2", "None as a title"),
        ("voice", "[[Candidate('tea', float('nan'))]] * 2", "the confidence nan"),
        ("voice", "[[Candidate('tea', -2.5)]] * 2", "the confidence -2.5"),
        ("voice", "[[Candidate('tea', '1')]] * 2", "the confidence '1'"),
        ("voice", "rows.reverse() or [[Candidate(row['title'], 1)] for row in rows]", "failed to predict"),
        ("quality", "[True, False]", "in place of a Judgement"),
        ("quality", "[Judgement('0', 1)] * 2", "good='0'"),
        ("quality", "[Judgement(False, 0, 'brand')] * 2", "issues='brand'"),
        ("quality", "[Judgement(False, 0, ('ugly',))] * 2", "a tuple of brand, model"),
    ],
)
def test_wrong_results_are_never_served(site, task, expression, cause):
    plug_in(site, predicting(expression), task)
    with pytest.raises(InputError, match=f"the system echo of acme-titles 1.0 .*{cause}"):
        fit(TASKS[task]).predict(TEA_AND_RICE)


@pytest.mark.parametrize("order", ["len(row['title'])", "row['title']"])
@pytest.mark.parametrize(
    ("task", "result"),
    [("voice", "[Candidate(row['title'], 1)]"), ("quality", "Judgement(True, len(row['title']) / 99)")],
)
def test_results_in_another_order_are_refused_in_training(site, task, result, order):
    plug_in(site, predicting(f"[{result} for row in sorted(rows, key=lambda row: {order})]"), task)
    rows = [{"title": "Tea" + "!" * length} for length in range(4)]  # in that order already
    with pytest.raises(InputError, match="gave 4 of 4 rows the result of another row"):
        fit(TASKS[task], rows)


def test_the_fact_check_reads_the_users_row_whatever_the_system_does_to_it(site):
    rewriting = "[row.update(title='Acme Tea 5 oz') or [Candidate('5 ounces of acme tea', 1)] for row in rows]"
    plug_in(site, predicting(rewriting))
    assert titles(fit()) == [("acme tea", "fallback"), ("nimbo basmati rice", "fallback")]

    adding = "[row['listings'].titles.insert(0, 'Nimbo K9') or [Candidate('Nimbo K9', 1)] for row in rows]"
    plug_in(site, predicting(adding), "product")
    [row] = fit(TASKS["product"]).predict(listings("Nimbo K7"))
    assert (row["product_title"], row["status"]) == ("Nimbo K7", "fallback")


def test_a_title_is_served_as_plain_text(site):
    plug_in(site, predicting(r"[[Candidate('<b>acme\n tea</b>\x1b', 1)] for row in rows]"))
    assert titles(fit())[0] == ("acme tea", "ok")


def test_it_cannot_change_the_rows_that_other_systems_learn_from(site):
    plug_in(site, "Echo.fit = classmethod(lambda cls, job, settings: job.bundled.pop().clear() or cls())")
    bundled = [{"title": "Acme Tea"}]
    fit_model(VOICE, "echo", replace(job([], "", val=[]), bundled=bundled), VOICE.system("echo").settings_type())
    assert bundled == [{"title": "Acme Tea"}]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("Echo.fit = classmethod(lambda *_: None)", "must return a system"),
        ("Echo.save = lambda self, folder: np.save(folder / 'words', {})", "saved words.npy as a pickle"),
        (f"Echo.save = lambda self, folder: (folder / '{MANIFEST}').touch()", "Shelftalk needs that name"),
        ("Echo.load = classmethod(lambda *_: 1 / 0)", "failed to load: ZeroDivisionError"),
    ],
)
def test_one_that_cannot_be_stored_is_refused(site, tmp_path, more, cause):
    plug_in(site, more)
    with pytest.raises(InputError, match=cause):
        fit().save(tmp_path / "model")


def save_with_torch(file):
    import torch

    torch.save({"weights": torch.zeros(1)}, file)


@pytest.mark.parametrize(
    "save",
    [
        *(lambda file, each=each: file.write_bytes(pickle.dumps({"a": 1}, each)) for each in (2, 3, 4, 5)),
        *(
            lambda file, each=each: joblib.dump(np.zeros(9), file, compress=each)
            for each in (0, "zlib", "gzip", "bz2", "xz", "lzma")
        ),
        lambda file: file.with_suffix(".pkl").write_bytes(pickle.dumps({}, 0)),
        lambda file: np.savez_compressed(file, words=np.array([{}])),
        save_with_torch,
    ],
)
def test_pickles_are_found_by_their_content(tmp_path, save):
    (tmp_path / "inner").mkdir()
    save(tmp_path / "inner" / "weights")
    assert find_pickle(tmp_path).stem == "weights"


def test_data_is_not_taken_for_a_pickle(tmp_path):
    np.savez(tmp_path / "arrays", numbers=np.zeros(9), words=np.array(["O"]))
    (tmp_path / "empty").touch()
    save_file({"w" * 584: np.zeros(1)}, tmp_path / "weights.safetensors")
    assert (tmp_path / "weights.safetensors").read_bytes().startswith(pickle.dumps(0, 2)[:2])
    assert find_pickle(tmp_path) is None


PACKAGE = {
    "acme_titles/__init__.py": "from .inner.system import Echo",
    "acme_titles/inner/__init__.py": "",
    "acme_titles/inner/system.py": MODULE,
    "acme_titles/prompt.txt": "Say:",
    "acme_titles/template.py": "{{ no Python }",
}
ENTRY_POINTS = {"shelftalk.voice": {"echo": "acme_titles:Echo"}}
FROM_A_FOLDER = {"url": "file:///checkout", "dir_info": {}}


def every_key():
    return {key(VOICE, "echo") for key in (keys.fitting_code, keys.serving_code, keys.evaluation_code)}


@pytest.mark.parametrize("origin", [None, EDITABLE], ids=["installed", "editable"])
@pytest.mark.parametrize("files", [PACKAGE, {"acme_titles.py": MODULE}], ids=["package", "module"])
def test_the_keys_follow_each_file_and_the_version_but_no_comment(site, files, origin):
    def keys_of(changed, version="1.0"):
        site.install("acme-titles", files | changed, ENTRY_POINTS, version, origin=origin)
        return every_key()

    before = keys_of({})
    for file, text in files.items():
        assert keys_of({file: f"{text}\nEDITED = 1"}).isdisjoint(before), file
    assert keys_of({}, "1.1").isdisjoint(before)
    first = next(iter(files))
    assert keys_of({first: f"# A comment.\n{files[first]}"}) == before


def test_a_worker_needs_the_same_code_of_the_plugins_in_use_and_no_other(site):
    plug_in(site, name="unused", distribution="acme-other")
    plug_in(site)
    VOICE.system("echo")
    of_the_command = plugins_in_use()
    site.uninstall("acme-other")
    check_worker(of_the_command)
    plug_in(site, "EDITED = 1")
    with pytest.raises(InputError, match="runs another acme-titles"):
        check_worker(of_the_command)
    site.uninstall("acme-titles")
    with pytest.raises(InputError, match="lacks the package acme-titles"):
        check_worker(of_the_command)


def test_a_version_brings_what_no_index_has_and_pins_the_rest(site, tmp_path):
    site.install("acme-public", {"acme_public.py": ""}, version="3.0")
    site.install("acme-core", {"acme_core.py": ""}, requires=["acme-public"], origin=FROM_A_FOLDER)
    plug_in(site, requires=["acme-core @ file:///checkout"], origin=EDITABLE)
    saved = tmp_path / "model"
    fit().save(saved)
    write_wheels(plugin_wheels("acme-titles"), saved)
    package(VOICE, saved, tmp_path / "package")

    _mlflow, *wheels, _constraints = (tmp_path / "package/requirements.txt").read_text().splitlines()
    expected = ["wheels/shelftalk", "wheels/acme_core", "wheels/acme_titles"]
    assert [wheel.partition("-")[0] for wheel in wheels] == expected
    pins = (tmp_path / "package/constraints.txt").read_text().splitlines()
    assert [pin for pin in pins if pin.startswith("acme")] == ["acme-public==3.0"]
    with zipfile.ZipFile(tmp_path / "package" / wheels[-1]) as wheel:
        assert wheel.read("acme_titles.py").decode() == MODULE
        [metadata] = [name for name in wheel.namelist() if name.endswith("METADATA")]
        assert b"Requires-Dist: acme-core\n" in wheel.read(metadata)

    before = every_key()
    site.install("acme-core", {"acme_core.py": "EDITED = 1"}, requires=["acme-public"], origin=FROM_A_FOLDER)
    assert every_key().isdisjoint(before)
