"""The files that a refresh reads and writes. They can be checked before Prefect starts."""

from shelftalk.catalog.read import Source
from shelftalk.catalog.write import check_output
from shelftalk.errors import InputError
from shelftalk.storage.s3 import Place, locate
from shelftalk.tasks import TASKS
from shelftalk_flows.config import Config

REPORT = "report.txt"


def open_exports(
    config: Config, catalog: str | None = None, listings: str | None = None, output: str | None = None
) -> tuple[dict[str, Source], Place]:
    """The source for each task that writes titles, and the folder that they go to. The settings fill in the rest."""
    settings = config.refresh
    files = {"voice": catalog or settings.catalog, "product": listings or settings.listings}
    if not any(files.values()):
        raise InputError("nothing to refresh: pass --catalog or --listings, or set refresh.catalog or refresh.listings")
    if not (output := output or settings.output):
        raise InputError("the titles need a folder: pass -o DIR, or set refresh.output")
    sources = {
        name: Source(file, config, TASKS[name].required, table=TASKS[name].table)
        for name, file in files.items()
        if file
    }
    folder = locate(output)
    for name in sources:
        check_output(folder / f"{name}.csv", [source.path for source in sources.values()])
    return sources, folder
