"""The files that a refresh reads and writes. They can be checked before Prefect starts."""

from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.core.task import WritingTask
from shelftalk.data.rows import CATALOG, LISTINGS
from shelftalk.data.write import check_output
from shelftalk.lifecycle.refresh.export import Export
from shelftalk.lifecycle.refresh.report import REPORT, report_refusal
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.storage.s3 import Place, locate
from shelftalk.tasks.table import TASKS


class Files(NamedTuple):
    exports: dict[str, Export]  # for each task that writes titles
    folder: Place  # that the titles and the report go to

    def output(self, task_name: str) -> Place:
        return self.folder / f"{task_name}.csv"


def open_files(
    settings: LifecycleSettings, catalog: str | None = None, listings: str | None = None, output: str | None = None
) -> Files:
    """The settings fill in what is not given."""
    by_table = {CATALOG: catalog or settings.refresh.catalog, LISTINGS: listings or settings.refresh.listings}
    if not any(by_table.values()):
        raise InputError("nothing to refresh: pass --catalog or --listings, or set refresh.catalog or refresh.listings")
    output = output or settings.refresh.output
    if not output:
        raise InputError("the titles need a folder: pass -o DIR, or set refresh.output")
    files = Files({}, locate(output))
    try:
        for name, task in TASKS.items():
            if isinstance(task, WritingTask) and (file := by_table[task.table]):
                files.exports[name] = Export(file, settings, table=task.table)
    except InputError as error:
        # A mistyped command makes no folder, but a report that people follow must not go stale.
        if (files.folder / REPORT).exists():
            report_refusal(files.folder, error)
        raise
    for name in files.exports:
        check_output(files.output(name), [export.path for export in files.exports.values()])
    return files
