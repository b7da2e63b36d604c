"""The zip archive of a backup. Files stream through it, so memory does not grow with their size."""

import hashlib
import json
import shutil
import uuid
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import ValidationError

from shelftalk import __version__
from shelftalk.common.errors import InputError
from shelftalk.lifecycle.backup.layout import FORMAT, KIND, MANIFEST, Manifest
from shelftalk.registry.transfer.portable import Portable
from shelftalk.storage.files import check_format

_WORTH_PACKING = (".json", ".jsonl", ".txt", ".md")  # weights shrink little, and slowly
_OWNER_ONLY = 0o600
_BYTES_AT_ONCE = 2**20
_LARGEST_RECORD = 2**29  # bytes, as it is read whole
_LONGEST_FILE_NAME = 255  # bytes
# zipfile has no error of its own for every kind of damage. RuntimeError is for a password.
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)

AnyPortable = TypeVar("AnyPortable", bound=Portable)


class DamagedError(Exception):
    """Its message follows the file's name."""


class ArchiveWriter:
    def __init__(self, packed: ZipFile) -> None:
        self._zip = packed
        self._hashes: dict[str, str] = {}
        self._created = datetime.now(UTC)

    def add_record(self, name: str, record: Portable) -> None:
        self.add_bytes(name, record.model_dump_json().encode())

    def add_bytes(self, name: str, content: bytes) -> None:
        with self._new_file(name) as packed:
            packed.write(content)
        self._hashes[name] = hashlib.sha256(content).hexdigest()

    def add_file(self, name: str, file: Path) -> None:
        if not _is_plain_name(name):
            raise InputError(f"a backup cannot hold a file with the name {name}: rename or delete it")
        sha256 = hashlib.sha256()
        with file.open("rb") as source, self._new_file(name) as packed:
            while block := source.read(_BYTES_AT_ONCE):
                sha256.update(block)
                packed.write(block)
        self._hashes[name] = sha256.hexdigest()

    def add_folder(self, name: str, folder: Path) -> None:
        for file in filter(Path.is_file, sorted(folder.rglob("*"))):
            self.add_file(f"{name}/{file.relative_to(folder).as_posix()}", file)

    def has(self, name: str) -> bool:
        return name in self._hashes

    def add_manifest(self) -> None:
        manifest = Manifest(
            kind=KIND,
            format=FORMAT,
            id=uuid.uuid4().hex,
            shelftalk=__version__,
            created=self._created,
            files=self._hashes,
        )
        self.add_record(MANIFEST, manifest)

    def _new_file(self, name: str) -> IO[bytes]:
        info = ZipInfo(name, self._created.timetuple()[:6])
        info.compress_type = ZIP_DEFLATED if name.endswith(_WORTH_PACKING) else ZIP_STORED
        info.external_attr = _OWNER_ONLY << 16  # where zip keeps a mode
        return self._zip.open(info, "w", force_zip64=True)


@contextmanager
def new_archive(file: Path) -> Iterator[ArchiveWriter]:
    file.touch(_OWNER_ONLY)  # it holds the catalog and people's ratings
    with ZipFile(file, "w") as packed:
        archive = ArchiveWriter(packed)
        yield archive
        archive.add_manifest()


class ArchiveReader:
    """Of an archive that is whole: it reads and checks every file first."""

    def __init__(self, packed: ZipFile, shown_name: str) -> None:
        self._zip = packed
        self._check_names()
        self.manifest = self._read_manifest(shown_name)
        self._names = sorted(self.manifest.files)
        self._check_files()

    def record(self, name: str, kind: type[AnyPortable]) -> AnyPortable:
        try:
            return kind.model_validate_json(self.read(name))
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise DamagedError(f"{name} cannot be read ({place}: {first['msg']})") from None

    def has(self, name: str) -> bool:
        return name in self.manifest.files

    def names_in(self, folder: str) -> list[str]:
        """Of the files at any depth, without the folder's own name."""
        # Sorted names that start alike lie together, and "0" is the character after "/".
        inside = self._names[bisect_left(self._names, f"{folder}/") : bisect_left(self._names, f"{folder}0")]
        return [name.removeprefix(f"{folder}/") for name in inside]

    def open(self, name: str) -> IO[bytes]:
        return self._zip.open(name)

    def extract(self, name: str, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        with self.open(name) as packed, file.open("wb") as copy:
            shutil.copyfileobj(packed, copy, _BYTES_AT_ONCE)

    def extract_folder(self, name: str, folder: Path) -> None:
        for inside in self.names_in(name):
            self.extract(f"{name}/{inside}", folder / inside)

    def read(self, name: str) -> bytes:
        if name not in self._zip.NameToInfo:
            raise DamagedError(f"it has no {name}")
        if self._zip.getinfo(name).file_size > _LARGEST_RECORD:
            raise DamagedError(f"{name} is too large")
        return self._zip.read(name)

    def _check_names(self) -> None:
        files = [info for info in self._zip.infolist() if not info.filename.endswith("/")]
        folders = {str(folder) for info in files for folder in PurePosixPath(info.filename).parents}
        seen = set()
        for info in files:
            if not _is_plain_name(info.filename):
                raise DamagedError(f"the name {info.filename} points out of its folder, or is no file's name")
            if info.filename in seen or info.filename in folders:
                raise DamagedError(f"it has the name {info.filename} twice")
            # With other methods, zipfile unpacks a whole block in memory, however large it turns out.
            if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise DamagedError(f"{info.filename} is packed by another method than deflate")
            seen.add(info.filename)

    def _read_manifest(self, shown_name: str) -> Manifest:
        found = json.loads(self.read(MANIFEST))
        if not isinstance(found, dict) or found.get("kind") != KIND:
            raise DamagedError(f"its {MANIFEST} is another program's")
        check_format(found.get("format"), FORMAT, shown_name)  # first, as a newer format may have other fields
        return self.record(MANIFEST, Manifest)

    def _check_files(self) -> None:
        for name, expected in self.manifest.files.items():
            if name not in self._zip.NameToInfo or not _is_plain_name(name):
                raise DamagedError(f"it has no {name}")
            sha256 = hashlib.sha256()
            size = 0
            with self.open(name) as packed:
                while block := packed.read(_BYTES_AT_ONCE):
                    sha256.update(block)
                    size += len(block)
            # zipfile does not notice when its list of files states too large a size.
            if sha256.hexdigest() != expected or size != self._zip.getinfo(name).file_size:
                raise DamagedError(f"{name} has been changed")


@contextmanager
def open_archive(file: Path, shown_name: str) -> Iterator[ArchiveReader]:
    with file.open("rb") as stream:
        try:
            archive = ArchiveReader(ZipFile(stream), shown_name)
        except InputError:
            raise
        except _ZIP_ERRORS as error:
            raise DamagedError(str(error) or "it ends too soon") from None
        yield archive


def _is_plain_name(name: str) -> bool:
    """Whether it stays inside the folder into which it is unpacked."""
    for part in name.split("/"):
        if part in ("", ".", "..") or "\\" in part or len(part.encode()) > _LONGEST_FILE_NAME:
            return False
    return True
