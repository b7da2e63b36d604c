"""The files that a refresh reads and writes. They can be checked before Prefect starts."""

from collections.abc import Mapping
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.core.task import WritingTask
from shelftalk.data.feed import writing
from shelftalk.data.feed.offers import Offers
from shelftalk.data.kept import find_kept_column, no_such_column
from shelftalk.data.rows import CATALOG, LISTINGS
from shelftalk.data.write import check_output
from shelftalk.inference.added_columns import AddedColumns
from shelftalk.inference.feed import Feed
from shelftalk.inference.output_file import Outputs
from shelftalk.lifecycle.refresh.export import Export
from shelftalk.lifecycle.refresh.report import REPORT, report_refusal
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.storage.s3 import Place, locate
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.table import TASKS
from shelftalk.tasks.voice.ssml.pronunciations import Pronunciations
from shelftalk.tasks.voice.task import VOICE


class Files(NamedTuple):
    exports: dict[str, Export]  # for each task that writes titles
    outputs: dict[str, Outputs]  # for the same tasks
    folder: Place  # that the titles and the report go to


def open_files(
    settings: LifecycleSettings, catalog: str | None = None, listings: str | None = None, output: str | None = None
) -> Files:
    """The settings fill in what is not given."""
    catalog = catalog or settings.refresh.catalog
    listings = listings or settings.refresh.listings
    if not catalog and not listings:
        raise InputError("nothing to refresh: pass --catalog or --listings, or set refresh.catalog or refresh.listings")
    output = output or settings.refresh.output
    if not output:
        raise InputError("the titles need a folder: pass -o DIR, or set refresh.output")
    if not catalog and (settings.refresh.ssml or settings.refresh.max_words):
        raise InputError(
            "refresh.ssml and refresh.max_words are for voice titles: pass --catalog, or set refresh.catalog"
        )
    if settings.refresh.feed and not listings:
        listings = catalog  # a shop that is its only seller has its offers there
    by_table = {CATALOG: catalog, LISTINGS: listings}
    folder = locate(output)
    exports = {}
    try:
        for name, task in TASKS.items():
            if isinstance(task, WritingTask) and (file := by_table[task.table]):
                exports[name] = Export(file, settings, table=task.table)
        _refuse_unknown_columns(settings, exports)
        outputs = {name: _outputs(settings, name, export, folder) for name, export in exports.items()}
    except InputError as error:
        # A mistyped command makes no folder, but a report that people follow must not go stale.
        if (folder / REPORT).exists():
            report_refusal(folder, error)
        raise
    inputs = [export.path for export in exports.values()]
    for table, _, feed in outputs.values():
        if table:
            check_output(table, inputs)
        if feed:
            check_output(feed.path, inputs, writing.SUFFIXES)
    return Files(exports, outputs, folder)


def _refuse_unknown_columns(settings: LifecycleSettings, exports: Mapping[str, Export]) -> None:
    for name in settings.refresh.keep:
        if not any(find_kept_column(export, name) for export in exports.values()):
            raise no_such_column(name, list(exports.values()))


def _outputs(settings: LifecycleSettings, task_name: str, export: Export, folder: Place) -> Outputs:
    task = TASKS[task_name]
    keep = [name for name in settings.refresh.keep if find_kept_column(export, name)]
    ssml = Pronunciations.read(settings.pronunciations) if settings.refresh.ssml and task is VOICE else None
    feed = None
    if settings.refresh.feed and task is PRODUCT:
        feed = Feed(folder / f"merchant.{settings.refresh.feed}", Offers(export, settings))
    return Outputs(folder / f"{task_name}.csv", AddedColumns(task, export, keep, ssml), feed)
