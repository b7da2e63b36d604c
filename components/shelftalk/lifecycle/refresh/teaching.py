"""Labels for drifted products, from the teacher. A refresh goes on without them if the teacher does not answer."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, field, replace

from shelftalk.common.errors import InputError, OutageError
from shelftalk.core.task import Task
from shelftalk.data.label_source import model_mark
from shelftalk.data.rows import CATALOG, Rows, Table
from shelftalk.lifecycle.loading.references import load_pins
from shelftalk.lifecycle.teaching.drafts import labelled_rows
from shelftalk.lifecycle.teaching.labelling import Labelling
from shelftalk.lifecycle.teaching.products import Products
from shelftalk.lifecycle.teaching.settings import TeacherSettings
from shelftalk.training.context import RunContext


@dataclass(frozen=True)
class Taught:
    rows: Rows = field(default_factory=list)  # that have a label, from the teacher or from before
    new_labels: int = 0
    is_unfinished: bool = False
    report: list[str] = field(default_factory=list)


def share_of_budget(settings: TeacherSettings, table: Table, exports: Collection[Table]) -> int:
    """A catalog and listings get half each, so that drift in one cannot leave the other with nothing."""
    share, left_over = divmod(settings.refresh_count, len(exports))
    return share + left_over if table == CATALOG else share


def label_drifted(context: RunContext, settings: TeacherSettings, task: Task, rows: Rows, count: int) -> Taught:
    """Asks about those of `rows` that have no label."""
    model = str(settings.model)
    workspace = context.workspace
    pins = load_pins(task, workspace)
    with context.child_run(f"label {task.name}") as run, closing(Products(task, rows, model, pins)) as products:
        child = replace(context, run_id=run.id)
        labelling = Labelling(products, workspace, settings)
        why_unfinished = ""
        try:
            settings.check_is_on()
            labelling.ask(child, labelling.pick(child, count))
        except (InputError, OutageError) as error:
            why_unfinished = str(error)
            run.tag("unfinished", why_unfinished)
        checked = labelling.check(child)
        labelled = list(labelled_rows(products, checked.accepted, model))

    mark = f", {model_mark(model)}" if checked.accepted else ""
    report = [f"Labels for drifted {task.name} products{mark}"]
    report += [f"  {line}" for line in (*labelling.tally.describe(), checked)]
    if why_unfinished:
        report += [f"  NOT FINISHED: {why_unfinished}", "  The next refresh asks about the rest"]
    return Taught(labelled, len(checked.accepted), bool(why_unfinished), report)
