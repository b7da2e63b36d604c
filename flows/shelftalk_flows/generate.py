"""A model's shards on the Dask cluster. Without one, `generate` starts no flow."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from prefect import flow

from shelftalk.crew import Crew, Served
from shelftalk.model import Model
from shelftalk.registry.references import load_reference
from shelftalk.system import Row
from shelftalk.tasks import TASKS
from shelftalk.text.lexicon import Lexicon
from shelftalk.workspace import Workspace
from shelftalk_flows.config import Setup
from shelftalk_flows.context import Context, flow_run
from shelftalk_flows.titles import Written

_SHARDS_FOR_EACH_WORKER = 2  # so that none idles while its last is fetched


def crew_for(context: Context, model: Model) -> Crew | None:
    if not context.cluster.address:
        return None
    # By its number, so that a promotion in the middle changes nothing.
    known_by = (model.task.name, str(model.version or model.system_name), model.run_id, model.lexicon.model_dump_json())

    def begin(rows: Sequence[Row]) -> Callable[[], Served]:
        return context.begin(f"{model.task.name} shard", partial(_serve, known_by, rows)) if rows else list

    return Crew(begin, lambda: _SHARDS_FOR_EACH_WORKER * context.cluster.size())


def _serve(known_by: tuple[str, str, str, str], rows: Sequence[Row], context: Context) -> Served:
    return _load(context.workspace, *known_by).serve(rows)


@lru_cache(maxsize=1)
def _load(workspace: Workspace, task: str, reference: str, run_id: str, words: str) -> Model:
    """`run_id` tells it from a version of that number in a registry that has since been emptied."""
    return load_reference(TASKS[task], reference, workspace, Lexicon.model_validate_json(words))


def on_the_cluster(model: Model, write: Callable[[Crew | None], Written], setup: Setup) -> Written:
    @flow(name="generate")
    def generate_flow() -> Written:
        with flow_run(f"generate {model.task.name}", setup, "generate") as context:
            context.parent.tag("model", model.name)
            return write(crew_for(context, model))

    return generate_flow()
