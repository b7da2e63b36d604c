"""A title that an engineer pins by hand: finding its product in a file, checking it, and storing it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task, WritingTask
from shelftalk.data.rows import MAX_CHARACTERS, Rows, screened, source_digest
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.lifecycle.loading.references import ALIASES
from shelftalk.lifecycle.review.correction_check import as_reason, clean_title, correction_faults
from shelftalk.lifecycle.review.corrections import pin_title
from shelftalk.storage.workspace import Workspace
from shelftalk.text.clean import loose_words, one_line
from shelftalk.text.lexicon import Lexicon, default_lexicon


class FailedCheckError(InputError):
    """The title fails the fact check. A reason to force it would pin it all the same."""

    def __init__(self, faults: str) -> None:
        super().__init__(f"not pinned, as {faults}. If the title is right, add --force REASON")
        self.faults = faults  # such as "it invents 'organic'"


@dataclass(frozen=True)
class CheckedPin:
    """An engineer's title that may be pinned. `check_pin` makes it, with no database."""

    task: Task
    rows: Rows
    title: str  # cleaned
    by: str
    reason: str  # to overrule the fact check
    overruled: str  # the faults that it found

    def store(self, session: Session) -> str:
        """Returns the pin that it replaces, if any."""
        key = self.rows[0][self.task.item_kind.key] or self.rows[0]["id"]
        return pin_title(session, self.task, key, self.rows, self.title, self.by, reason=self.reason)


def check_pin(
    task: Task, rows: Rows, written: str, lexicon: Lexicon, *, by: str, force: str | None = None
) -> CheckedPin:
    """`rows` are one product's usable rows, each with its id. `force` is the reason to overrule the fact check."""
    check_can_pin(task, by, force)
    title = _title_to_pin(task, written)
    faults = as_reason(correction_faults(task, title, rows, lexicon))
    if faults and not force:
        raise FailedCheckError(faults)
    return CheckedPin(task, rows, title, one_line(by), one_line(force or ""), faults)


def check_can_pin(task: Task, by: str, force: str | None) -> None:
    """What can be refused before the product is looked for."""
    if not isinstance(task, WritingTask):
        raise InputError(f"{task.name} models write no titles, so there is none to pin")
    if not one_line(by) or (force is not None and not one_line(force)):
        raise InputError("a pin is recorded with words: --by and --force cannot be empty")


def lexicon_in_use(task: Task, workspace: Workspace, own_words: Lexicon | None) -> Lexicon:
    """The word lists to check a pin with: the user's own if the settings name any, or else the model's in use."""
    if own_words:
        return own_words
    registered = TaskIndex(task, workspace).registered()
    for alias in ALIASES:
        if alias in registered.aliases and (version := registered.get(registered.aliases[alias])):
            return version.lexicon(workspace)
    return default_lexicon()


def _title_to_pin(task: Task, written: str) -> str:
    limit = MAX_CHARACTERS[task.label]
    # Cleaning can lengthen a title, and is not worth its time on one that is too long already.
    title = written if len(written) > limit else clean_title(written)
    if len(title) > limit:
        raise InputError(f"the title has {len(title):,} characters, and the limit is {limit:,}")
    if not loose_words(title):
        raise InputError("the title is empty, or has only markup and signs")
    return title


def find_product(task: Task, items: Iterable[Mapping[str, Any]], key: str, file: str) -> Rows:
    """The rows that a model would write the product's title from."""
    column = task.item_kind.key
    found = []
    reasons = []
    for row, reason in screened(items, task.table, task.inputs):
        if key and (row[column] or row["id"]) == key:
            found.append(row)
            reasons.append(reason)
    if not found:
        raise InputError(f"{file} has no product with the {column} {key!r}")
    sources = {source_digest([row], task.inputs) for row in found}
    if len(sources) > 1 and not task.item_kind.has_listings:
        raise InputError(f"{len(sources):,} different products of {file} have the id {key!r}: give each its own")
    usable = [row for row, reason in zip(found, reasons, strict=True) if not reason]
    if not usable:
        raise InputError(f"the product {key!r} of {file} is rejected, so it can have no title: {reasons[0]}")
    return usable
