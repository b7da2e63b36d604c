"""The titles that told products apart, on disk, so that a group whose products are unchanged is not repaired again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from shelftalk.common.batching import ROWS_AT_ONCE
from shelftalk.core.model import Model
from shelftalk.core.results import Title
from shelftalk.core.task import WritingTask
from shelftalk.data.rows import Row
from shelftalk.inference.title_cache import TitleCache
from shelftalk.storage.code_digest import code_digest
from shelftalk.storage.files import digest
from shelftalk.text.lexicon import Lexicon


@contextmanager
def with_neighbor_cache(model: Model, folder: Path) -> Iterator[Model]:
    """Gives a model that writes the same titles. `folder` must be for one `model_key`, which has the word lists.

    If the block finishes, the folder keeps only the groups that it met.
    """
    task = model.task
    if not isinstance(task, WritingTask) or not task.tell_apart:
        yield model
        return
    cache = _NeighborCache(task, folder)
    yield replace(model, task=replace(task, tell_apart=cache.tell_apart))
    cache.finish()


class _NeighborCache:
    """A title depends on every member of its group. So a group with one changed member is repaired as a whole."""

    def __init__(self, task: WritingTask, folder: Path) -> None:
        assert task.tell_apart
        self._tell_apart = task.tell_apart
        self._code = code_digest(task.tell_apart.__module__)
        self._inputs = task.inputs
        self._titles = TitleCache(folder)
        self._unsaved: dict[str, Title] = {}  # most groups are too small for a file of their own

    def tell_apart(self, group: Sequence[tuple[Row, Title]], lexicon: Lexicon, max_words: int | None) -> list[Title]:
        keys = self._keys(group, max_words)
        if all(key in self._titles for key in keys):
            return [self._titles[key] for key in keys]
        titles = self._tell_apart(group, lexicon, max_words)
        self._unsaved.update(zip(keys, titles, strict=True))
        if len(self._unsaved) >= ROWS_AT_ONCE:
            self._save()
        return titles

    def finish(self) -> None:
        self._save()
        self._titles.drop_unused()

    def _keys(self, group: Sequence[tuple[Row, Title]], max_words: int | None) -> list[str]:
        """One for each member, whatever their order. A pin counts too, as it is its member's title."""
        members = [(*(row[column] for column in self._inputs), *title) for row, title in group]
        ordered = sorted(members)
        group_key = digest(self._code, max_words, ordered)
        places = {member: place for place, member in enumerate(ordered)}
        return [f"{group_key}-{places[member]}" for member in members]

    def _save(self) -> None:
        self._titles.add(self._unsaved)
        self._unsaved = {}
