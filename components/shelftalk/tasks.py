"""The table of tasks."""

from typing import Literal

from shelftalk.errors import InputError
from shelftalk.product.task import PRODUCT
from shelftalk.quality.task import QUALITY
from shelftalk.settings import unknown
from shelftalk.system import Task
from shelftalk.voice.task import VOICE

TASKS = {task.name: task for task in (VOICE, QUALITY, PRODUCT)}
TaskName = Literal["voice", "quality", "product"]  # for a list to choose from in Prefect's UI


def get_task(name: str) -> Task:
    if name not in TASKS:
        raise InputError(unknown("task", name, TASKS))
    return TASKS[name]
