"""Listings with no product_id are products, and are judged as such."""

from datetime import date

from shelftalk.data.rows import LISTINGS
from shelftalk.data.settings import FileSettings
from shelftalk.data.snapshot import take_snapshot
from shelftalk.data.split import Split
from shelftalk.lifecycle.refresh.export import Export
from shelftalk.lifecycle.refresh.inspection import Inspection
from shelftalk.lifecycle.refresh.reference import ExportHistory
from shelftalk.tasks.product.task import PRODUCT
from tests.helpers import write_csv

LONE = [{"id": str(n), "title": f"Acme K{n} Kettle"} for n in range(20)]


def last_faults(folder, *exports):
    reference, before = ExportHistory(), None
    for at, rows in enumerate(exports):
        export = Export(write_csv(folder / f"{at}.csv", rows), FileSettings(), table=LISTINGS)
        inspection = Inspection(PRODUCT, export, reference, before)
        before = take_snapshot(export, Split(), folder, LISTINGS).path
        finding = inspection.finish(before, 0.9, date(2027, 1, 1))
        reference = finding.reference
    return finding.faults


def test_their_loss_is_held_back(tmp_path):
    assert last_faults(tmp_path, LONE, LONE[:19]) == []
    assert last_faults(tmp_path, LONE, LONE[:10]) == ["it has 10 usable products, and a recent export had 20"]


def test_an_export_that_loses_its_product_ids_is_held_back(tmp_path):
    grouped = [row | {"product_id": f"p{at // 2}"} for at, row in enumerate(LONE)]
    [fault] = last_faults(tmp_path, grouped, LONE)
    assert "no listing has a product_id" in fault
