"""What the Titles page keeps from one request to the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request

from shelftalk.core.task import Task, WritingTask
from shelftalk.lifecycle.current_titles.copies import Copy
from shelftalk.lifecycle.current_titles.editing import Editor
from shelftalk.lifecycle.current_titles.indexes import Indexes
from shelftalk.lifecycle.current_titles.titles import open_titles
from shelftalk.lifecycle.review.pinning import lexicon_in_use
from shelftalk.serving.review_site.site import Site
from shelftalk.serving.review_site.titles.rows import OpenOutput
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon

WRITING_TASKS = {name: task for name, task in TASKS.items() if isinstance(task, WritingTask)}


class TitlesState:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.indexes = Indexes(site.workspace)
        self.editor = Editor(site.reviews)
        self._lexicons: dict[str, Lexicon] = {}

    def lexicon(self, task: Task) -> Lexicon:
        """The same object while the lists stay the same, since it keeps the patterns that were compiled from them."""
        found = lexicon_in_use(task, self.site.workspace, self.site.settings.own_lexicon(task))
        kept = self._lexicons.get(task.name)
        if kept is None or kept.model_dump() != found.model_dump():
            self._lexicons[task.name] = found
        return self._lexicons[task.name]

    @contextmanager
    def open(self, copy: Copy) -> Iterator[OpenOutput]:
        """Its index must be there."""
        task = TASKS[copy.task]
        with self.site.reviews.reading() as session, open_titles(task, self.indexes.path(copy), session) as titles:
            yield OpenOutput(titles, session, self.lexicon(task))


def _state_of(request: Request) -> TitlesState:
    state: TitlesState = request.app.state.titles
    return state


State = Annotated[TitlesState, Depends(_state_of)]
