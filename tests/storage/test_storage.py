"""What needs no server. tests/stack/ has the rest."""

from pathlib import Path

import pytest

from shelftalk.storage import s3_client
from shelftalk.storage.s3 import S3Path, locate
from shelftalk.storage.stages import Stages
from shelftalk_flows.cli import main
from shelftalk_flows.config import Setup
from tests.helpers import free_ports

TEAM = ["team.database=postgresql://ann@127.0.0.1/shop", "team.bucket=s3://shop"]


def test_addresses():
    assert locate("s3://shop/a b/größe #1?.csv.gz") == S3Path("shop", "a b/größe #1?.csv.gz")
    assert [str(locate(each) / "x") for each in ("s3://shop", "s3://shop/", "s3://shop/a/")] == [
        "s3://shop/x",
        "s3://shop/x",
        "s3://shop/a/x",
    ]
    assert locate("s3/shop") == Path("s3/shop")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ([*TEAM, "team.database=postgresql://ann:sesame@127.0.0.1/shop"], "PGPASSWORD"),
        ([*TEAM, "team.database=postgresql://ann:12/sesame@127.0.0.1/shop"], "PGPASSWORD"),
        ([*TEAM, "team.database=postgresql://127.0.0.1/shop?password=sesame"], "PGSSLMODE"),
        ([*TEAM, "team.database=mysql://127.0.0.1/shop"], "postgresql://"),
        ([*TEAM, "team.bucket=shop"], "s3://"),
        (TEAM[:1], "both"),
        (["team.dask=tcp://127.0.0.1:8786"], "both"),
    ],
)
def test_a_wrong_setting_is_named_and_a_password_is_not_shown(settings, cause, capsys):
    assert main(["status", *Setup(settings=settings).flags()]) == 2
    assert cause in (message := capsys.readouterr().err) and "sesame" not in message


def test_a_setting_goes_over_the_environment_and_into_suggested_commands(monkeypatch):
    monkeypatch.setenv("SHELFTALK_BUCKET", "s3://other/")
    assert Setup(settings=TEAM[:1]).load()[1].snapshots == S3Path("other", "snapshots")
    workspace = Setup(settings=TEAM).load()[1]
    assert workspace.snapshots == S3Path("shop", "snapshots")
    assert workspace.flag() == f" --set {TEAM[0]} --set {TEAM[1]}"


def test_a_database_that_is_not_there_is_named(capsys):
    database = f"postgresql://ann@127.0.0.1:{free_ports(1)[0]}/shop"
    assert main(["status", "--set", f"team.database={database}", "--set", TEAM[1]]) == 1
    assert f"cannot reach the database {database}" in capsys.readouterr().err


def test_up_needs_a_password_off_loopback(capsys):
    assert main(["up", "--host", "0.0.0.0"]) == 2
    assert "PREFECT_API_AUTH_STRING" in capsys.readouterr().err


def test_a_shared_stage_runs_on_one_machine_and_is_found_on_another(tmp_path):
    def work(folder):
        (folder / "inner").mkdir()
        return {"letters": (folder / "inner" / "weights").write_text("abc")}

    one, other = (Stages(tmp_path / name, tmp_path / "bucket") for name in ("one", "other"))
    assert not one.run("stage", "key", work).reused and other.finished("stage", "key") is None
    assert one.run("stage", "key", work, share=True).reused
    folder, result, reused = other.run("stage", "key", work, share=True)
    assert (result, reused, (folder / "inner" / "weights").read_text()) == ({"letters": 3}, True, "abc")
    assert folder.is_relative_to(tmp_path / "other")


def test_mlflow_cannot_be_sent_to_another_s3_than_the_teams(monkeypatch, capsys):
    monkeypatch.setattr(s3_client, "_connect", s3_client._connect.__wrapped__)  # which reads the variables anew
    monkeypatch.setenv("MLFLOW_S3_ENDPOINT_URL", "http://127.0.0.1:1/")
    assert main(["status", *Setup(settings=TEAM).flags()]) == 2
    assert "set AWS_ENDPOINT_URL=http://127.0.0.1:1." in capsys.readouterr().err
    assert main(["status"]) == 0

    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
    assert Setup(settings=TEAM).load()[1].store == S3Path("shop", "")
