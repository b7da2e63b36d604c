"""What the keys of stages are made of. They hold no more than a stage reads and runs.

So a new description or category retrains nothing, and an edit retrains only the systems that run the edited code.
"""

from collections.abc import Sequence

from shelftalk.core.model import Model
from shelftalk.core.task import JudgingTask, Task, WritingTask
from shelftalk.data.rows import Row
from shelftalk.storage.code_digest import code_digest
from shelftalk.storage.files import digest


def rows_digest(rows: Sequence[Row], columns: Sequence[str]) -> str:
    return digest([[row[column] for column in columns] for row in rows])


def examples_digest(task: Task, rows: Sequence[Row]) -> str:
    return rows_digest(rows, (*task.inputs, *task.labels))


def serving_code(task: Task, system: str) -> str:
    return code_digest(*_serving_modules(task, system))


def fitting_code(task: Task, system: str) -> str:
    """Saving a model serves its probes, so the code that serves counts too."""
    return code_digest("shelftalk.training.fitting", "shelftalk.training.sides", *_serving_modules(task, system))


def trial_code(task: Task, system: str) -> str:
    return code_digest("shelftalk.training.search.trials", *_scoring_modules(task, system))


def evaluation_code(task: Task, system: str) -> str:
    return code_digest("shelftalk.training.evaluation.report", *_scoring_modules(task, system))


def pretraining_code() -> str:
    return code_digest("shelftalk.training.pretraining.objectives")


def _serving_modules(task: Task, system: str) -> list[str]:
    modules = [Model.__module__, task.item_kind.__module__, task.systems[system].partition(":")[0]]
    if isinstance(task, WritingTask):
        modules.append(task.choose.__module__)
    return modules


def _scoring_modules(task: Task, system: str) -> list[str]:
    modules = _serving_modules(task, system)
    if isinstance(task, WritingTask):
        modules.append(task.score_titles.__module__)
    if isinstance(task, JudgingTask):
        modules.append(task.score_judgements.__module__)
    return modules
