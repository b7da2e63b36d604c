"""What another machine installs to run a version: Shelftalk and any plug-in as wheels, and pinned dependencies.

Shelftalk is on no package index, and a company's plug-in is on no public one. A requirement that named either could
fetch a stranger's package.
"""

import base64
import hashlib
import io
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from shelftalk import __version__
from shelftalk.core.manifest import MANIFEST, WHEELS
from shelftalk.storage.distributions import (
    SHELFTALK,
    dependencies,
    files_of_packages,
    installed_files,
    is_installed,
    with_private_dependencies,
)
from shelftalk.storage.files import digest

_PACKAGES = ("shelftalk", "shelftalk_flows")
_ANY_PLATFORM = "py3-none-any"


@dataclass(frozen=True)
class Wheel:
    name: str  # of its file
    content: bytes

    @property
    def distribution(self) -> str:
        name, *_ = parse_wheel_filename(self.name)
        return name


@cache
def installed_wheel() -> Wheel:
    return _wheel(SHELFTALK, __version__, files_of_packages(_PACKAGES), as_wheels=())


def plugin_wheels(distribution: str) -> list[Wheel]:
    names = with_private_dependencies(distribution)
    return [_wheel(name, metadata.version(name), installed_files(name), [SHELFTALK, *names]) for name in names]


def write_wheels(wheels: Iterable[Wheel], folder: Path) -> None:
    (folder / WHEELS).mkdir()
    for wheel in wheels:
        (folder / WHEELS / wheel.name).write_bytes(wheel.content)


def stored_wheels(saved: Path) -> list[Wheel]:
    """Those of a saved model, and of any judge inside it."""
    files = [file for manifest in saved.rglob(MANIFEST) for file in (manifest.parent / WHEELS).glob("*.whl")]
    by_name = {file.name: file for file in files}
    return [Wheel(name, file.read_bytes()) for name, file in sorted(by_name.items())]


def installed_pins(*plugins: str) -> list[str]:
    """Of all that Shelftalk and these distributions need. Without a label such as "+cpu", which no index need have."""
    # A plug-in may be installed anew while a process runs, so only Shelftalk's own are remembered.
    pins = _pins_of_shelftalk() | _pins(*filter(is_installed, plugins))
    return [f"{name}=={version}" for name, version in sorted(pins.items()) if name not in {SHELFTALK, *plugins}]


@cache
def _pins_of_shelftalk() -> dict[str, str]:
    return _pins(SHELFTALK)


def _pins(*distributions: str) -> dict[str, str]:
    return {name: Version(metadata.version(name)).public for name in dependencies(*distributions)}


def _wheel(name: str, release: str, installed: Mapping[str, Path], as_wheels: Collection[str]) -> Wheel:
    """Zipped from the installed files, since a build would need the source tree and an index."""
    distribution = metadata.distribution(name)
    files = {place: file.read_bytes() for place, file in installed.items()}
    # MLflow reuses an environment whose requirements read the same, so other code must have another version.
    code = digest([_record_line(place, content) for place, content in files.items()])
    version = f"{Version(release).public}+code{code}"
    stem = f"{name.replace('-', '_')}-{version}"
    tag = _platform_tag(distribution)

    info = f"{stem}.dist-info"
    files[f"{info}/METADATA"] = _metadata(distribution, version, as_wheels).encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: shelftalk\nRoot-Is-Purelib: true\nTag: {tag}\n".encode()
    files[f"{info}/entry_points.txt"] = (distribution.read_text("entry_points.txt") or "").encode()
    record = [_record_line(place, content) for place, content in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()

    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as wheel:
        for place, content in files.items():
            wheel.writestr(place, content)
    return Wheel(f"{stem}-{tag}.whl", archive.getvalue())


def _platform_tag(distribution: metadata.Distribution) -> str:
    """A package with compiled code must be refused on another platform."""
    tags = re.findall(r"^Tag: (\S+)", distribution.read_text("WHEEL") or "", re.MULTILINE)
    return next((tag for tag in tags if not tag.endswith("-none-any")), _ANY_PLATFORM)


def _metadata(distribution: metadata.Distribution, version: str, as_wheels: Collection[str]) -> str:
    """`as_wheels` are the distributions that come with this one."""
    lines = ["Metadata-Version: 2.1", f"Name: {distribution.name}", f"Version: {version}"]
    lines += [f"Provides-Extra: {extra}" for extra in distribution.metadata.get_all("Provides-Extra", [])]
    for requirement in map(Requirement, distribution.requires or []):
        if canonicalize_name(requirement.name) in as_wheels:
            requirement.url = None  # or pip would go to the folder or repository that it came from
        lines.append(f"Requires-Dist: {requirement}")
    return "\n".join(lines) + "\n"


def _record_line(place: str, content: bytes) -> str:
    checksum = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    quoted = f'"{place}"' if "," in place else place
    return f"{quoted},sha256={checksum},{len(content)}"
