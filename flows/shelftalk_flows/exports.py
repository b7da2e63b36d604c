"""The files that a refresh reads and writes. They can be checked before Prefect starts."""

from datetime import UTC, datetime

from shelftalk.catalog.write import check_output
from shelftalk.errors import InputError
from shelftalk.files import fetched, whole
from shelftalk.refresh.export import Export
from shelftalk.storage.s3 import Place, locate
from shelftalk.tasks import TASKS
from shelftalk.terminal import escape_codes
from shelftalk_flows.config import Config

REPORT = "report.txt"
_REFRESHED = "Refreshed at"


def open_exports(
    config: Config, catalog: str | None = None, listings: str | None = None, output: str | None = None
) -> tuple[dict[str, Export], Place]:
    """The export for each task that writes titles, and the folder that they go to. The settings fill in the rest."""
    settings = config.refresh
    files = {"voice": catalog or settings.catalog, "product": listings or settings.listings}
    if not any(files.values()):
        raise InputError("nothing to refresh: pass --catalog or --listings, or set refresh.catalog or refresh.listings")
    if not (output := output or settings.output):
        raise InputError("the titles need a folder: pass -o DIR, or set refresh.output")
    folder = locate(output)
    try:
        exports = {
            name: Export(file, config, TASKS[name].required, table=TASKS[name].table)
            for name, file in files.items()
            if file
        }
    except InputError as error:
        # A mistyped command makes no folder, but a report that people follow must not go stale.
        if (folder / REPORT).exists():
            report_refusal(folder, error)
        raise
    for name in exports:
        check_output(folder / f"{name}.csv", [export.path for export in exports.values()])
    return exports, folder


def report_heading() -> str:
    return f"{_REFRESHED} {_now()}"


def write_report(folder: Place, lines: list[str]) -> str:
    text = escape_codes("\n".join(lines) + "\n")
    with whole(folder / REPORT) as draft:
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
