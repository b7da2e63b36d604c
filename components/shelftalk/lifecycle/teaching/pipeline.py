"""The order of `label`: read a file, pick products, ask the teacher, check its drafts, and write the labels."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.data.label_source import model_mark
from shelftalk.data.write import write_rows
from shelftalk.lifecycle.loading.references import load_pins
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.lifecycle.teaching.drafts import labelled_rows, set_aside_columns, set_aside_row
from shelftalk.lifecycle.teaching.files import LabelFiles, check_request, write_labels
from shelftalk.lifecycle.teaching.labelling import Checked, Labelling, Picked
from shelftalk.lifecycle.teaching.products import Products
from shelftalk.training.context import RunContext
from shelftalk.training.runner import Runner


@dataclass(frozen=True)
class Labelled:
    report: str
    output: str  # a path, or an s3:// address
    set_aside_file: str
    accepted: int  # drafts, those of earlier runs included
    set_aside: int
    prompt_tokens: int  # of this run
    completion_tokens: int


def label(runner: Runner, settings: LifecycleSettings, task: Task, data: str, output: str, count: int) -> Labelled:
    files = check_request(settings, task, data, output, count)
    model = str(settings.teacher.model)
    workspace = runner.context.workspace
    tell(files.source.mapping())
    with closing(Products(task, files.source, model, load_pins(task, workspace))) as products:
        unusable = _count_unusable(products, files)
        labelling = Labelling(products, workspace, settings.teacher)
        picked = runner.run("pick products", labelling.pick, count)
        _ask(runner, labelling, picked)
        checked = runner.run("check the drafts", labelling.check)
        runner.run("write the labels", write_files, products, checked, files, model)

    tally = labelling.tally
    lines = [f"Wrote {files.output}, {model_mark(model)}", *(f"  {line}" for line in tally.describe())]
    lines.append(f"  {checked} in {files.set_aside}")
    if picked.already_labelled:
        lines.append(f"  Labels of the input, unchanged: {picked.already_labelled:,}")
    lines += [f"  Unusable, and left out: {rows:,} {reason}" for reason, rows in unusable.items()]
    report = "\n".join(lines) + "\n"
    runner.context.run.log_text("report.txt", report)
    return Labelled(
        report=report,
        output=str(files.output),
        set_aside_file=str(files.set_aside),
        accepted=len(checked.accepted),
        set_aside=len(checked.set_aside),
        prompt_tokens=tally.prompt_tokens,
        completion_tokens=tally.completion_tokens,
    )


def _count_unusable(products: Products, files: LabelFiles) -> Counter[str]:
    """By the kind of reason. It raises if no row is left, as an empty output would replace a good one."""
    counts = Counter(reason.partition(":")[0] for _, reason in products.rows())
    if not counts.pop("", 0):
        reasons = "".join(f"; {rows:,} {reason}" for reason, rows in counts.items())
        raise InputError(f"{files.source.path} has no usable row{reasons}")
    return counts


def _ask(runner: Runner, labelling: Labelling, picked: Picked) -> None:
    tally = labelling.tally
    try:
        runner.run("ask the teacher", labelling.ask, picked)
    except BaseException:
        if tally.replies or tally.reused:
            tell("\n".join(tally.describe()))
            tell("These replies are kept. The same command goes on from here, and --count 0 writes what there is")
        raise


def write_files(context: RunContext, products: Products, checked: Checked, files: LabelFiles, model: str) -> None:
    task = products.task
    write_labels(task, context.settings, labelled_rows(products, checked.accepted, model), files.output)
    # Also if it is empty, or that of an earlier run would stay.
    write_rows(files.set_aside, (set_aside_row(task, each) for each in checked.set_aside), set_aside_columns(task))
