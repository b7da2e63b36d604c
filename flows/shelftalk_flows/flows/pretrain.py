"""Descriptions to an eBERT encoder."""

from pathlib import Path

from prefect import flow, get_run_logger

from shelftalk.training.encoders import base_encoder
from shelftalk.training.pretraining.stage import pretrain
from shelftalk_flows.config import DEFAULT, PathText, Setup
from shelftalk_flows.runtime.flow_run import flow_run


@flow(name="pretrain")
def pretrain_flow(data: PathText, setup: Setup = DEFAULT) -> str:
    """Trains the encoder further on the descriptions in a file, and returns its folder.

    Args:
        data: A file with a description column.
        setup: The settings and the workspace.
    """
    with flow_run("pretrain", setup) as runner:
        workspace = runner.context.workspace
        base = runner.run("find the encoder", base_encoder)
        folder = pretrain(runner, base, data, None).location(workspace)
        workspace.stages.keep(Path(folder))
        get_run_logger().info("The encoder is in %s", folder)
        return folder
