"""Everything, from a catalog, from listings, or from both."""

from prefect import flow

from shelftalk.catalog.rows import CATALOG, LISTINGS
from shelftalk.errors import InputError
from shelftalk.progress import tell
from shelftalk.tasks import TASKS
from shelftalk.trainable import baseline_of
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.context import flow_run
from shelftalk_flows.ingest import ingest_all
from shelftalk_flows.train import Outcome, finish, train_task


@flow(name="run")
def run_flow(catalog: str | None = None, listings: str | None = None, setup: Setup = DEFAULT) -> list[Outcome]:
    """Ingests, pretrains, trains and registers, for every task that these files allow."""
    if not catalog and not listings:
        raise InputError("give a catalog, listings or both")
    outcomes = []
    with flow_run("run", setup) as context:
        products = ingest_all(context, CATALOG, catalog) if catalog else None
        if products:
            outcomes.append(train_task(context, TASKS["voice"], products))
        if listings:
            offers = ingest_all(context, LISTINGS, listings)
            # Quality first, as two product systems use its model. Both start from the catalog's eBERT.
            for task in (TASKS["quality"], TASKS["product"]):
                if baseline_of(task) or any(offers.labelled(task.label).values()):
                    outcomes.append(train_task(context, task, offers, catalog=products))
                else:
                    tell(f"Skipping {task.name}: no listing has a '{task.label}' label")
        return finish(context, outcomes)
