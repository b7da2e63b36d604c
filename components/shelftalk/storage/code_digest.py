"""Digests of code, for the keys of cached results. An edit that cannot change a result changes no digest."""

import ast
import re
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from shelftalk.storage.distributions import installed_files
from shelftalk.storage.files import digest, digest_files

# They store, report or describe a result, and take no part in making it.
_NO_EFFECT = (
    "shelftalk.common.errors",
    "shelftalk.common.progress",
    "shelftalk.common.terminal",
    "shelftalk.core.api",
    "shelftalk.core.limits",
    "shelftalk.core.question",
    "shelftalk.registry",
    "shelftalk.storage",
)
_CLASS_PATH = re.compile(r"(\w+(?:\.\w+)+):\w+")  # as in a task's table of systems
_YAML_NAME = re.compile(r"[\w*-]+\.yaml")
_YAML_COMMENT = re.compile(r"^ *#.*\n", re.MULTILINE)


class _Module(NamedTuple):
    digest: str
    imports: set[str]  # names that may be modules
    yaml_names: set[str]


def code_digest(*modules: str) -> str:
    """Of these modules and all that they import from their packages, without comments, docstrings or layout."""
    return digest({name: _read(path).digest for name, path in modules_run_by(*modules).items()})


def modules_run_by(*modules: str) -> dict[str, Path]:
    """Their files, found without importing them. Imports inside functions count too."""
    packages = {name.partition(".")[0] for name in modules}
    found: dict[str, Path] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        # The top of a package is left out: it has the version number, and imports all the rest.
        package, _, inside = name.partition(".")
        if name in found or package not in packages or not inside or _has_no_effect(name):
            continue
        if path := _file_of(package, inside):
            found[name] = path
            waiting += _read(path).imports
    return found


def package_digest(package: str) -> str:
    """Of every byte of its files."""
    return digest_files(_folder_of(package))


@cache  # a process goes on running the code that it has imported, whatever is installed later
def distribution_digest(name: str) -> str:
    """Of a plug-in's version and all its files: nothing says how it finds its modules and its data."""
    modules = _modules_of(name)
    files = installed_files(name)
    contents = {place: modules[place].digest if place in modules else digest_files(files[place]) for place in files}
    release = metadata.version(name).partition("+")[0]  # a model's own copy has a label after its version
    return digest(release, contents)


def our_modules_imported_by(distribution: str) -> set[str]:
    imported = {name for module in _modules_of(distribution).values() for name in module.imports}
    return {name for name in imported if name.startswith("shelftalk.")}


@cache
def _modules_of(distribution: str) -> dict[str, _Module]:
    modules = {}
    for place, file in installed_files(distribution).items():
        if file.suffix == ".py":
            with suppress(SyntaxError, ValueError):  # such as a template, which then counts as data
                modules[place] = _parse(file)
    return modules


def _has_no_effect(name: str) -> bool:
    return any(f"{name}.".startswith(f"{ignored}.") for ignored in _NO_EFFECT)


@cache
def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))


def _file_of(package: str, inside: str) -> Path | None:
    """None for a name that is no module, such as a class."""
    place = _folder_of(package).joinpath(*inside.split("."))
    # Not `is_file`: where the disk ignores case, the class `Reader` would pass for reader.py.
    if place.name in _names_in(place.parent):
        return place / "__init__.py" if "__init__.py" in _names_in(place) else None
    return place.with_suffix(".py") if f"{place.name}.py" in _names_in(place.parent) else None


@cache
def _names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.glob("*")}


@cache
def _read(path: Path) -> _Module:
    """With the YAML files that it names."""
    module = _parse(path)
    files = {file for name in module.yaml_names for file in path.parent.rglob(name)}
    data = [_YAML_COMMENT.sub("", file.read_text(encoding="utf-8")) for file in sorted(files)]
    return module._replace(digest=digest(module.digest, data))


def _parse(path: Path) -> _Module:
    tree = ast.parse(path.read_bytes())
    imports: set[str] = set()
    yaml_names: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() if ast.get_docstring(node, clean=False) is not None:
                del node.body[0]
            case ast.Import(names):
                imports.update(alias.name for alias in names)
            case ast.ImportFrom(str(module), names):
                imports.update([module, *(f"{module}.{alias.name}" for alias in names)])
            case ast.Constant(str(text)) if named := _CLASS_PATH.fullmatch(text):
                imports.add(named[1])
            case ast.Constant(str(text)) if _YAML_NAME.fullmatch(text):
                yaml_names.add(text)
    return _Module(digest(ast.dump(tree)), imports, yaml_names)
