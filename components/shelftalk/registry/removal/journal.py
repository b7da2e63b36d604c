"""Deleting a version, with a note of what is left to free.

The version goes before its files, so that none is ever without them. MLflow then forgets where those are. So a tag on
the registered model says it until they are gone, and any workspace can finish a prune that was killed.
"""

from contextlib import suppress
from typing import Self

from pydantic import BaseModel, ValidationError

from shelftalk.registry.removal.entries import Entry
from shelftalk.registry.tracking import Tracker

_TAG_PREFIX = "pruning."


class Removal(BaseModel):
    """All that is needed to find a version's files."""

    model: str
    number: int
    system: str
    digest: str
    run_id: str
    snapshots: list[str]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        version = entry.version
        return cls(
            model=entry.model,
            number=version.number,
            system=version.system,
            digest=version.digest,
            run_id=version.run_id,
            snapshots=entry.snapshots,
        )

    @property
    def name(self) -> str:
        return f"{self.system}:{self.number}"


class Journal:
    def __init__(self, tracker: Tracker) -> None:
        self._client = tracker.client

    def unfinished(self, model: str) -> list[Removal]:
        removals = []
        for found in self._client.search_registered_models(f"name = '{model}'"):
            for key, value in found.tags.items():
                with suppress(ValidationError):  # a person's own tag
                    removal = Removal.model_validate_json(value)
                    if (key, removal.model) == (_tag(removal), model):
                        removals.append(removal)
        return removals

    def delete_version(self, removal: Removal) -> None:
        """MLflow never gives its number to another."""
        self._client.set_registered_model_tag(removal.model, _tag(removal), removal.model_dump_json())
        self._client.delete_model_version(removal.model, str(removal.number))
        if self._client.get_run(removal.run_id).info.lifecycle_stage == "active":  # or it takes no tags
            self._client.set_tag(removal.run_id, "pruned", f"{removal.model} {removal.name}")

    def finish(self, removal: Removal) -> None:
        self._client.delete_registered_model_tag(removal.model, _tag(removal))


def _tag(removal: Removal) -> str:
    return f"{_TAG_PREFIX}{removal.number}"
