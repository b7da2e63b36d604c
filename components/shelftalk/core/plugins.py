"""Systems that other packages offer by entry points. Finding one imports none of its code."""

import inspect
import json
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from typing import Any, get_args, get_origin

from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings
from shelftalk.core.results import Candidates, Judgement
from shelftalk.core.system import System

# A name is also a part of a folder's name, a key for --set, and a value for --model.
_USABLE_NAME = re.compile(r"(?!champion$|challenger$)[a-z][a-z0-9_-]{0,49}")
_PREDICTIONS: dict[object, str] = {Candidates: "Candidates", Judgement: "Judgement"}

imported_distributions: set[str] = set()  # whose systems this process has used


class PluginError(InputError):
    """A plug-in is missing, or does not keep to what `System` asks of it."""


@dataclass(frozen=True)
class Plugin:
    name: str  # of the system
    distribution: str  # the name by which pip knows its package
    version: str
    entry_point: metadata.EntryPoint

    def __str__(self) -> str:
        return f"the system {self.name} of {self.distribution} {self.version}"

    def is_from(self, distribution: str) -> bool:
        return _normalized(distribution) == _normalized(self.distribution)

    def system(self, prediction_type: object) -> type[System]:
        """Imports it. `prediction_type` is what its task needs for each item."""
        if not _USABLE_NAME.fullmatch(self.name):
            raise PluginError(
                f"{self} needs another name: up to 50 small letters, digits, - and _, with a letter first, "
                "and neither champion nor challenger"
            )
        with self.failing_to("be imported"):
            kind: type[System] = self.entry_point.load()
        if fault := _class_fault(kind, prediction_type):
            raise PluginError(f"{self} cannot be used: {self.entry_point.value} {fault}")
        imported_distributions.add(self.distribution)
        return kind

    def check_settings(self, settings: Settings) -> None:
        """They are stored with the model, and are a part of its keys."""
        for key, value in settings.model_dump().items():
            try:
                json.dumps(value)
            except TypeError:
                raise PluginError(
                    f"{self} has the setting '{key}', which is no JSON value: use text, numbers, lists and dicts"
                ) from None

    @contextmanager
    def failing_to(self, action: str) -> Iterator[None]:
        """Blames an error on the plug-in, so that commands go on where they can do without it."""
        try:
            yield
        except (Exception, SystemExit) as error:
            raise PluginError(f"{self} failed to {action}: {_described(error)}") from error


def entry_point_group(task_name: str) -> str:
    return f"shelftalk.{task_name}"


def find_plugins(task_name: str) -> list[Plugin]:
    """Anew each time, so that a running server finds one that has just been installed."""
    entry_points = metadata.entry_points(group=entry_point_group(task_name))
    found = [Plugin(each.name, each.dist.name, each.dist.version, each) for each in entry_points if each.dist]
    return sorted(found, key=str)


def _normalized(distribution: str) -> str:
    """As pip compares names. Importing `packaging` for it would slow `say`."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


def _class_fault(kind: object, prediction_type: object) -> str:
    if not (isinstance(kind, type) and issubclass(kind, System)):
        return "is no subclass of shelftalk.System"
    if inspect.isabstract(kind):
        return f"lacks {', '.join(sorted(kind.__abstractmethods__))}"
    if not (inspect.ismethod(kind.fit) and inspect.ismethod(kind.load)):
        return "needs @classmethod on both fit and load"
    declared = _declared_prediction(kind)
    if declared and declared != prediction_type:
        return f"is a System[{_PREDICTIONS[declared]}], and its task needs a System[{_PREDICTIONS[prediction_type]}]"
    return _settings_fault(kind.settings_type)


def _declared_prediction(kind: type) -> object:
    """The X of `System[X]` among its bases. None if it does not say."""
    for ancestor in kind.__mro__:
        for base in getattr(ancestor, "__orig_bases__", ()):
            if get_origin(base) is System and get_args(base)[0] in _PREDICTIONS:
                return get_args(base)[0]
    return None


def _settings_fault(settings_type: Any) -> str:
    if not (isinstance(settings_type, type) and issubclass(settings_type, Settings)):
        return "has a settings_type that is no subclass of shelftalk.Settings"
    required = [key for key, field in settings_type.model_fields.items() if field.is_required()]
    return f"has no default for its setting '{required[0]}'" if required else ""


def _described(error: BaseException) -> str:
    """With the line that raised it, since the user sees no traceback."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    is_in_a_file = not last.filename.startswith("<")  # as Python's import machinery is not
    place = f" ({last.filename}, line {last.lineno})" if is_in_a_file else ""
    return f"{type(error).__name__}: {error}{place}"
