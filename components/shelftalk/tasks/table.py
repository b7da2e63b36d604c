"""The table of tasks."""

from typing import Literal

from shelftalk.common.errors import InputError
from shelftalk.common.settings import unknown
from shelftalk.core.task import Task
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.voice.task import VOICE

# In the order in which they are trained: two product systems need a quality model.
TASKS: dict[str, Task] = {task.name: task for task in (VOICE, QUALITY, PRODUCT)}
TaskName = Literal["voice", "quality", "product"]  # for a list to choose from in Prefect's UI


def get_task(name: str) -> Task:
    if name not in TASKS:
        raise InputError(unknown("task", name, TASKS))
    return TASKS[name]
