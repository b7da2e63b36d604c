"""The commands that run a model on a whole file. Only on a Dask cluster is that a flow."""

import uuid
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from shelftalk.common.batching import ROWS_AT_ONCE
from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import Task, WritingTask
from shelftalk.data.feed import writing
from shelftalk.data.feed.offers import Offers
from shelftalk.data.read import Source
from shelftalk.data.write import check_output
from shelftalk.inference.added_columns import AddedColumns
from shelftalk.inference.executors import Executor, LocalExecutor
from shelftalk.inference.feed import Feed
from shelftalk.inference.garbage import rare_collections
from shelftalk.inference.output_file import Outputs, Written, write_output
from shelftalk.inference.processes import on_the_cores
from shelftalk.inference.title_cache import TitleCache, model_key
from shelftalk.lifecycle.current_titles.recording import recording
from shelftalk.storage.files import digest, remove
from shelftalk.storage.s3 import Place, locate
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.sources import open_titles
from shelftalk.tasks.table import get_task
from shelftalk.tasks.voice.ssml.pronunciations import Pronunciations
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli.models import load_model
from shelftalk_flows.config import Config

if TYPE_CHECKING:
    from shelftalk.tasks.quality.systems.judge import Judge


def generate(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    if not isinstance(task, WritingTask):
        raise InputError(f"{task.name} models write no titles: use `shelftalk check`")
    _refuse_unfit_flags(task, arguments)
    source = Source(arguments.input, config, table=task.table)
    output = locate(arguments.output)
    if arguments.format:
        check_output(output, [source.path], writing.SUFFIXES)
        outputs = Outputs(table=None, feed=Feed(output, Offers(source, config)))
    else:
        check_output(output, [source.path])
        ssml = Pronunciations.read(config.pronunciations) if arguments.ssml else None
        outputs = Outputs(output, AddedColumns(task, source, arguments.keep, ssml))
    count = _count_rows(source)
    if task.item_kind.key == "product_id" and "product_id" not in source.columns and not source.layout.is_a_shop:
        tell("With no product_id, each row is a product. If it has another name: --set columns.product_id=NAME")
    model = load_model(task, arguments.model, config, workspace).with_max_words(arguments.max_words)
    unfinished = _unfinished_folder(output, model, workspace)
    cache = _title_cache(unfinished, model, count)

    def write(executor: Executor) -> Written:
        with recording(workspace, model, "generate", source.path, output) as observer, rare_collections():
            return write_output(model, source, count, outputs, executor, cache, observer)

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
    summary = "\n  ".join(written.feed.lines()) if written.feed else written
    print(f"Wrote {output} with {model.name}: {summary}")


def _refuse_unfit_flags(task: Task, arguments: Namespace) -> None:
    if arguments.ssml and task is not VOICE:
        raise InputError("--ssml is for voice titles")
    if arguments.max_words is not None and task is not VOICE:
        raise InputError("--max-words is for voice titles")
    if arguments.max_words is not None and arguments.max_words < 1:
        raise InputError("--max-words takes a number of 1 or more")
    if arguments.format and task is not PRODUCT:
        raise InputError("--format merchant is for written titles: use `shelftalk generate product`")
    if arguments.format and arguments.keep:
        raise InputError(
            "--keep does not go with --format merchant, as a feed has only ids and titles. "
            "To choose the column of its ids: --set offer_id=COLUMN"
        )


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
    output = locate(arguments.output)
    check_output(output, [source.path])
    outputs = Outputs(output, AddedColumns(task, source, arguments.keep))
    count = _count_rows(source)
    model = load_model(task, arguments.model, config, workspace)
    if arguments.precision:
        if model.system_name in task.untrained:
            raise InputError(f"--precision is for a trained judge: a title keeps the rules of {model.name} or does not")
        if model.system_name not in task.systems:
            raise InputError(f"--precision is for Shelftalk's own judges: {model.name} is a plug-in, and sets its own")
        cast("Judge", model.system).aim_for(arguments.precision)
    written = write_output(model, source, count, outputs, LocalExecutor(model))
    print(f"Wrote {output} with {model.name}: {written}")


def _count_rows(source: Source) -> int:
    count = source.count()
    tell(source.mapping())
    return count
