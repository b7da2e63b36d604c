"""report.txt, which tells people what the last refresh did."""

from datetime import UTC, datetime

from shelftalk.common.errors import InputError
from shelftalk.common.terminal import escape_codes
from shelftalk.storage.files import atomic_write, fetched
from shelftalk.storage.s3 import Place

REPORT = "report.txt"
_REFRESHED = "Refreshed at"


def report_heading() -> str:
    return f"{_REFRESHED} {_now()}"


def write_report(folder: Place, lines: list[str]) -> str:
    text = escape_codes("\n".join(lines) + "\n")
    with atomic_write(folder / REPORT) as draft:
        draft.write_text(text, encoding="utf-8")
    return text


def report_refusal(folder: Place, error: InputError) -> str:
    """Above the report of the last refresh that wrote titles."""
    lines = [f"NOT REFRESHED at {_now()}", str(error)]
    if (folder / REPORT).exists():
        with fetched(folder / REPORT) as file:
            _, heading, rest = file.read_text(encoding="utf-8", errors="replace").partition(_REFRESHED)
        if heading:
            lines += ["", heading + rest.rstrip()]
    return write_report(folder, lines)


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
