"""Shelftalk's Prefect flows and its command line. Wiring only: the work is in `shelftalk`."""

import shelftalk  # noqa: F401  (it turns telemetry off, which must happen before Prefect is imported)
