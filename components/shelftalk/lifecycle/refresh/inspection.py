"""Compares an export with the published ones. One that looks broken is held back until somebody accepts it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.lifecycle.refresh.ending import find_half_row
from shelftalk.lifecycle.refresh.export import Export
from shelftalk.lifecycle.refresh.reference import ExportHistory
from shelftalk.lifecycle.refresh.title_column import (
    ProductCounts,
    count_identical_titles,
    count_kept_titles,
    count_products,
)
from shelftalk.storage.code_digest import package_digest
from shelftalk.storage.files import digest
from shelftalk.storage.s3 import Place

_MOST_ADDRESSES = 0.1  # of the products
_MOST_RETITLED = 0.5  # of the products
_HOW_TO_ACCEPT = (
    "If the export is right, run the same `shelftalk refresh` once with --accept, "
    "or start refresh/shelftalk in Prefect with `accept` on."
)


@dataclass(frozen=True)
class InspectionResult:
    faults: list[str]  # for people; none if the export may be published
    reference: ExportHistory  # for the next export, if this one is published


class Inspection:
    """Create it before the export is stored as a snapshot, and call `finish` afterwards.

    It rejects an incomplete last row at once, so that the row gets into neither the snapshot nor the output.
    """

    def __init__(self, task: Task, export: Export, reference: ExportHistory, before: Place | None) -> None:
        """`before` is the snapshot of the last published export."""
        self._task = task
        self._reference = reference
        self._before = before
        last_row = export.read_to_last_row()
        half_row = find_half_row(export, last_row, reference, before)
        if half_row and not export.cut_off:  # else the reader has rejected it
            export.reject_last_row(half_row)
        self._seen = ExportHistory(
            file=export.file_digest(),
            reader=package_digest("shelftalk.data"),
            last_row=digest(last_row),
            half_row=half_row,
            ends_with_newline=export.ends_with_newline,
        )

    def finish(self, snapshot: Place, least_kept: float, today: date) -> InspectionResult:
        now = count_products(snapshot, self._task)
        before = count_products(self._before, self._task) if self._before else ProductCounts()
        reference = self._reference
        if not reference.sizes:  # a state of format 1 has only the snapshot
            reference = replace(reference, sizes={today.isoformat(): before.products})
        largest_recent = max(reference.sizes.values())
        found = (
            self._cut_off_fault(before, now),
            _product_id_fault(before, now) or _size_fault(largest_recent, now.products, least_kept),
            _address_fault(before, now) or self._retitled_fault(snapshot, before, now),
        )
        faults = [fault for fault in found if fault]
        # Somebody who accepts an export, or turns the limit off, says that its size is right. Earlier sizes then go.
        if faults or least_kept == 0:
            reference = ExportHistory()
        return InspectionResult(faults, replace(self._seen, sizes=reference.sizes_with(now.products, today)))

    def _cut_off_fault(self, before: ProductCounts, now: ProductCounts) -> str:
        seen = self._seen
        reference = self._reference
        if seen.half_row:
            was_accepted = reference.half_row and reference.last_row == seen.last_row
            return "" if was_accepted else f"it looks cut off: {seen.half_row}"
        # The cut may lie in a column that we do not read.
        lost_its_newline = reference.ends_with_newline and seen.ends_with_newline is False
        if lost_its_newline and now.rows < before.rows and seen.last_row != reference.last_row:
            return "it looks cut off: it has fewer rows than the export before, and no longer ends with a line break"
        return ""

    def _retitled_fault(self, snapshot: Place, before: ProductCounts, now: ProductCounts) -> str:
        # If the file is the same, then any change comes from our own code.
        if self._before is None or self._before == snapshot or self._seen.file == self._reference.file:
            return ""
        # Products that are only gone, or only new, have not changed their titles.
        comparable = min(before.products, now.products)
        allowed = _MOST_RETITLED * comparable
        if comparable - count_identical_titles(self._task, self._before, snapshot) <= allowed:
            return ""  # as on most days
        same_reader = self._seen.reader == self._reference.reader
        retitled = comparable - count_kept_titles(self._task, self._before, snapshot, same_reader=same_reader)
        if retitled > allowed:
            return f"{retitled:,} of {comparable:,} products have another title than in the export before"
        return ""


def hold_or_accept(faults: Mapping[Place, list[str]], accept: bool) -> list[str]:
    """Raises if any file has a fault, unless `accept` is set. Then it returns a line for each fault."""
    lines = [f"{file}: {fault}" for file, found in faults.items() for fault in found]
    if lines and not accept:
        raise InputError("\n  ".join(["an export is held back, and the last output stays.", *lines, _HOW_TO_ACCEPT]))
    return lines


def _product_id_fault(before: ProductCounts, now: ProductCounts) -> str:
    if before.by_product_id and not now.by_product_id:
        return "no listing has a product_id, though those of the export before did"
    return ""


def _size_fault(largest: int, products: int, least_kept: float) -> str:
    if products < round(least_kept * largest, 6):
        return f"it has {products:,} usable products, and a recent export had {largest:,}"
    return ""


def _address_fault(before: ProductCounts, now: ProductCounts) -> str:
    accepted_share = before.address_share if before.address_share > _MOST_ADDRESSES else 0
    if now.address_share > accepted_share + _MOST_ADDRESSES:
        return f"{now.with_address:,} of {now.products:,} products have a web address or a file's name for a title"
    return ""
