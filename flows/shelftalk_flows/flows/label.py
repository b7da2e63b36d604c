"""A file with few labels or none to one that can be trained on."""

from prefect import flow, get_run_logger

from shelftalk.lifecycle.teaching.pipeline import Labelled, label
from shelftalk.tasks.table import TaskName, get_task
from shelftalk_flows.config import DEFAULT, PathText, Setup
from shelftalk_flows.runtime.flow_run import flow_run


@flow(name="label")
def label_flow(task: TaskName, input: PathText, output: PathText, count: int = 300, setup: Setup = DEFAULT) -> Labelled:
    """Has a language model draft labels. The products' titles are sent to the setting teacher.url.

    Args:
        task: Spoken titles, product titles or title quality.
        input: A catalog, or sellers' listings.
        output: The file for the labels. The drafts that fail the check go into one beside it.
        count: How many products to ask about. Those that earlier runs asked about count too.
        setup: The settings and the workspace.
    """
    with flow_run(f"label {task}", setup) as runner:
        labelled = label(runner, runner.config, get_task(task), input, output, count)
        get_run_logger().info("%s", labelled.report)
        return labelled
