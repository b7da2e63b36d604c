"""What Shelftalk writes on a registered model and its versions for people to read: descriptions and tags."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from mlflow.exceptions import MlflowException

from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.registry.client import Registry
from shelftalk.registry.sections import Section, find_section
from shelftalk.registry.tracking import Tracker

# In characters. MLflow stores 5,000, and the ids in links can grow when a backup is restored.
_LONGEST_DESCRIPTION = 4_800
_LONGEST_SECTION = 2_000  # which leaves room for people's notes


class Annotations:
    def __init__(self, tracker: Tracker, task: Task) -> None:
        self._client = tracker.client
        self._workspace = tracker.workspace
        self._name = Registry(tracker, task).name

    def tag_version(self, version: int, name: str, value: object) -> None:
        self._client.set_model_version_tag(self._name, str(version), name, str(value))

    def has_section(self, version: int, section: str) -> bool:
        return bool(find_section(self._description(version), section).lines)

    def write_section(self, version: int, section: str, lines: Sequence[str]) -> None:
        """The last lines are left out if there is no room for them."""
        self.edit_section(version, section, lambda _: lines)

    def edit_section(self, version: int, section: str, edit: Callable[[Sequence[str]], Sequence[str]]) -> None:
        """`edit` is given the section's lines, and returns its new ones."""
        with self._workspace.lock("descriptions"):
            old = self._description(version)
            found = find_section(old, section)
            new = _as_much_as_fits(found, edit(found.lines))
            if new is None:
                tell(f"The description of version {version} has no room for its {section}: shorten it in MLflow")
            elif new != old:
                self._client.update_model_version(self._name, str(version), new)

    def describe_model(self, lines: Sequence[str]) -> None:
        with self._workspace.lock("descriptions"):
            old = self._client.get_registered_model(self._name).description or ""
            new = _as_much_as_fits(find_section(old, "summary"), lines)
            if new and new != old:
                self._client.update_registered_model(self._name, new)

    def _description(self, version: int) -> str:
        return self._client.get_model_version(self._name, str(version)).description or ""


def _as_much_as_fits(section: Section, lines: Sequence[str]) -> str | None:
    """The new description. Only Shelftalk's own lines give way."""
    for count in range(len(lines), 0, -1):
        kept = lines[:count]
        description = section.description_with(kept)
        if len("\n".join(kept)) <= _LONGEST_SECTION and len(description) <= _LONGEST_DESCRIPTION:
            return description
    return None


@contextmanager
def telling_of_a_refusal() -> Iterator[None]:
    """A description that MLflow refuses must not fail the training or the promotion that it describes."""
    try:
        yield
    except MlflowException as error:
        tell(f"MLflow did not take a description: {error.message}")
