"""Each copy's index, built in the background when it is first needed."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from shelftalk.lifecycle.current_titles.building import INDEX_FORMAT, build_index
from shelftalk.lifecycle.current_titles.copies import Copy, local_folder
from shelftalk.storage.workspace import Workspace


@dataclass
class Build:
    done: float = 0.0  # the share of the work
    error: str = ""
    ended: threading.Event = field(default_factory=threading.Event)

    def report(self, done: float) -> None:
        self.done = done


class Indexes:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._builds: dict[Path, Build] = {}
        self._lock = threading.Lock()

    def path(self, copy: Copy) -> Path:
        return local_folder(self._workspace, copy.task) / f"{copy.name}.{INDEX_FORMAT}.db"

    def prepare(self, copy: Copy, seconds_to_wait: float) -> Build | None:
        """None once the index is there. A build that has failed is given once, and the next call starts another."""
        path = self.path(copy)
        with self._lock:
            if path not in self._builds:
                if path.exists():
                    return None
                self._builds[path] = Build()
                threading.Thread(target=self._build, args=(copy, self._builds[path]), daemon=True).start()
            build = self._builds[path]
        if not build.ended.wait(seconds_to_wait):
            return build
        with self._lock:
            self._builds.pop(path, None)
        return build if build.error else None

    def discard(self, copy: Copy) -> None:
        """For an index that cannot be read. The next `prepare` builds it again."""
        with suppress(OSError):
            self.path(copy).unlink()

    def _build(self, copy: Copy, build: Build) -> None:
        path = self.path(copy)
        try:
            # First, since the disk may have room for only one.
            for earlier in path.parent.glob(f"{copy.command}-*.db"):
                with suppress(OSError):
                    earlier.unlink()
            build_index(copy, path, build.report)
        except Exception as error:  # such as a full disk or a damaged copy. Only the page can tell of it.
            build.error = str(error) or type(error).__name__
        finally:
            build.ended.set()
