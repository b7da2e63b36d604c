"""The base of every component's settings, and the errors that a wrong one gives."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from shelftalk.common.errors import InputError


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, Mapping):
            refuse_unknown(values, cls.model_fields)
        return values

    @classmethod
    def parse(cls, values: Mapping[str, Any], where: str = "") -> Self:
        """Lay `values` over the defaults. `where` is their dotted place in a larger tree, for messages."""
        try:
            return cls.model_validate(merge(cls().model_dump(), values))
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(str(part) for part in (where, *first["loc"]) if part != "")
            cause = first["msg"].removeprefix("Value error, ")
            raise InputError(f"setting {place}: {cause}" if place else f"settings: {cause}") from None


def refuse_unknown(keys: Iterable[Any], known: Collection[str]) -> None:
    for key in keys:
        if key not in known:
            raise ValueError(unknown("key", str(key), known))


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """A message such as: unknown key 'sede'; the nearest is 'seed' (of seed, split)."""
    names = list(known)
    nearest = difflib.get_close_matches(name, names, n=1, cutoff=0)
    hint = f"; the nearest is '{nearest[0]}' (of {', '.join(names)})" if nearest else ""
    return f"unknown {what} '{name}'{hint}"


def merge(base: Mapping[str, Any], changes: Mapping[str, Any], *, extend_lists: bool = False) -> dict[str, Any]:
    """`base` with `changes` laid over it, at any depth. A list replaces a list, unless `extend_lists` is set."""
    merged = dict(base)
    for key, new in changes.items():
        old = merged.get(key)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            merged[key] = merge(old, new, extend_lists=extend_lists)
        elif extend_lists and isinstance(old, list) and isinstance(new, list):
            merged[key] = old + [entry for entry in new if entry not in old]
        else:
            merged[key] = new
    return merged


def read_yaml(path: Path, *, as_text: bool = False) -> dict[str, Any]:
    """`as_text` keeps every value a string: in a word list, `no` and `on` are words."""
    try:
        values = yaml.load(path.read_bytes(), yaml.BaseLoader if as_text else yaml.SafeLoader)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict | None):
        raise InputError(f"{path} must hold 'key: value' lines")
    return values or {}
