import random
from dataclasses import replace

import pytest

from shelftalk.core.model import Model
from shelftalk.core.results import Candidate, Judgement, Title
from shelftalk.data.rows import screened
from shelftalk.lifecycle.teaching import picking
from shelftalk.lifecycle.teaching.picking import pick_items
from shelftalk.tasks.table import TASKS
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import load_lexicon


class Sure:
    """It repeats a title, with the confidence that it was given for it."""

    def __init__(self, confidences):
        self.confidences = confidences
        self.asked = 0

    def predict(self, rows):
        self.asked += len(rows)
        return [[Candidate(row["title"], self.confidences.get(row["title"], 0.9))] for row in rows]


def untrained(task):
    return Model.untrained(task, task.untrained[0], load_lexicon())


def model_of(confidences=()):
    task = replace(VOICE, choose=lambda row, candidates, lexicon: Title(*candidates[0]))
    return replace(untrained(VOICE), task=task, system=Sure(dict(confidences)))


def items_of(titles, task=VOICE):
    return task.items([row for row, _ in screened(({"title": title} for title in titles), task.table)])


def picked(titles, count, model=None, known=()):
    items = pick_items(VOICE, iter(items_of(titles)), model or model_of(), count, 0, items_of(known))
    return [item["title"] for item in items]


def test_an_unsure_product_comes_first():
    titles = ["red mug", "oak desk", "wool hat"]
    assert picked(titles, 1, model_of({"oak desk": 0.2})) == ["oak desk"]


def test_sizes_of_one_product_do_not_crowd_out_the_others():
    titles = [f"pizza sauce {ounces} oz" for ounces in range(1, 13)] + ["oak desk", "wool hat"]
    assert {"oak desk", "wool hat"} <= set(picked(titles, 4))


def test_what_is_labelled_already_is_picked_last():
    titles = ["red mug", "oak desk", "wool hat"]
    assert picked(titles, 3, known=["big oak desk"])[-1] == "oak desk"


def test_a_larger_count_adds_to_a_smaller_whatever_the_order_of_the_file():
    rng = random.Random(0)
    words = ["red", "oak", "wool", "mug", "desk", "hat", "lamp", "steel", "blue", "cup"]
    titles = sorted({" ".join(rng.sample(words, 3)) for _ in range(80)})
    everything = picked(titles, 1_000)
    assert sorted(everything) == titles
    assert picked(rng.sample(titles, len(titles)), 20) == everything[:20]


def test_the_model_sees_only_a_sample_of_a_long_file(monkeypatch):
    monkeypatch.setattr(picking, "_CANDIDATES", 10)
    model = model_of()
    assert len(picked([f"mug {number}" for number in range(50)], 3, model)) == 3
    assert model.system.asked == 10


def test_a_judge_is_unsure_near_a_half():
    class Judge:
        def predict(self, rows):
            chances = {"red mug": 0.02, "oak desk": 0.55, "wool hat": 0.97}
            return [Judgement(True, chances[row["title"]]) for row in rows]

    task = TASKS["quality"]
    model = replace(untrained(task), system=Judge())
    [first] = pick_items(task, items_of(["red mug", "oak desk", "wool hat"], task), model, 1, 0)
    assert first["title"] == "oak desk"


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_each_task_can_be_picked_for_before_any_training(task):
    items = items_of(["Ferrum FD200 Drill", "Nimbo Water 12 oz", "Oak Desk"], task)
    assert len(pick_items(task, items, untrained(task), 2, 0)) == 2
