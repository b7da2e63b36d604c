"""All the summarizers in one flow, in which some fail; and one on two processes."""

import weakref

import pandas as pd
import pytest

import shelftalk
from shelftalk.nn.training.checkpoint import Checkpoint
from shelftalk.nn.training.loop import Learner
from shelftalk.tasks.voice.systems.paper.ptrnet import PtrNet
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.flows.shop import Shop


@pytest.fixture
def shop(tmp_path, sample, tiny_bert):
    return Shop(tmp_path, sample[:100], tiny_bert)


@pytest.fixture
def leftovers(monkeypatch):
    """For each training, the networks of earlier ones that were still in memory when it began."""
    alive, found, start = weakref.WeakSet(), [], Learner.__init__

    def watched(learner, network, *rest):
        found.append([type(other).__name__ for other in alive if other is not network])
        alive.add(network)
        start(learner, network, *rest)

    monkeypatch.setattr(Learner, "__init__", watched)
    return found


def train(shop, *flags):
    return main(["train", "voice", "--data", shop.catalog, *flags, *shop.flags])


def registered(shop):
    return {version.tags["system"] for version in shop.client.search_model_versions()}


def test_a_failure_costs_only_its_own_systems_and_the_same_command_then_finishes(shop, leftovers, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(PtrNet, "save", lambda *_: 1 / 0)
        assert train(shop, "--set", "systems.seq2seq.rate=1e38") == 1
    printed = capsys.readouterr()
    for cause in (
        "seq2seq failed: the ",
        " is nan at step ",
        "ptrnet failed: division",
        "coverage failed: it needs ptrnet",
    ):
        assert cause in printed.err
    assert "@challenger is version" in printed.out
    assert registered(shop) == {"rules", "transformer", "bert", "ebert", "ebert-pointer"}
    assert (shop.runs()[0].info.status, shop.runs()[0].data.tags["failed"]) == (
        "FAILED",
        "seq2seq, ptrnet, ptrnet-coverage",
    )

    assert shop.stages_run_by("train", "voice", "--data", shop.catalog) == ["seq2seq", "ptrnet", "ptrnet-coverage"]
    assert "going on from the checkpoint at step 4" in capsys.readouterr().err
    assert leftovers and not any(leftovers), leftovers  # at full size, two networks do not fit
    runs = {run.info.run_name: run for run in shop.runs()}
    ptrnet = shelftalk.load("voice", "ptrnet", workspace=shop.workspace).name
    assert runs["ptrnet-coverage"].data.params["start"] == ptrnet
    digests = {name: runs[name].data.params["encoder_digest"] for name in ("transformer", "bert", "ebert")}
    assert digests["transformer"] == digests["bert"] != digests["ebert"]
    file = shop.client.download_artifacts(runs["train voice"].info.run_id, "voice_val_leaderboard.json")
    table = pd.read_json(file, orient="split").set_index("system")
    assert set(table.index) == set(VOICE.systems)
    assert table[["raw_rouge1", "raw_rougeL_low", "duplicates", "titles_per_second"]].notna().all(axis=None)
    for name in ("rouge2", "raw_same_numbers", "duplicates"):
        assert table[name].between(table[f"{name}_low"], table[f"{name}_high"]).all()
    assert (table["raw_titles_per_second"] > table["titles_per_second"]).all()


def test_a_model_that_writes_one_title_for_all_is_not_registered(shop, capsys):
    flags = ["--set", "refuse_collapsed=true", "--set", "systems.bert.training.steps=30"]
    assert train(shop, "--system", "bert", "--system", "rules", *flags) == 1
    assert "different products, so it is not registered" in capsys.readouterr().err
    assert registered(shop) == {"rules"}


def test_two_processes_make_one_run_one_checkpoint_and_one_version(shop, monkeypatch):
    written, save = [], Checkpoint.save
    monkeypatch.setattr(
        Checkpoint, "save", lambda self, path: [save(self, path), written.append(list(path.parent.iterdir()))]
    )
    hardware = ["--set", "hardware={accelerator: cpu, devices: 2, strategy: ddp}"]
    assert train(shop, "--system", "ebert-pointer", *hardware) == 0
    _, _, pretraining, pointer = shop.runs()
    assert (pretraining.info.run_name, pointer.data.params["hardware.devices"]) == ("pretrain", "2")
    assert [point.step for point in shop.client.get_metric_history(pointer.info.run_id, "train_loss")] == [1, 2, 3, 4]
    assert len(written[-1]) == 1
    assert not list((shop.workspace / "checkpoints").iterdir())
    assert registered(shop) == {"ebert-pointer"}
