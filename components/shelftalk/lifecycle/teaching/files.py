"""The files that `label` reads and writes. They can be checked before Prefect starts."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.core.task import JudgingTask, Task
from shelftalk.data.read import Source
from shelftalk.data.settings import FileSettings
from shelftalk.data.write import check_output, write_rows
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.lifecycle.teaching.settings import read_key
from shelftalk.storage.s3 import Place, locate
from shelftalk.tasks.table import TASKS


class LabelFiles(NamedTuple):
    source: Source
    output: Place
    set_aside: Place


def check_request(settings: LifecycleSettings, task: Task, data: str, output: str, count: int) -> LabelFiles:
    """Raises for all that can be refused before anything is paid for."""
    settings.teacher.check_is_on()
    read_key()
    if count < 0:
        raise InputError("--count takes a number of products, or 0 to write only the replies that are stored")
    source = Source(data, settings, table=task.table)
    labels = locate(output)
    check_output(labels, [source.path])
    set_aside = locate(f"{str(labels).removesuffix(labels.suffix)}.set-aside{labels.suffix}")
    check_output(set_aside, [source.path])
    return LabelFiles(source, labels, set_aside)


def write_labels(task: Task, settings: FileSettings, rows: Iterable[Mapping[str, str]], output: Place) -> None:
    """So that `train` can read it, with the settings that named the input's columns and encoding or without them."""
    columns = _columns(task, settings)
    cells = ({theirs: row[ours] for theirs, ours in columns.items()} for row in _as_cells(task, rows))
    encoding = "utf-8" if settings.encoding == "utf-8" else "utf-8-sig"  # a byte-order mark overrules the setting
    write_rows(output, cells, list(columns), encoding)


def _columns(task: Task, settings: FileSettings) -> dict[str, str]:
    """The file's names, each to ours. Another task's labels are left out, as one label_source cannot speak for both."""
    of_other_tasks = {column for other in TASKS.values() for column in other.labels} - set(task.labels)
    columns = {ours: ours for ours in task.table.columns if ours not in of_other_tasks}
    _, named = settings.named_columns(task.table)
    for ours, theirs in named.items():
        if ours in task.labels:
            del columns[ours]  # or somebody might correct the copy that is not read
        columns[theirs] = ours
    return columns


def _as_cells(task: Task, rows: Iterable[Mapping[str, str]]) -> Iterator[dict[str, Any]]:
    ids = set()
    for row in rows:
        cells: dict[str, Any] = dict(row)
        # Equal rows that had no id have been given the same one, and a repeated id would make them unusable.
        if row["id"] in ids:
            cells["id"] = ""
        ids.add(row["id"])
        if isinstance(task, JudgingTask):
            cells[task.label] = int(row[task.label]) if row[task.label] else None
        yield cells
