"""What another machine installs to run a version: this Shelftalk as a wheel, and the versions of its dependencies.

Shelftalk is on no package index, so a requirement that named it could fetch a stranger's package.
"""

import base64
import hashlib
import io
import os
from dataclasses import dataclass
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from shelftalk import __version__
from shelftalk.storage.files import digest

_NAME = "shelftalk"
_PACKAGES = ("shelftalk", "shelftalk_flows")
_WHEEL_FILE = b"Wheel-Version: 1.0\nGenerator: shelftalk\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@dataclass(frozen=True)
class Wheel:
    name: str
    content: bytes


@cache
def installed_wheel() -> Wheel:
    """Zipped from the installed files, since a build would need the source tree and an index."""
    files = _installed_files()
    # MLflow reuses an environment whose requirements read the same, so other code must have another version.
    version = f"{__version__}+code{digest([_record_line(name, content) for name, content in files.items()])}"
    info = f"{_NAME}-{version}.dist-info"
    files[f"{info}/METADATA"] = _metadata(version).encode()
    files[f"{info}/WHEEL"] = _WHEEL_FILE
    files[f"{info}/entry_points.txt"] = (metadata.distribution(_NAME).read_text("entry_points.txt") or "").encode()
    record = [_record_line(name, content) for name, content in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()

    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
    return Wheel(f"{_NAME}-{version}-py3-none-any.whl", archive.getvalue())


@cache
def installed_pins() -> list[str]:
    """Of all that Shelftalk needs, directly or not. Without a label such as "+cpu", which no index need have."""
    versions = {}
    seen = set()
    waiting = _requirements(_NAME)
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras}:
            if (name, extra) in seen:
                continue
            seen.add((name, extra))
            try:
                versions[name] = Version(metadata.version(name)).public
            except metadata.PackageNotFoundError:  # left out with pip's --no-deps, or under conda's name for it
                continue
            waiting += _requirements(name, extra)
    return [f"{name}=={version}" for name, version in sorted(versions.items())]


def _requirements(distribution: str, extra: str = "") -> list[Requirement]:
    """Those that hold on this machine."""
    listed = map(Requirement, metadata.requires(distribution) or [])
    return [each for each in listed if not each.marker or each.marker.evaluate({"extra": extra})]


def _installed_files() -> dict[str, bytes]:
    files = {}
    for package in _PACKAGES:
        root = Path(str(resources.files(package)))
        for folder, _, names in os.walk(root, followlinks=True):  # in a checkout, the profiles are behind a link
            for name in names:
                file = Path(folder, name)
                inside = file.relative_to(root.parent)
                if not any(part == "__pycache__" or part.startswith(".") for part in inside.parts):
                    files[inside.as_posix()] = file.read_bytes()
    return dict(sorted(files.items()))


def _metadata(version: str) -> str:
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {_NAME}",
        f"Version: {version}",
        *(f"Requires-Dist: {requirement}" for requirement in _requirements(_NAME)),
    ]
    return "\n".join(lines) + "\n"


def _record_line(name: str, content: bytes) -> str:
    checksum = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={checksum},{len(content)}"
