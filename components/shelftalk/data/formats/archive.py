"""A zip archive that holds one table."""

import shutil
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from shelftalk.data.formats.limits import UnreadableError, check_unpacked
from shelftalk.storage.files import draft_in

_EXTRAS = ("__macosx", ".", "~$", "readme", "license", "licence")  # how their names start, files or folders
_ENCRYPTED = 0x1
_NAMES_SHOWN = 5


@contextmanager
def unzipped(path: Path, suffixes: Collection[str], most_unpacked: int) -> Iterator[Path]:
    """Unpacks the one file whose name ends in any of `suffixes`. The copy is deleted when the block ends."""
    with draft_in(Path(tempfile.gettempdir())) as folder:
        folder.mkdir(0o700)
        try:
            with zipfile.ZipFile(path) as archive:
                member = _only_table(archive, suffixes)
                check_unpacked(member.file_size, most_unpacked)  # zipfile reads no further than that size
                table = folder / f"table{_suffix(member)}"
                with archive.open(member) as packed, table.open("wb") as file:
                    shutil.copyfileobj(packed, file)
        except (zipfile.BadZipFile, NotImplementedError) as error:
            raise UnreadableError(f"it is no zip archive, or is damaged or cut off ({error})") from None
        yield table


def _only_table(archive: zipfile.ZipFile, suffixes: Collection[str]) -> zipfile.ZipInfo:
    tables = [member for member in archive.infolist() if _suffix(member) in suffixes and not _is_extra(member)]
    if not tables:
        raise UnreadableError(f"it holds no table: no file's name ends in {', '.join(suffixes)}")
    if len(tables) > 1:
        names = ", ".join(repr(member.filename) for member in tables[:_NAMES_SHOWN])
        raise UnreadableError(f"it holds {len(tables)} tables ({names}): unpack it, and name one")
    [table] = tables
    if table.flag_bits & _ENCRYPTED:
        raise UnreadableError("it has a password: unpack it first")
    # With other methods, zipfile unpacks a whole block in memory, however large it turns out.
    if table.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("it is packed by another method than deflate: unpack it first")
    return table


def _is_extra(member: zipfile.ZipInfo) -> bool:
    return member.is_dir() or any(part.lower().startswith(_EXTRAS) for part in PurePosixPath(member.filename).parts)


def _suffix(member: zipfile.ZipInfo) -> str:
    return PurePosixPath(member.filename).suffix.lower()
