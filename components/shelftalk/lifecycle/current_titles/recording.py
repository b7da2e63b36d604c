"""Keeps a copy of an output while it is written, with the input that each title was written from.

The output's own file lacks that input, and the input's file may have changed by the time that someone reads the titles.
"""

import gzip
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from shelftalk.common.errors import InputError, OutageError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.results import Judgement, Title
from shelftalk.data.rows import EARLIER_SOURCE, Row
from shelftalk.lifecycle.current_titles.copies import Command, Entry, Heading, copies_by, local_folder, new_copy
from shelftalk.storage.files import draft_in, publish, remove
from shelftalk.storage.s3 import Place
from shelftalk.storage.workspace import Workspace

_FASTEST_COMPRESSION = 1
_STORE_ERRORS = (OSError, InputError, OutageError)  # of a disk, and of a bucket


@contextmanager
def recording(
    workspace: Workspace, model: Model, command: Command, source: Place, output: Place
) -> Iterator[Callable[[Row, Title | Judgement], None]]:
    """Gives a function to call with each item and its title. The copy is kept only if the block finishes.

    The output matters more than its copy: no fault in keeping the copy is raised, and `generate` gets no workspace.
    """
    with ExitStack() as cleanup:
        recorder = _Recorder(workspace, model, command)
        if command == "refresh" or workspace.root.exists():
            heading = Heading(_full(source), _full(output), model.name, model.max_words, bool(model.export_digest))
            recorder.start(heading, cleanup)
        yield recorder.add
        recorder.finish()


def _full(place: Place) -> str:
    return str(place.absolute() if isinstance(place, Path) else place)


class _Recorder:
    def __init__(self, workspace: Workspace, model: Model, command: Command) -> None:
        self._workspace = workspace
        self._task = model.task
        self._command = command
        self._is_recording = False

    def start(self, heading: Heading, cleanup: ExitStack) -> None:
        try:
            self._draft = cleanup.enter_context(draft_in(local_folder(self._workspace, self._task.name)))
            self._file = gzip.open(self._draft, "wt", _FASTEST_COMPRESSION, encoding="ascii")  # noqa: SIM115
            cleanup.callback(self._close_quietly)
            self._file.write(json.dumps(heading) + "\n")
            self._is_recording = True
        except OSError as error:
            self._give_up(error)

    def add(self, item: Row, title: Title | Judgement) -> None:
        if not self._is_recording:
            return
        assert isinstance(title, Title)
        kind = self._task.item_kind
        cells = [[row[column] for column in kind.inputs] for row in kind.rows_read(item)]
        earlier_source = item.get(EARLIER_SOURCE, "")
        entry = Entry(item[kind.key], cells, earlier_source, title.text, title.confidence, title.status, title.reason)
        try:
            self._file.write(json.dumps(entry) + "\n")
        except OSError as error:
            self._close_quietly()
            remove(self._draft)  # a full disk needs the room for the output
            self._give_up(error)

    def finish(self) -> None:
        if not self._is_recording:
            return
        try:
            self._file.close()
            earlier = copies_by(self._workspace, self._task.name, self._command)
            publish(self._draft, new_copy(self._workspace, self._task.name, self._command).path)
        except _STORE_ERRORS as error:
            self._give_up(error)
            return
        for copy in earlier:
            with suppress(*_STORE_ERRORS):  # the next command tries again
                remove(copy.path)

    def _close_quietly(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _give_up(self, error: Exception) -> None:
        self._is_recording = False
        tell(f"The Titles page will not show these titles, as the workspace cannot keep a copy of them: {error}")
