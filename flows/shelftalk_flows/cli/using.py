"""The commands that use a model. They start no flow."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import Task, WritingTask
from shelftalk.data.read import Source
from shelftalk.data.write import check_output
from shelftalk.inference.executors import LocalExecutor
from shelftalk.inference.output_file import write_output
from shelftalk.inference.processes import on_the_cores
from shelftalk.inference.title_cache import TitleCache, model_key
from shelftalk.lifecycle.loading.references import ALIASES, best_reference, load_reference
from shelftalk.storage.files import digest, remove
from shelftalk.storage.s3 import Place, locate
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.quality.sources import open_titles
from shelftalk.tasks.table import get_task
from shelftalk_flows.cli.prefect_setup import prefect_running
from shelftalk_flows.config import Config

if TYPE_CHECKING:
    from shelftalk.tasks.quality.systems.judge import Judge


def generate(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    if not isinstance(task, WritingTask):
        raise InputError(f"{task.name} models write no titles: use `shelftalk check`")
    source = Source(arguments.input, config, table=task.table)
    count, output = _prepare(source, arguments)
    if task.unit.key == "product_id" and "product_id" not in source.columns:
        tell("With no product_id, each row is a product. If it has another name: --set columns.product_id=NAME")
    model = load_model(task, arguments.model, config, workspace)
    if isinstance(output, Path):  # beside it, since `rules` needs no workspace
        unfinished = output.with_name(f".{output.name}.unfinished")
    else:
        unfinished = workspace.root / "checkpoints" / f"generate-{digest(str(output))}"
    if (folder := unfinished / model_key(model)).exists():
        tell("Going on from where the last run stopped")
    write = partial(write_output, model, source, count, output, cache=TitleCache(folder))
    if config.team.dask:
        with prefect_running(arguments, workspace, "generate") as setup:
            from shelftalk_flows.flows.generate import on_the_cluster

            written = on_the_cluster(model, write, setup)
    else:
        with on_the_cores(model, count, config.processes) as executor:
            written = write(executor)
    remove(unfinished)
    print(f"Wrote {output} with {model.name}: {written}")


def check(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    if arguments.precision is not None and not 0 < arguments.precision <= 1:
        raise InputError("--precision takes a share over 0 and at most 1, such as 0.95")
    task = get_task("quality")
    source = open_titles(arguments.input, config)
    count, output = _prepare(source, arguments)
    model = load_model(task, arguments.model, config, workspace)
    if arguments.precision:
        if model.system_name in task.untrained:
            raise InputError(f"--precision is for a trained judge: a title keeps the rules of {model.name} or does not")
        cast("Judge", model.system).aim_for(arguments.precision)
    written = write_output(model, source, count, output, LocalExecutor(model))
    print(f"Wrote {output} with {model.name}: {written}")


def _prepare(source: Source, arguments: Namespace) -> tuple[int, Place]:
    """The number of rows, and where the output goes."""
    check_output(output := locate(arguments.output), [source.path])
    count = source.count()
    tell(source.mapping())
    return count, output


def say(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task("voice")
    reference = arguments.model or best_reference(task, workspace)
    model = load_model(task, reference, config, workspace)
    [output] = model.predict([{column: getattr(arguments, column) for column in task.inputs}])
    if output["status"] == "rejected":
        raise InputError(output["reason"])
    print(output[task.label], flush=True)
    alias = f"the {reference}, " if reference in ALIASES else ""
    why = f"; {output['status']}: {output['reason']}" if output["reason"] else ""
    tell(f"(by {alias}{model.name}{why})")


def load_model(task: Task, reference: str, config: Config, workspace: Workspace) -> Model:
    own_words = config.own_lexicon(task)
    model = load_reference(task, reference, workspace, own_words)
    if own_words and own_words.model_dump() != model.lexicon.model_dump():
        files = ", ".join(config.own_lists(task).values())
        tell(f"{model.name} keeps the word lists that it was made with: train again to use {files}")
    return model
