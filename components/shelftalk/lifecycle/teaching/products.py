"""The products of a file, and what would be asked about each."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from shelftalk.common.spool import Spool
from shelftalk.core.task import Task
from shelftalk.data.rows import Row, Screened, find_pin, screened
from shelftalk.lifecycle.teaching.guides.table import guide_for
from shelftalk.storage.files import digest


class Request(NamedTuple):
    item: Row
    prompt: str
    digest: str  # of the model, the guide and the prompt. Items with the same input share it.


class Products:
    """It reads the rows once, into a temporary database. So a file may change or go while the teacher is at work."""

    def __init__(self, task: Task, rows: Iterable[Mapping[str, str]], model: str, pins: Mapping[str, str]) -> None:
        self.task = task
        self.guide = guide_for(task)
        self._teacher_digest = digest(model, self.guide.opening)
        self._pins = pins
        self._spool = Spool(("", each) for each in screened(rows, task.table))

    def rows(self) -> Iterator[Screened]:
        return ((row, reason) for row, reason in self._spool.values())

    def requests(self) -> Iterator[Request]:
        """One for each usable item."""
        gathered = self.task.item_kind.gather(self.rows())
        return (self.request_for(each.item) for each in gathered if not each.reason)

    def request_for(self, item: Row) -> Request:
        prompt = self.guide.prompt(item)
        return Request(item, prompt, digest(self._teacher_digest, prompt))

    def has_label(self, item: Row) -> bool:
        return bool(item[self.task.label])

    def has_pin(self, item: Row) -> bool:
        return bool(self._pins and find_pin(self._pins, self.task.item_kind.source(item), item))

    def close(self) -> None:
        self._spool.close()
