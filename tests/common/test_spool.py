import random
import tracemalloc

from shelftalk.common.spool import Spool, in_order
from shelftalk.tasks.quality.task import QUALITY


def test_groups_are_those_of_a_plain_dict():
    rng = random.Random(0)
    keyed = [(rng.choice(["", "a", "b", "\ud800", "c"]), {"n": n}) for n in range(200)]
    expected = {}
    for place, (key, value) in enumerate(keyed):
        expected.setdefault(key or place, []).append((place, value))
    assert list(Spool(keyed).groups()) == list(expected.values())


def test_the_sample_does_not_depend_on_the_order_of_rows():
    for keyed in ([(f"p{n}", n) for n in range(50)], [("", n) for n in range(50)]):
        forwards = list(Spool(keyed).shuffled_groups())
        assert forwards == list(Spool(reversed(keyed)).shuffled_groups()) != [[n] for n in range(50)]


def test_values_come_back_in_order():
    places = [0, 1, 2, *random.Random(0).sample(range(3, 100), 97)]
    assert list(in_order((place, {"n": place}) for place in places)) == [{"n": n} for n in range(100)]


def test_scattered_listings_are_gathered_without_being_held():
    rows = (({"product_id": str(n % 500), "title": f"{n} {'x' * 900}", "attributes": ""}, "") for n in range(5_000))
    tracemalloc.start()
    sizes = {len(each.item["listings"]) for each in QUALITY.item_kind.gather(rows)}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sizes == {10}
    assert peak < 5_000 * 900 / 2  # it takes about an eighth, but what other threads allocate is counted too
