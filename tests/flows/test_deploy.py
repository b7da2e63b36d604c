"""What a deployment tells a worker, and what is refused before Prefect is asked. test_company.py has the servers."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from shelftalk.common.errors import InputError
from shelftalk_flows.cli import main
from shelftalk_flows.config import PROFILES, Setup
from shelftalk_flows.runtime.pool.placement import place
from shelftalk_flows.runtime.pool.worker import prepare_run
from tests.helpers import write_csv

TEAM = ["team.database=postgresql://ann@127.0.0.1/shop", "team.bucket=s3://shop/store"]
ON_S3 = [*TEAM, "refresh.catalog=s3://shop/products.csv", "refresh.output=s3://shop/titles"]
SHOP = """
extends: quick
columns: {id: "007", title: "no", brand: "Marque: é, [x]"}
refuse_collapsed: false
sheet: "2024"
words: lists/words.yaml
policy: amazon
encoder: models/bert
systems: {ebert: {decoder: {dropout: 0.00001}}}
refresh: {catalog: products.csv, output: ~/titles, cron: "*/5 3 * * *"}
"""


@pytest.fixture(autouse=True)
def variables_of_its_own(monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())


def placed(*settings, **setup):
    given = Setup(settings=list(settings), **setup)
    return place(given, *given.load())


def on_a_worker(placement, folder):
    """Its step and its parameter come to the worker as JSON."""
    [arguments] = json.loads(json.dumps(placement.step)).values()
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    prepare_run(**arguments)
    return Setup.model_validate_json(placement.setup.model_dump_json()).load()


@pytest.mark.parametrize("profile", PROFILES)
def test_a_profile_and_a_file_that_extends_it_reach_the_run_unchanged(profile):
    Path("shop.yaml").write_text(f"extends: {profile}")
    expected, _ = Setup(config=profile, settings=["seed=3"]).load()
    for config in (profile, "shop.yaml"):
        assert placed("seed=3", config=config).setup.load()[0] == expected


def test_a_run_elsewhere_has_the_files_settings_and_the_commands_paths(tmp_path):
    Path("shop.yaml").write_text(SHOP)
    Path("models/bert").mkdir(parents=True)
    expected = Setup(config="shop.yaml").load()[0].model_dump()
    expected |= {"words": str(tmp_path / "lists/words.yaml"), "encoder": str(tmp_path / "models/bert")}
    expected["refresh"] |= {"catalog": str(tmp_path / "products.csv"), "output": str(Path.home() / "titles")}
    placement = placed(config="shop.yaml")
    placement.write_mark()
    Path("shop.yaml").unlink()

    config, workspace = on_a_worker(placement, tmp_path / "worker")
    assert config.model_dump() == expected
    assert workspace.root == tmp_path / ".shelftalk" and Path.cwd() == tmp_path


def test_the_commands_variables_count_and_the_workers_own_do_not(tmp_path):
    os.environ.update(SHELFTALK_MLFLOW="http://127.0.0.1:5001", SHELFTALK_WORKSPACE="mine", SHELFTALK_TOKEN="sesame")
    placement = placed()
    placement.write_mark()
    assert "sesame" not in json.dumps([placement.step, placement.setup.model_dump()])
    os.environ.update(SHELFTALK_MLFLOW="http://127.0.0.1:5002", SHELFTALK_WORKSPACE="theirs", SHELFTALK_PREFIX="other-")

    deployed = on_a_worker(placement, tmp_path / "worker")
    given_another_setup = Setup().load()
    for config, workspace in (deployed, given_another_setup):
        assert (config.team.mlflow, config.team.prefix) == ("http://127.0.0.1:5001", None)
        assert workspace.root == tmp_path / "mine"


def test_a_worker_with_another_workspace_at_that_path_does_not_run(tmp_path):
    placement = placed()
    placement.write_mark()
    assert placed().store_tag == placement.store_tag
    shutil.copytree(".shelftalk", "copy")
    assert placed(workspace="copy").store_tag != placement.store_tag

    shutil.rmtree(".shelftalk")
    another = placed()
    another.write_mark()
    assert another.store_tag != placement.store_tag
    with pytest.raises(InputError, match="is not on this worker's machine"):
        on_a_worker(placement, tmp_path / "worker")


def test_a_team_needs_this_folder_only_for_relative_paths(tmp_path):
    (tmp_path / "laptop").mkdir()
    os.chdir("laptop")
    anywhere = placed(*ON_S3, "words=/etc/shop/words.yaml")
    only_here = placed(*ON_S3, "words=words.yaml")
    (tmp_path / "laptop").rmdir()

    _, workspace = on_a_worker(anywhere, tmp_path / "worker")
    assert workspace.root == tmp_path / "worker/.shelftalk" and workspace.team.bucket == "s3://shop/store"
    anywhere.check_containers("gpu", "kubernetes")
    with pytest.raises(InputError, match="laptop, which is not on this worker's machine"):
        on_a_worker(only_here, tmp_path / "worker")


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ([], "set team.database and team.bucket"),
        ([*ON_S3, "refresh.output=/srv/titles"], "set refresh.output to an s3:// address"),
        ([*ON_S3, "refresh.catalog=products.csv"], "set refresh.catalog to an s3:// address"),
        ([*ON_S3, "policy=rules.yaml"], "set policy to its absolute path"),
        ([*ON_S3, "encoder=./bert"], "set encoder to its absolute path"),
    ],
)
def test_containers_are_refused_what_they_would_not_have(settings, advice):
    with pytest.raises(InputError, match=advice):
        placed(*settings).check_containers("gpu", "kubernetes")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--name=a/b"], "--name takes"),
        (["--name="], "--name takes"),
        (["--set=refresh.catalog=products.csv"], "set refresh.output"),
        (["--set=refresh={catalog: none.csv, output: titles}"], "none.csv"),
        (["--set=words=none.yaml"], "none.yaml"),
        (["--set=encoder=./none"], "no folder none"),
        (["--set=team.mlflow=http://ann:sesame@127.0.0.1:5001"], "leave the login out"),
        (["--workspace={{ $PGPASSWORD }}"], "template"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(flags, cause, capsys):
    catalog = write_csv(Path("products.csv"), [{"title": "Salsa, 14 oz"}])
    assert main(["deploy", "--pool=ml", *flags]) == 2
    message = capsys.readouterr().err
    assert cause in message and "sesame" not in message
    assert list(Path().iterdir()) == [catalog]


def test_it_is_refused_while_up_runs(capsys):
    _, workspace = Setup().load()
    with workspace.lock("up"):
        assert main(["deploy", "--pool=ml"]) == 2
    assert "stop it first" in capsys.readouterr().err


def test_the_public_names_are_imported_only_when_they_are_used():
    script = "import sys; from shelftalk_flows import Setup; print('prefect' in sys.modules, 'mlflow' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "False"]
