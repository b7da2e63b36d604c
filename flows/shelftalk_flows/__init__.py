"""Shelftalk's Prefect flows and its command line. Wiring only: the work is in `shelftalk`."""

import shelftalk  # noqa: F401  (it turns telemetry off, which must happen before Prefect is imported)
from shelftalk_flows.runtime.proxy import bypass_proxy

# On import, so that it holds in a Dask worker too.
bypass_proxy("127.0.0.1", "localhost")
