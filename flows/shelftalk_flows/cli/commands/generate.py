"""The commands that run a model on a whole file. Only on a Dask cluster is that a flow."""

import uuid
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from shelftalk.common.batching import ROWS_AT_ONCE
from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import WritingTask
from shelftalk.data.read import Source
from shelftalk.data.write import check_output
from shelftalk.inference.executors import LocalExecutor
from shelftalk.inference.output_file import write_output
from shelftalk.inference.processes import on_the_cores
from shelftalk.inference.title_cache import TitleCache, model_key
from shelftalk.storage.files import digest, remove
from shelftalk.storage.s3 import Place, locate
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.quality.sources import open_titles
from shelftalk.tasks.table import get_task
from shelftalk_flows.cli.models import load_model
from shelftalk_flows.config import Config

if TYPE_CHECKING:
    from shelftalk.tasks.quality.systems.judge import Judge


def generate(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    if not isinstance(task, WritingTask):
        raise InputError(f"{task.name} models write no titles: use `shelftalk check`")
    source = Source(arguments.input, config, table=task.table)
    count, output = _prepare(source, arguments)
    if task.item_kind.key == "product_id" and "product_id" not in source.columns:
        tell("With no product_id, each row is a product. If it has another name: --set columns.product_id=NAME")
    model = load_model(task, arguments.model, config, workspace)
    unfinished = _unfinished_folder(output, model, workspace)
    write = partial(write_output, model, source, count, output, cache=_title_cache(unfinished, model, count))
    if config.team.dask and model.export_digest:
        tell("The cluster's workers cannot see an exported folder, so this machine writes the titles")
    if config.team.dask and not model.export_digest:
        from shelftalk_flows.cli.prefect_setup import prefect_flow  # it imports SQLAlchemy, which only a team needs

        with prefect_flow("generate:on_the_cluster", arguments, workspace, lane="generate") as flow:
            written = flow(model, write)
    else:
        with on_the_cores(model, count, config.processes) as executor:
            written = write(executor)
    remove(unfinished)
    print(f"Wrote {output} with {model.name}: {written}")


def _unfinished_folder(output: Place, model: Model, workspace: Workspace) -> Path:
    """Where the titles are kept until the output is written."""
    if isinstance(output, Path):  # beside it, since `rules` needs no workspace
        return output.with_name(f".{output.name}.unfinished")
    name = f"generate-{digest(str(output))}"
    if model.export_digest and not workspace.root.exists():  # an export makes no workspace either
        return workspace.root.with_name(f".{name}.unfinished")
    return workspace.root / "checkpoints" / name


def _title_cache(unfinished: Path, model: Model, rows: int) -> TitleCache:
    if rows <= ROWS_AT_ONCE:
        # One shard has no middle to go on from. So it does without the model's key, which takes a while to make.
        return TitleCache(unfinished / uuid.uuid4().hex)
    folder = unfinished / model_key(model)
    if folder.exists():
        tell("Going on from where the last run stopped")
    return TitleCache(folder)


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
        if model.system_name not in task.systems:
            raise InputError(f"--precision is for Shelftalk's own judges: {model.name} is a plug-in, and sets its own")
        cast("Judge", model.system).aim_for(arguments.precision)
    written = write_output(model, source, count, output, LocalExecutor(model))
    print(f"Wrote {output} with {model.name}: {written}")


def _prepare(source: Source, arguments: Namespace) -> tuple[int, Place]:
    """The number of rows, and where the output goes."""
    output = locate(arguments.output)
    check_output(output, [source.path])
    count = source.count()
    tell(source.mapping())
    return count, output
