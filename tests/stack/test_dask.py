"""Two workers that share no folder with each other or with the command, and one of them killed at its work."""

import json
import re
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path

from shelftalk.registry.client import Registry
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.files import digest_files
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from tests.helpers import free_ports, wait_for
from tests.stack.office import finish

ALONE = {"SHELFTALK_DATABASE": "", "SHELFTALK_BUCKET": "", "SHELFTALK_DASK": ""}
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
DOCS = (Path(__file__).parents[2] / "docs/how-to/work-as-a-team.md").read_text()
AS_IN_THE_DOCS = re.search(r"^    dask worker \S+ (.*)", DOCS, re.MULTILINE)[1].split()
# One core's share of the memory is then less than an idle worker takes.
DASK_ON_MANY_CORES = "import dask.system, dask.__main__; dask.system.CPU_COUNT = 100_000; dask.__main__.main()"
COMPARED = {"voice": ["ptrnet", "ptrnet-coverage", "ebert-pointer"], "quality": ["rf-bow"], "product": ["stack"]}


@contextmanager
def worker(office, name, address, flags=AS_IN_THE_DOCS):
    with office.python(name, "-c", DASK_ON_MANY_CORES, "worker", address, *flags, *LOCAL) as process:
        wait_for(lambda: "Registered to" in process.errors())
        yield process


def models(workspace):
    """The digest of each system's files, and each trial's score."""
    tracker = Tracker(workspace)
    registries = [Registry(tracker, task) for task in TASKS.values()]
    versions = [(v.system, digest_files(each.folder(v))) for each in registries for v in each.versions()]
    runs = tracker.client.search_runs([tracker.experiment_id])
    assert len(dict(versions)) == len(versions) and {run.info.status for run in runs} == {"FINISHED"}
    return dict(versions) | {r.info.run_name: r.data.metrics["cv_mcc"] for r in runs if "cv_mcc" in r.data.metrics}


def test_a_cluster_that_loses_workers_gives_what_one_machine_gives(office, sample, offers, tiny_bert):
    # By relative paths, which lead nowhere on a worker.
    for machine in ("laptop", "alone"):
        shutil.copytree(tiny_bert, office.folder / machine / "bert")
        (office.folder / machine / "words.yaml").write_text("abbreviations: {qq: quince}")
    slow = "systems.ptrnet.training={steps: 60, validate_every: 10}"
    office.flags += ["--set", "encoder=bert", "--set", "words=words.yaml", "--set", slow]
    run = ["run", "--catalog", office.put("catalog.csv", sample[:150]), "--listings", office.put("l.csv", offers[:300])]
    rows = [
        row | {"id": f"{n}-{row['id']}", "size": f"{n} oz", "title": f"qq {row['title']}"}
        for n in (1, 2, 3)
        for row in sample
    ]
    generate = ["generate", "voice", office.put("large.csv", rows), "--model", "ptrnet", "-o"]

    [port] = free_ports(1)
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        stack.enter_context(office.python("scheduler", "-m", "dask", "scheduler", "--port", port, *LOCAL))
        workers = {name: stack.enter_context(worker(office, name, address)) for name in ("one", "two")}
        with office.start("laptop", *run, SHELFTALK_DASK=address) as command:
            [checkpoint] = wait_for(lambda: list(office.folder.glob("*/.shelftalk/checkpoints/ptrnet-*")), pause=0.05)
            workers.pop(checkpoint.relative_to(office.folder).parts[0]).kill()
            assert checkpoint.exists()
            workers["three"] = stack.enter_context(worker(office, "three", address))
            assert "Training" not in finish(command)
        assert all("Training" in process.errors() for process in workers.values())

        with office.start("laptop", *generate, office.address("out.csv"), SHELFTALK_DASK=address) as command:
            wait_for(lambda: list(office.folder.glob("laptop/.shelftalk/checkpoints/generate-*/*/*.tsv")), pause=0.05)
            workers["three"].kill()
            assert not office.get("out.csv")
            finish(command)

    office.run("alone", *run, "--set", f"train={json.dumps(COMPARED)}", **ALONE)
    office.run("alone", *generate, office.address("alone.csv"), **ALONE)
    spread, alone = models(office.workspace), models(Workspace.at(office.folder / "alone" / ".shelftalk"))
    assert {name for task in TASKS.values() for name in task.systems} - {"policy"} < spread.keys()
    assert len(alone) == 7 and alone.items() < spread.items()
    titles, same = ([row | {"model": ""} for row in office.rows(name)] for name in ("out.csv", "alone.csv"))
    assert titles == same and len(titles) == len(rows) and "quince" in titles[0]["voice_title"]


def test_workers_that_are_paused_for_good_are_named_and_one_from_the_docs_does_the_work(office, sample):
    [port] = free_ports(1)
    address = f"tcp://127.0.0.1:{port}"
    train = ["train", "voice", "--data", office.put("catalog.csv", sample[:50]), "--system", "rules"]
    with office.python("scheduler", "-m", "dask", "scheduler", "--port", port, *LOCAL):
        with (
            worker(office, "paused", address, ["--nthreads", 1, "--no-nanny"]),
            office.start("laptop", *train, SHELFTALK_DASK=address) as command,
        ):
            assert "--memory-limit 0" in finish(command, 2, seconds=300)
        with worker(office, "working", address):
            assert "challenger is version 1" in office.run("laptop", *train, SHELFTALK_DASK=address)


def test_a_scheduler_that_is_not_there_is_named(office, sample):
    address = f"tcp://127.0.0.1:{free_ports(1)[0]}"
    train = ["train", "voice", "--data", office.put("catalog.csv", sample[:50]), "--system", "rules"]
    with office.start("laptop", *train, SHELFTALK_DASK=address) as command:
        assert f"no Dask scheduler answers at {address}" in finish(command, 1)
