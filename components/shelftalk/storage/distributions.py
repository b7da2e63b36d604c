"""The files and dependencies of installed distributions, which is what pip calls packages. None is imported."""

import json
import os
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

SHELFTALK = "shelftalk"


def installed_files(name: str) -> dict[str, Path]:
    """Its code and data, by their places in a wheel."""
    distribution = metadata.distribution(name)
    is_editable = _origin(distribution).get("dir_info", {}).get("editable")
    if is_editable or not distribution.read_text("RECORD"):  # its list of files only points to a checkout
        return files_of_packages(_top_level_names(distribution))
    listed = {file.as_posix(): Path(str(file.locate())) for file in distribution.files or [] if _is_content(file)}
    return {place: file for place, file in sorted(listed.items()) if file.is_file()}


def files_of_packages(names: Iterable[str]) -> dict[str, Path]:
    """Of these top-level packages and modules, as Python would import them."""
    files = {}
    for spec in filter(None, map(find_spec, names)):
        if spec.origin and not spec.submodule_search_locations:
            files[Path(spec.origin).name] = Path(spec.origin)
        for root in spec.submodule_search_locations or []:
            for folder, _, file_names in os.walk(root, followlinks=True):  # a checkout has the profiles behind a link
                for file_name in file_names:
                    file = Path(folder, file_name)
                    place = PurePath(spec.name, file.relative_to(root))
                    is_hidden = any(part.startswith(".") for part in place.parts)
                    if _is_content(place) and file.is_file() and not is_hidden:
                        files[place.as_posix()] = file
    return dict(sorted(files.items()))


def dependencies(*names: str) -> set[str]:
    """The installed distributions that these need on this machine, directly or not."""
    found: set[str] = set()
    seen = set()
    waiting = [requirement for name in names for requirement in _requirements(name)]
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras}:
            # One may be left out with pip's --no-deps, or be there under conda's name for it.
            if (name, extra) not in seen and is_installed(name):
                seen.add((name, extra))
                found.add(name)
                waiting += _requirements(name, extra)
    return found


@cache
def with_private_dependencies(name: str) -> list[str]:
    """A plug-in's distribution, and those that it needs and that came from a folder, a file or a repository."""
    private = {other for other in dependencies(name) if _is_private(metadata.distribution(other))}
    if private:
        private -= {SHELFTALK, *dependencies(SHELFTALK)}
    return sorted({canonicalize_name(name), *private})


def is_installed(name: str) -> bool:
    return any(True for _ in metadata.distributions(name=name))


def _requirements(name: str, extra: str = "") -> list[Requirement]:
    listed = map(Requirement, metadata.requires(name) or [])
    return [each for each in listed if not each.marker or each.marker.evaluate({"extra": extra})]


def _is_private(distribution: metadata.Distribution) -> bool:
    # conda's packages name the folder in which they were built.
    is_from_conda = (distribution.read_text("INSTALLER") or "").strip() == "conda"
    return bool(_origin(distribution)) and not is_from_conda


def _origin(distribution: metadata.Distribution) -> dict[str, Any]:
    """What pip notes of a distribution that it did not get from an index."""
    origin: dict[str, Any] = json.loads(distribution.read_text("direct_url.json") or "{}")
    return origin


def _top_level_names(distribution: metadata.Distribution) -> set[str]:
    """Only setuptools lists them. Other build tools name the package after the project, as a rule."""
    listed = (distribution.read_text("top_level.txt") or "").split()
    usual = canonicalize_name(distribution.name).replace("-", "_")
    of_entry_points = {each.module.partition(".")[0] for each in distribution.entry_points}
    return {*(listed or [usual]), *of_entry_points} - {SHELFTALK}


def _is_content(place: PurePath) -> bool:
    """Not what installing or running has added. A script's place begins with "..", as it lies outside."""
    return not {"__pycache__", ".."}.intersection(place.parts) and not place.parts[0].endswith(".dist-info")
