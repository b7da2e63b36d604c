from shelftalk.data.bundled import bundled_products
from shelftalk.data.rows import CATALOG, screened
from shelftalk.data.split import group


def groups(rows):
    return {group(row) for row in rows}


def test_all_are_usable_and_labelled_and_a_few_hundred_are_held_out():
    found = bundled_products(set())
    rows = [*found.train, *found.val]
    assert len(rows) == 6_800
    assert [reason for _, reason in screened(rows, CATALOG) if reason] == []
    assert all(row["voice_title"] and set(CATALOG.columns) <= set(row) for row in rows)
    assert 200 < len(found.val) < 500
    assert not groups(found.train) & groups(found.val)


def test_a_variant_of_one_of_the_shops_products_is_left_out():
    everything = bundled_products(set())
    taken = [everything.train[0], everything.val[0]]
    found = bundled_products(groups({"title": f"(4 pack) {row['title']}"} for row in taken))
    assert groups([*found.train, *found.val]) == groups([*everything.train, *everything.val]) - groups(taken)


def test_a_limit_always_takes_the_same_mix_of_both_files():
    few, more = bundled_products(set(), 64), bundled_products(set(), 100)
    assert (len(few.train), len(few.val)) == (64, 64)
    assert few.train == more.train[:64]
    assert {row["id"][0] for row in few.train} == {"s", "w"}
