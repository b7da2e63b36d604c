"""Digests of what a stage depends on. They hold no more, so a new description or category retrains nothing."""

from collections.abc import Sequence

from shelftalk.catalog.snapshot import Rows
from shelftalk.files import code_version, digest
from shelftalk.system import Task


def rows_digest(rows: Rows, columns: Sequence[str]) -> str:
    return digest([[row[column] for column in columns] for row in rows])


def lessons_digest(task: Task, rows: Rows) -> str:
    return rows_digest(rows, (*task.inputs, task.label, *task.more_labels))


def task_code(task: Task) -> str:
    return code_version("nn", "text", "model.py", task.name, *(["listings"] if task.table.name == "listings" else []))
