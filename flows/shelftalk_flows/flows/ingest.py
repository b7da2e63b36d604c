"""A file to a snapshot."""

from prefect import flow

from shelftalk.data.read import Source
from shelftalk.data.rows import CATALOG, LISTINGS
from shelftalk.data.snapshot import Snapshot
from shelftalk.lifecycle.ingestion import ingest
from shelftalk_flows.config import DEFAULT, PathText, Setup
from shelftalk_flows.runtime.flow_run import flow_run


@flow(name="ingest")
def ingest_flow(file: PathText, listings: bool = False, setup: Setup = DEFAULT) -> Snapshot:
    """Stores a catalog, or a file of listings, as a snapshot.

    Args:
        file: The file's path, or its s3:// address.
        listings: It holds sellers' listings, and is not a catalog.
        setup: The settings and the workspace.
    """
    with flow_run("ingest", setup) as runner:
        source = Source(file, runner.config, table=LISTINGS if listings else CATALOG)
        return runner.run("ingest", ingest, source)
