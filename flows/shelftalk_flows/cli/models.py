"""The model, or the word lists, that a command works with."""

from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.lifecycle.loading.references import load_reference
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk.text.lexicon import Lexicon
from shelftalk_flows.config import Config


def load_model(task: Task, reference: str, config: Config, workspace: Workspace) -> Model:
    own_words = config.own_lexicon(task)
    model = load_reference(task, reference, workspace, own_words)
    if own_words and own_words.model_dump() != model.lexicon.model_dump():
        files = ", ".join(config.own_lists(task).values())
        remedy = "make another export" if model.export_digest else "train again"
        tell(f"{model.name} keeps the word lists that it was made with: {remedy} to use {files}")
    return model


def version_lexicon(config: Config, workspace: Workspace, task_name: str, number: int) -> Lexicon:
    """The word lists that the version was made with, or the configured ones if it has been deleted."""
    task = get_task(task_name)
    version = TaskIndex(task, workspace).registered().get(number)
    return version.lexicon(workspace) if version else config.lexicon(task)
