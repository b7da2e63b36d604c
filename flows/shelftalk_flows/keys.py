"""Digests of what a stage depends on. They hold no more, so a new description or category retrains nothing."""

import os
from collections.abc import Sequence

from shelftalk.files import code_version, digest
from shelftalk.model import Model
from shelftalk.system import Row, Task


def rows_digest(rows: Sequence[Row], columns: Sequence[str]) -> str:
    return digest([[row[column] for column in columns] for row in rows])


def lessons_digest(task: Task, rows: Sequence[Row]) -> str:
    return rows_digest(rows, (*task.inputs, task.label, *task.more_labels))


def model_key(model: Model) -> str:
    """Of all that its titles depend on, but their input."""
    made = (model.system_name, model.run_id, model.settings.model_dump(), model.lexicon.model_dump())
    plain = bool(os.environ.get("SHELFTALK_PLAIN"))  # torch writes some titles otherwise than ONNX Runtime
    return digest(*made, plain, task_code(model.task))


def task_code(task: Task) -> str:
    return code_version("nn", "text", "model.py", task.name, *(["listings"] if task.table.name == "listings" else []))
