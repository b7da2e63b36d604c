"""A model's shards on the Dask cluster. Without one, `generate` starts no flow."""

from collections.abc import Callable

from prefect import flow

from shelftalk.core.model import Model
from shelftalk.inference.cluster import ClusterExecutor
from shelftalk.inference.executors import Executor
from shelftalk.inference.output_file import Written
from shelftalk_flows.config import Setup
from shelftalk_flows.runtime.flow_run import flow_run
from shelftalk_flows.runtime.local_call import LocalCall


def on_the_cluster(model: Model, write: Callable[[Executor], Written], setup: Setup) -> Written:
    @LocalCall
    def write_titles() -> Written:
        with flow_run(f"generate {model.task.name}", setup, "generate") as runner:
            runner.context.run.tag("model", model.name)
            return write(ClusterExecutor(runner, model))

    # Inside, since Prefect would try to store a model that was a parameter.
    @flow(name="generate")
    def generate_flow() -> Written:
        return write_titles()

    return generate_flow()
