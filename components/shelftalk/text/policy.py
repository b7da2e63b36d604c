"""A marketplace's rules for titles, read from a file. docs/reference/policy.md explains each key."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import PositiveInt

from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings, merge, read_yaml, unknown
from shelftalk.text.patterns import NOTHING, WORD_END, WORD_START

DEFAULT = "google"
_BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("policies").glob("*.yaml"))}


class Policy(Settings):
    """A rule that is left out is not checked."""

    format: Literal["1"] = "1"
    sources: list[str] = []
    max_characters: PositiveInt | None = None
    forbid_capitals: bool = False
    forbid_promotion: bool = False
    forbid_decoration: bool = False
    forbid_shared_titles: bool = False
    forbidden_signs: str = ""
    signs_only_with_numbers: str = ""
    max_uses_of_a_word: PositiveInt | None = None
    promotional: list[str] = []
    offensive: list[str] = []
    allowed: list[str] = []
    acronyms: list[str] = []
    repeatable: list[str] = []

    @cached_property
    def patterns(self) -> dict[str, re.Pattern[str]]:
        return {name: any_phrase(getattr(self, name)) for name in ("promotional", "offensive", "allowed")}

    @cached_property
    def acronym_forms(self) -> frozenset[str]:
        return frozenset(acronym.lower() for acronym in self.acronyms)


def any_phrase(phrases: Sequence[str]) -> re.Pattern[str]:
    """Finds them as whole words, in any case. A space stands for a hyphen too."""
    longest_first = sorted(filter(str.strip, phrases), key=len, reverse=True)
    forms = ("[ -]".join(map(re.escape, phrase.split())) for phrase in longest_first)
    any_form = "|".join(forms) or NOTHING
    return re.compile(f"{WORD_START}(?:{any_form}){WORD_END}", re.IGNORECASE)


@cache
def default_policy() -> Policy:
    return load_policy(DEFAULT)


def load_policy(name: str) -> Policy:
    """`name` is a built-in policy's, or a file's."""
    if name not in _BUILT_IN and not Path(name).suffix and not Path(name).is_file():
        raise InputError(unknown("policy", name, _BUILT_IN))
    policy = Policy.parse(_read(name), where="policy")
    if policy == Policy(sources=policy.sources):
        raise InputError(f"the policy {name} has no rules, so every title would pass")
    return policy


def _read(name: str) -> dict[str, Any]:
    values = read_yaml(_BUILT_IN.get(name, Path(name)), as_text=True)
    # Every value is read as text, so that `no` stays a word in a list.
    values = {key: None if value == "null" else value for key, value in values.items()}
    base = values.pop("extends", None)
    if base is None:
        return values
    if str(base) not in _BUILT_IN:
        raise InputError(f"{name}: {unknown('policy to extend', str(base), _BUILT_IN)}")
    return merge(_read(base), values, extend_lists=True)
