"""`train` and `run` as commands: on two processes, with no file, and when a system fails."""

import pytest

from shelftalk.nn.training.checkpoint import Checkpoint
from shelftalk.tasks.voice.systems.pointer.system import EbertPointer
from shelftalk_flows.cli import main
from tests.flows.shop import Shop
from tests.helpers import write_csv

pytestmark = pytest.mark.usefixtures("quick_reports")


@pytest.fixture
def shop(tmp_path, sample, tiny_bert):
    return Shop(tmp_path, sample[:40], tiny_bert)


def test_two_processes_make_one_run_one_version_and_one_checkpoint_of_each_network(shop, sample, monkeypatch):
    written = []
    save = Checkpoint.save

    def watched(checkpoint, path):
        save(checkpoint, path)
        written.append(list(path.parent.iterdir()))

    monkeypatch.setattr(Checkpoint, "save", watched)
    val = write_csv(shop.folder / "val.csv", sample[40:50])
    descriptions = write_csv(shop.folder / "descriptions.csv", sample[:150])
    files = ["--data", shop.catalog, "--val", str(val), "--descriptions", str(descriptions)]
    hardware = ["--set", "hardware={accelerator: cpu, devices: 2, strategy: ddp}"]
    stages = shop.stages_run_by("train", "voice", *files, "--system", "ebert-pointer", *hardware)
    assert stages == ["pretrain", "ebert-pointer"]

    *_, pretraining, pointer = shop.runs()
    assert pretraining.data.params["descriptions"] == "100"  # the other 50 are of the labelled products
    assert (pointer.data.params["hardware.devices"], pointer.data.metrics["val_rows"]) == ("2", 10)
    assert [point.step for point in shop.client.get_metric_history(pointer.info.run_id, "train_loss")] == [1, 2, 3, 4]
    assert sorted(path.stem for path in written[-1]) == ["student", "training"]
    assert not list((shop.workspace / "checkpoints").iterdir())
    assert shop.registered() == ["ebert-pointer"]


def test_run_with_no_file_learns_from_both_bundled_files_and_shows_what_a_failure_left(shop, monkeypatch, capsys):
    seen = []

    def stop(job, settings):
        seen.append(job)
        raise RuntimeError("enough is known")

    monkeypatch.setattr(EbertPointer, "fit", stop)
    only = "train={voice: [ebert-pointer], quality: [majority], product: [most-frequent]}"
    flags = ["--set", only, "--set", "bundled_products=null", "--set", "pretraining.steps=0"]
    assert main(["run", *shop.flags, *flags]) == 1
    [job] = seen
    assert {row["id"][0] for row in job.train} == {"s"}
    assert {row["id"][0] for row in job.bundled} == {"w"}
    assert len(job.bundled) > 4_000
    printed = capsys.readouterr()
    assert f"the catalog's {len(job.train):,} labels and {len(job.bundled):,} bundled" in printed.err
    assert "ebert-pointer failed: enough is known" in printed.err
    assert "@challenger is version 1 (majority)" in printed.out
    assert shop.runs()[0].info.status == "FAILED"
