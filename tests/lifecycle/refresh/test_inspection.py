"""Which exports are held back. No flow runs."""

import json
import os
from dataclasses import replace
from datetime import date, timedelta

import pytest

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.data.read import Source
from shelftalk.data.settings import FileSettings
from shelftalk.data.snapshot import snapshot_rows, take_snapshot
from shelftalk.data.split import Split
from shelftalk.lifecycle.refresh.export import Export
from shelftalk.lifecycle.refresh.inspection import Inspection
from shelftalk.lifecycle.refresh.reference import ExportHistory
from shelftalk.lifecycle.refresh.settings import Refresh
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import write_csv

ROWS = [{"id": f"p{n}", "brand": f"Brand {n}", "title": f"Green Tea {n} Bags"} for n in range(100)]
OFFERS = [{"product_id": f"p{n}", "title": f"{word} Kettle {n}"} for n in range(20) for word in ("Red", "New", "Big")]


class Schedule:
    """Publishes as a refresh does."""

    def __init__(self, folder, task=VOICE):
        self.folder = folder
        self.task = task
        self.file = folder / "export.csv"
        self.reference = ExportHistory()
        self.published = None
        self.today = date(2027, 1, 1)

    def text(self, rows):
        return write_csv(self.folder / "draft.csv", rows).read_text()

    def faults(self, export, accept=False, days_later=1, least_kept=Refresh().least_kept):  # noqa: B008
        """`export` is rows, or a file's text."""
        self.file.write_text(export if isinstance(export, str) else self.text(export))
        self.today += timedelta(days=days_later)
        self.export = Export(self.file, FileSettings(), table=self.task.table)
        inspection = Inspection(self.task, self.export, self.reference, self.published)
        snapshot = take_snapshot(self.export, Split(), self.folder, self.task.table).path
        finding = inspection.finish(snapshot, least_kept, self.today)
        if accept or not finding.faults:
            self.reference = finding.reference
            self.published = snapshot
        return "; ".join(finding.faults)


@pytest.fixture
def schedule(tmp_path):
    schedule = Schedule(tmp_path)
    assert not schedule.faults(ROWS)
    return schedule


def changed(rows, **columns):
    """Each column from a pattern, in which {n} is the row's number."""
    return [row | {name: text.format(n=n, **row) for name, text in columns.items()} for n, row in enumerate(rows)]


def without_ids(rows):
    return [{"title": row["title"], "brand": row["brand"]} for row in rows]


def test_small_cuts_add_up_and_waiting_does_not_help(schedule):
    assert not schedule.faults(ROWS[:91])
    assert not schedule.faults(ROWS[:90])
    for days in (0, 1, 40, 400):
        assert schedule.faults(ROWS[:89], days_later=days) == "it has 89 usable products, and a recent export had 100"


def test_a_shop_may_shrink_slowly(schedule):
    for size in range(97, 75, -3):
        assert not schedule.faults(ROWS[:size], days_later=16)


@pytest.mark.parametrize("consent", [{"accept": True}, {"least_kept": 0}])
def test_an_accepted_export_is_the_new_reference(schedule, consent):
    schedule.faults(ROWS[:50], **consent)
    assert not schedule.faults(ROWS[:50])
    assert not schedule.faults(ROWS[:45])
    assert "a recent export had 50" in schedule.faults(ROWS[:44])


def test_accepting_a_sound_export_forgets_nothing(schedule):
    assert not schedule.faults(ROWS[:91], accept=True)
    assert "had 100" in schedule.faults(ROWS[:85])


def test_a_state_with_only_a_snapshot_is_a_reference_too(schedule):
    schedule.reference = ExportHistory()
    assert not schedule.faults(ROWS[:91])
    assert "had 100" in schedule.faults(ROWS[:85])


@pytest.mark.parametrize("damage", [{"title": ""}, {"id": "p0"}])
def test_unusable_rows_are_lost_products(schedule, damage):
    assert "80 usable products" in schedule.faults(ROWS[:80] + changed(ROWS[80:], **damage))


def test_listings_are_judged_by_their_products(tmp_path):
    schedule = Schedule(tmp_path, PRODUCT)
    assert not schedule.faults(OFFERS)
    assert "17 usable products" in schedule.faults(OFFERS[:51] + OFFERS[:9])
    assert "17 usable products" in schedule.faults(OFFERS[:51] + changed(OFFERS[51:], product_id=""))
    assert "20 of 20 products have another title" in schedule.faults(changed(OFFERS, title="In stock {n}"))
    assert not schedule.faults(OFFERS[::3])
    assert not schedule.faults(changed(OFFERS, product_id="new-{product_id}"))


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        (changed(ROWS[:51], title="Aisle {n}") + ROWS[51:], 51),
        (changed(ROWS, id="new-{n}", title="Aisle {n}"), 100),
        (changed(ROWS * 2, id="new-{n}", title="Aisle {n}"), 100),
        (changed(ROWS, title="{title}, Free Delivery"), 100),
        ([row | {"title": other["title"]} for row, other in zip(ROWS, ROWS[::-1], strict=True)], 100),
    ],
)
def test_most_titles_may_not_change_at_once(schedule, rows, count):
    assert schedule.faults(rows).startswith(f"{count} of 100 products have another title")
    schedule.faults(rows, accept=True)
    assert not schedule.faults(rows[::-1])


