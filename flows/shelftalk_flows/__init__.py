"""Shelftalk's Prefect flows and its command line. Wiring only: the work is in `shelftalk`.

The names in `__all__` are public: the flows, their `Setup`, and their results.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

import shelftalk  # noqa: F401  (it turns telemetry off, which must happen before Prefect is imported)
from shelftalk_flows.runtime.proxy import bypass_proxy

# On import, so that it holds in a Dask worker too.
bypass_proxy("127.0.0.1", "localhost")

# Each is imported when it is first used, since `--help` and `say` run this file and must not wait for Prefect.
_PUBLIC = {
    "ingest": "shelftalk_flows.flows.ingest:ingest_flow",
    "label": "shelftalk_flows.flows.label:label_flow",
    "pretrain": "shelftalk_flows.flows.pretrain:pretrain_flow",
    "promote": "shelftalk_flows.flows.promote:promote_flow",
    "refresh": "shelftalk_flows.flows.refresh:refresh_flow",
    "run": "shelftalk_flows.flows.run:run_flow",
    "search": "shelftalk_flows.flows.search:search_flow",
    "train": "shelftalk_flows.flows.train:train_flow",
    "Decision": "shelftalk.lifecycle.gate.stages:Decision",
    "Labelled": "shelftalk.lifecycle.teaching.pipeline:Labelled",
    "Outcome": "shelftalk.training.outcome:Outcome",
    "PartlyFailedError": "shelftalk.training.outcome:PartlyFailedError",
    "Refreshed": "shelftalk_flows.flows.refresh:Refreshed",
    "SearchResult": "shelftalk.training.search.stage:SearchResult",
    "Setup": "shelftalk_flows.config:Setup",
    "Snapshot": "shelftalk.data.snapshot:Snapshot",
    "Trained": "shelftalk.training.outcome:Trained",
}
__all__ = [
    "Decision",
    "Labelled",
    "Outcome",
    "PartlyFailedError",
    "Refreshed",
    "SearchResult",
    "Setup",
    "Snapshot",
    "Trained",
    "ingest",
    "label",
    "pretrain",
    "promote",
    "refresh",
    "run",
    "search",
    "train",
]

if TYPE_CHECKING:
    from shelftalk.data.snapshot import Snapshot
    from shelftalk.lifecycle.gate.stages import Decision
    from shelftalk.lifecycle.teaching.pipeline import Labelled
    from shelftalk.training.outcome import Outcome, PartlyFailedError, Trained
    from shelftalk.training.search.stage import SearchResult
    from shelftalk_flows.config import Setup
    from shelftalk_flows.flows.ingest import ingest_flow as ingest
    from shelftalk_flows.flows.label import label_flow as label
    from shelftalk_flows.flows.pretrain import pretrain_flow as pretrain
    from shelftalk_flows.flows.promote import promote_flow as promote
    from shelftalk_flows.flows.refresh import Refreshed
    from shelftalk_flows.flows.refresh import refresh_flow as refresh
    from shelftalk_flows.flows.run import run_flow as run
    from shelftalk_flows.flows.search import search_flow as search
    from shelftalk_flows.flows.train import train_flow as train
else:

    def __getattr__(name: str) -> object:
        if name not in _PUBLIC:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return resolve_name(_PUBLIC[name])
