"""What the keys of stages are made of. They hold no more than a stage reads and runs.

So a new description or category retrains nothing, and an edit retrains only the systems that run the edited code.
"""

from collections.abc import Sequence

from shelftalk import PUBLIC_MODULES
from shelftalk.core.model import Model
from shelftalk.core.task import JudgingTask, Task, WritingTask
from shelftalk.data.rows import Row
from shelftalk.storage.code_digest import code_digest, distribution_digest, our_modules_imported_by
from shelftalk.storage.distributions import with_private_dependencies
from shelftalk.storage.files import digest


def rows_digest(rows: Sequence[Row], columns: Sequence[str]) -> str:
    return digest([[row[column] for column in columns] for row in rows])


def examples_digest(task: Task, rows: Sequence[Row]) -> str:
    return rows_digest(rows, (*task.inputs, *task.labels))


def serving_code(task: Task, system: str) -> str:
    return _system_code(task, system, *_serving_modules(task, system))


def fitting_code(task: Task, system: str) -> str:
    """Saving a model serves its probes, so the code that serves counts too."""
    modules = ["shelftalk.training.fitting", "shelftalk.training.sides", *_serving_modules(task, system)]
    return _system_code(task, system, *modules)


def trial_code(task: Task, system: str) -> str:
    return _system_code(task, system, "shelftalk.training.search.trials", *_scoring_modules(task, system))


def evaluation_code(task: Task, system: str) -> str:
    return _system_code(task, system, "shelftalk.training.evaluation.report", *_scoring_modules(task, system))


def pretraining_code() -> str:
    return code_digest("shelftalk.training.pretraining.phases")


def _system_code(task: Task, system: str, *modules: str) -> str:
    if system in task.systems:
        return code_digest(*modules)
    # Several may have that name. Then none can be trained, but each still serves its own versions.
    distributions = [name for plugin in task.plugins(system) for name in with_private_dependencies(plugin.distribution)]
    imported = [module for name in distributions for module in our_modules_imported_by(name)]
    ours = code_digest(*modules, *PUBLIC_MODULES.values(), *imported)
    return digest(ours, {name: distribution_digest(name) for name in distributions})


def _serving_modules(task: Task, system: str) -> list[str]:
    """Those of Shelftalk."""
    modules = [Model.__module__, task.item_kind.__module__]
    if system in task.systems:
        modules.append(task.systems[system].partition(":")[0])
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