@pytest.mark.parametrize(
    "rows",
    [
        changed(ROWS[:50], title="Aisle {n}") + ROWS[50:],
        changed(ROWS, id="new-{n}"),
        changed(ROWS[::-1], id="p{n}"),
        changed(ROWS, brand="Acme"),
        without_ids(changed(ROWS, brand="Acme")),
        [row | {"title": row["title"].upper()} for row in ROWS],
        ROWS + changed(ROWS * 2, id="new-{n}", title="Rice {n}"),
    ],
)
def test_other_changes_are_no_fault(schedule, rows):
    assert not schedule.faults(rows)


def test_titles_are_followed_where_ids_are_digests_of_them(tmp_path):
    schedule = Schedule(tmp_path)
    assert not schedule.faults(without_ids(ROWS))
    assert "another title" in schedule.faults(without_ids(changed(ROWS, title="Aisle {n}")))


def test_a_change_of_our_own_reader_is_no_fault_of_the_export(schedule):
    schedule.published = take_snapshot(changed(ROWS, title="Misread {n}"), Split(), schedule.folder).path
    assert not schedule.faults(ROWS)

    schedule.reference = replace(schedule.reference, reader="an earlier release's")
    assert "another title" in schedule.faults(changed(ROWS, title="Aisle {n}"))
    assert not schedule.faults(changed(ROWS, title="{title}, Mint"))


@pytest.mark.parametrize(
    "address",
    ["https://cdn.shop.example/{n}?v=2", "//shop.example/a{n}", "shop.example/tea-{n}", "/p/tea-{n}", "tea {n}.JPG"],
)
def test_even_a_first_export_may_not_have_addresses_for_titles(tmp_path, address):
    schedule = Schedule(tmp_path)
    rows = changed(ROWS[:11], title=address) + ROWS[11:]
    assert schedule.faults(rows, accept=True).startswith("11 of 100 products have a web address")
    assert not schedule.faults(rows)


def test_real_titles_are_not_addresses(tmp_path, sample):
    assert not Schedule(tmp_path).faults(sample[:200])
    assert not Schedule(tmp_path).faults(changed(ROWS, title="Teas.com Gift Card w/ {n} Bags"))


def test_a_first_export_may_lack_its_last_line_break_but_not_cells(tmp_path):
    schedule = Schedule(tmp_path)
    text = schedule.text(ROWS)
    assert "cut off" in schedule.faults(text[: text.index("Brand 60") + 3])
    assert not schedule.faults(text.rstrip())


@pytest.mark.parametrize(
    ("ending_before", "cut_after"),
    [("\n", "p95,Bra"), ("\n", "Green Tea 95 B"), ("\n", "Green Tea 99 B"), ("\n", "Rice 1"), ("", "Green Tea 95 B")],
)
def test_half_a_row_is_held_back_and_never_gets_a_title(tmp_path, lexicon, ending_before, cut_after):
    schedule = Schedule(tmp_path)
    assert not schedule.faults(schedule.text(ROWS).rstrip() + ending_before)
    text = schedule.text([*ROWS, {"id": "new", "brand": "", "title": "Rice 12 lb"}])
    cut = text[: text.index(cut_after) + len(cut_after)]
    assert "cut off" in schedule.faults(cut)
    assert "cut off" in schedule.faults(cut, accept=True)

    assert not schedule.faults(cut)
    *whole_rows, half_row = schedule.export
    [output] = Model.untrained(VOICE, "rules", lexicon).predict([half_row])
    assert output["status"] == "rejected"
    assert [row["id"] for row in snapshot_rows(schedule.published)] == [row["id"] for row in whole_rows]
    assert not schedule.faults(text)


def test_a_cut_in_a_column_that_is_not_read_shows_in_the_lost_line_break(schedule):
    text = schedule.text(changed(ROWS, price="12.{n}5"))
    assert "fewer rows" in schedule.faults(text[: text.index("12.955") + 2])


@pytest.mark.parametrize("rows", [ROWS, ROWS[1:], ROWS[::-1]])
def test_a_lost_line_break_alone_is_no_fault(schedule, rows):
    assert not schedule.faults(schedule.text(rows).rstrip())
    assert len(list(snapshot_rows(schedule.published))) == len(rows)


def test_a_line_of_json_needs_no_line_break(tmp_path):
    schedule = Schedule(tmp_path)
    schedule.file = tmp_path / "export.jsonl"
    assert not schedule.faults("".join(json.dumps(row) + "\n" for row in ROWS[:99]))
    assert not schedule.faults("\n".join(map(json.dumps, ROWS)))


def test_a_file_that_is_rewritten_after_it_was_judged_is_not_read(schedule):
    as_judged = schedule.file.stat()
    schedule.file.write_text(schedule.file.read_text().replace("Green", "Black"))
    os.utime(schedule.file, ns=(as_judged.st_atime_ns, as_judged.st_mtime_ns))  # as a copy that keeps times does
    with pytest.raises(InputError, match="changed while it was being read"):
        list(schedule.export)
    with pytest.raises(InputError, match="changed while it was being read"):
        list(schedule.export.source_rows())


@pytest.mark.parametrize("count", [1, 2, 256, 257, 600])
def test_an_export_gives_the_rows_of_its_file_each_time(tmp_path, sample, count):
    file = write_csv(tmp_path / "export.csv", sample[:count])
    export = Export(file, FileSettings())
    assert list(export) == list(export) == list(Source(file, FileSettings()))
