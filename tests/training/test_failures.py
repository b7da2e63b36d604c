"""All the voice systems in one training, in which some fail."""

import weakref

import pandas as pd
import pytest

import shelftalk
from shelftalk.nn.training.learner import Learner
from shelftalk.tasks.voice.systems.paper.ptrnet import PtrNet
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.outcome import PartlyFailedError
from tests.training.shop import LibraryShop

pytestmark = pytest.mark.usefixtures("quick_reports")


@pytest.fixture
def shop(tmp_path, sample, tiny_bert):
    return LibraryShop(tmp_path, sample[:100], tiny_bert, "split={val: 0.25, test: 0}")


@pytest.fixture
def leftovers(monkeypatch):
    """For each training, the networks of earlier ones that were still in memory when it began, and no part of it."""
    alive, found, start = weakref.WeakSet(), [], Learner.__init__

    def watched(learner, network, *rest):
        found.append([type(other).__name__ for other in alive if other not in network.modules()])
        alive.add(network)
        start(learner, network, *rest)

    monkeypatch.setattr(Learner, "__init__", watched)
    return found


def test_a_failure_costs_only_its_own_systems_and_the_same_training_then_finishes(shop, leftovers, monkeypatch, capsys):
    with monkeypatch.context() as patch, pytest.raises(PartlyFailedError) as failed:
        patch.setattr(PtrNet, "save", lambda *_: 1 / 0)
        shop.train("systems.seq2seq.rate=1e38")
    for cause in (
        "seq2seq failed: the .* is nan at step ",
        "ptrnet failed: division",
        "coverage failed: it needs ptrnet",
    ):
        failed.match(cause)
    assert failed.value.outcomes[0].challenger
    assert shop.registered() == ["bert", "ebert", "ebert-pointer", "rules", "transformer"]
    parent = shop.runs()[0]
    assert (parent.info.status, parent.data.tags["failed"]) == ("FAILED", "seq2seq, ptrnet, ptrnet-coverage")

    assert shop.train() == ["seq2seq", "ptrnet", "ptrnet-coverage"]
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


def test_a_model_that_writes_one_title_for_all_is_not_registered(shop):
    with pytest.raises(PartlyFailedError, match="different products, so it is not registered"):
        shop.train("refuse_collapsed=true", "systems.bert.training.steps=30", systems=["bert", "rules"])
    assert shop.registered() == ["rules"]
