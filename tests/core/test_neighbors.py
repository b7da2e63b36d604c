"""The pass over a whole file, with a stand-in for a task's way of telling products apart."""

import random
from collections import Counter

import pytest

from shelftalk.common.batching import Gathered
from shelftalk.core.neighbors import keep_apart, sound_of
from shelftalk.core.results import Title


def lengthen(group):
    """Each title that is shared takes one more word of its input, until none is shared."""
    titles = [title.text for _, title in group]
    inputs = [row["title"] for row, _ in group]
    while True:
        owners = Counter(title for title, _ in set(zip(titles, inputs, strict=True)))
        longer = [
            " ".join(written.split()[: len(title.split()) + 1]) if owners[title] > 1 else title
            for title, written in zip(titles, inputs, strict=True)
        ]
        if longer == titles:
            return [Title(title, 1.0) for title in titles]
        titles = longer


def titled(pairs):
    return [(Gathered(place, {"title": row}, ""), Title(title, 1.0)) for place, (row, title) in enumerate(pairs)]


@pytest.mark.parametrize(
    ("one", "other"),
    [("a B-12 tea bag", "b12 teabag"), ("two grey men's socks", "2 gray mens socks"), ("an élan", "elan")],
)
def test_titles_that_sound_alike(one, other):
    assert sound_of(one) == sound_of(other)


@pytest.mark.parametrize(("one", "other"), [("1 2 inch", "12 inch"), ("1.5 liter", "15 liter"), ("type a", "type")])
def test_titles_that_do_not(one, other):
    assert sound_of(one) != sound_of(other)


def test_a_repair_that_meets_a_third_title_is_repaired_too():
    pairs = [("tea", "tea"), ("tea green", "tea"), ("tea green loose", "tea green"), ("rice", "rice")]
    final = [title.text for _, title in keep_apart(titled(pairs), lengthen, ["title"])]
    assert final == ["tea", "tea green", "tea green loose", "rice"]


@pytest.mark.parametrize("seed", range(10))
def test_different_inputs_get_different_titles_in_any_order(seed):
    chance = random.Random(seed)
    inputs = [" ".join(chance.choices("xyz", k=chance.randint(1, 5))) for _ in range(80)]
    lengths = {written: chance.randint(1, 3) for written in inputs}
    items = titled([(written, " ".join(written.split()[: lengths[written]])) for written in inputs])
    in_order = list(keep_apart(items, lengthen, ["title"]))
    assert len({title.text for _, title in in_order}) == len(set(inputs))
    chance.shuffle(items)
    assert list(keep_apart(items, lengthen, ["title"])) == [in_order[each.place] for each, _ in items]


def test_copies_and_rejected_rows_are_no_group():
    def refuse(group):
        raise AssertionError(group)

    rejected = [(Gathered(2, {"title": text}, "no words"), Title("", 0.0, "rejected", "no words")) for text in "?!"]
    items = titled([("tea \ud800", "tea")] * 2) + rejected
    assert list(keep_apart(items, refuse, ["title"])) == items
    assert list(keep_apart([], refuse, ["title"])) == []
