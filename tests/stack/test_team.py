"""A catalog's way to a champion, with nothing that lasts on any machine's disk. The ratings are made up."""

import re
import shlex
import subprocess
import threading
from pathlib import Path

import pytest

from shelftalk.common.errors import InputError
from shelftalk.data.read import Source
from shelftalk.data.settings import FileSettings
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import free_ports, read_rows, wait_for, write_csv
from tests.patient_http import patient_client
from tests.registry.old_mlflow import OLDER, downgrade
from tests.stack.office import finish
from tests.stack.servers import tool

LOAD = """
import shelftalk
model = shelftalk.load("voice")
print(model.name, model.predict([{"title": "Salsa, 77 oz"}])[0]["voice_title"])
"""


def rate_all(address, planted):
    with patient_client(base_url=address, follow_redirects=True) as page:
        page.post("/name", data={"name": "ann"})
        shown, correction = page.get("/rate/voice").text, "a \0 is no letter"
        while 'name="score"' in shown:
            item = re.findall(r'name="item" value="(\w+)"', shown)[-1]
            score = "2" if item in planted else "5"
            answer = page.post("/rate/voice", data={"item": item, "score": score, "correction": correction})
            shown, correction = answer.raise_for_status().text, ""
    assert "The round is complete" in shown


def test_a_tick_a_review_a_promotion_and_the_champion_in_an_empty_folder(office, sample, offers):
    ports = dict(zip(("prefect", "mlflow", "review"), free_ports(3), strict=True))
    files = {"catalog": office.put("catalog.csv", sample[:300]), "listings": office.put("listings.csv", offers[:400])}
    refresh = files | {"output": office.address("out"), "cron": "* * * * * */5", "triggers": {"labels": 50}}
    for setting in (
        f"ports={ports}",
        f"refresh={refresh}",
        "train={voice: [ebert-pointer], quality: [rf-bow], product: [most-frequent]}",
        "review.voice={products: 20, raters: 1}",
        "gate.voice.max_fallback=1",  # a few steps teach nothing
    ):
        office.flags += ["--set", setting]
    with office.start("server", "up", PREFECT_API_AUTH_STRING="ann:sesame") as up:
        prefect, mlflow, review = (up.stdout.readline().split()[-1] for _ in ports)
        assert patient_client().get(mlflow).status_code == 200
        for login, status in ((None, 401), (("ann", "sesame"), 200)):
            assert patient_client(auth=login).post(f"{prefect}api/flows/count").status_code == status
        wait_for(lambda: "Round 1 is open" in office.get("out/report.txt"), 900, 1)
        assert len(office.rows("out/voice.csv")) == 300 and office.rows("out/product.csv")
        rate_all(review, {code for (code,) in office.ask("SELECT code FROM reviews.items WHERE planted")})
        wait_for(lambda: office.rows("out/voice.csv")[0]["model"] == "ebert-pointer:1", 900, 1)
        with office.start("laptop", "up") as second:
            assert "already running" in finish(second, 2)

    assert not list(office.folder.glob("server/**/*.db")) and not list(office.folder.glob("server/**/*.parquet"))
    for table in ("mlflow.runs", "prefect.flow_run", "optuna.trials", "reviews.ratings", "reviews.events"):
        assert office.ask(f"SELECT * FROM {table}"), table
    (office.folder / "server").rename(office.folder / "gone")
    with office.python("empty", "-c", LOAD) as process:
        assert re.search(r"ebert-pointer:1 .*77 ounce", finish(process))
    # Another machine goes on from what the schedule last saw.
    assert "0 new, 0 changed, 0 removed, 300 unchanged" in office.run("laptop", "refresh")
    assert [version.name for version in Champions(VOICE, office.workspace).registry.versions()] == ["ebert-pointer:1"]


def test_a_file_on_s3_reads_as_on_a_disk_and_a_wrong_address_is_named(office, sample):
    address = office.put("a b/größe #1?.csv", sample[:20])
    assert list(Source(address, FileSettings())) == read_rows((office.folder / "sent").rename(office.folder / "a.csv"))
    for wrong in (office.address("none.csv"), "s3://no-such-bucket/a.csv", "s3://a b/a.csv"):
        with pytest.raises(InputError, match=re.escape(wrong)):
            Source(wrong, FileSettings())
    for output, variables, cause in (
        (address, {}, "is the input too"),
        ("s3://no-such-bucket/a.csv", {}, "no-such-bucket"),
        ("a.csv", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "Forbidden"),
    ):
        with office.start(
            "laptop", "generate", "voice", address, "-o", output, "--model=rules", **variables
        ) as command:
            assert cause in finish(command, 2)


def test_a_database_goes_with_one_bucket(office):
    Tracker(office.workspace)
    with pytest.raises(InputError, match=f"goes with {office.team.bucket}"):
        Tracker(Workspace.at(office.folder, office.team.model_copy(update={"bucket": "s3://shop/other"})))


def test_a_database_of_an_older_mlflow_is_left_alone_until_the_messages_commands_are_run(office):
    with Tracker(office.workspace).start("earlier") as run:
        run.tag("kept", "yes")
    downgrade(office.workspace.url("mlflow"))
    with office.start("laptop", "status") as command:
        back_up, migrate = map(shlex.split, finish(command, 2).splitlines()[-2:])
    assert office.ask("SELECT * FROM mlflow.alembic_version") == [(OLDER,)]

    subprocess.run([tool(back_up[0]), *back_up[1:]], check=True)
    assert Path(f"mlflow-{OLDER}.dump").stat().st_size
    with office.python("laptop", "-m", *migrate) as process:
        finish(process)
    assert Tracker(office.workspace).client.get_run(run.id).data.tags["kept"] == "yes"


def test_a_permission_that_s3_denies_is_named(office, sample):
    catalog = office.put("catalog.csv", sample[:50])
    generate = ["generate", "voice", catalog, "-o", office.address("out.csv"), "--model=rules"]
    office.run("laptop", "ingest", catalog)  # so that the next thing to be written is MLflow's
    for words, user, permission in (
        (generate, "reader", "s3:PutObject"),
        (generate, "writer", "s3:GetObject"),
        (["ingest", write_csv(office.folder / "own.csv", sample[:50])], "writer", "s3:ListBucket"),
        (["train", "voice", "--data", catalog, "--system=rules"], "reader", "s3:PutObject"),
    ):
        with office.start("laptop", *words, AWS_ACCESS_KEY_ID=user) as command:
            assert permission in finish(command, 2)


def test_keys_that_may_only_write_can_write_titles(office, sample):
    catalog = write_csv(office.folder / "own.csv", sample[:20])
    generate = ["generate", "voice", catalog, "-o", office.address("out.csv"), "--model=rules"]
    office.run("laptop", *generate, AWS_ACCESS_KEY_ID="writer")
    assert len(office.rows("out.csv")) == 20


def test_machines_take_turns(office):
    other, order = Workspace.at(office.folder / "other", office.team), []

    def second():
        with other.lock("flow"):
            order.append("second")

    with office.workspace.lock("flow"):
        (thread := threading.Thread(target=second)).start()
        wait_for(lambda: office.ask("SELECT * FROM pg_locks WHERE NOT granted"))
        order.append("first")
    thread.join()
    assert order == ["first", "second"]
