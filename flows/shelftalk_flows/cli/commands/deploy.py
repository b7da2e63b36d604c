"""The command that puts the flows and the schedule on the user's own Prefect server."""

import re
import shlex
from argparse import Namespace
from typing import TYPE_CHECKING

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.lifecycle.refresh.files import open_files
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk_flows.cli.prefect_setup import silence_prefect
from shelftalk_flows.config import Config, Setup
from shelftalk_flows.runtime.pool.placement import Placement, place
from shelftalk_flows.runtime.schedules import (
    check_cron,
    check_refresh_schedule,
    describe_refresh_schedule,
    is_scheduled,
)

if TYPE_CHECKING:
    from prefect.client.schemas.objects import WorkPool

_NAME = re.compile(r"[^\W_][\w.-]{0,99}")


def deploy(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    if arguments.name is not None and not _NAME.fullmatch(arguments.name):
        raise InputError("--name takes up to 100 letters, digits, '.', '_' and '-', and begins with a letter or digit")
    given = Setup(config=arguments.config, settings=arguments.set, workspace=arguments.workspace)
    placement = place(given, config, workspace)
    _check_files(config, placement)
    if not workspace.team.database:  # which may be within the workers' reach alone
        _check_up_is_stopped(workspace)
        _check_registry(workspace)

    silence_prefect()  # it reads its variables when it is imported
    from prefect import get_client

    from shelftalk_flows.runtime.users_server import check_server, explaining_errors, server_address

    check_refresh_schedule(config)
    if config.deploy.gate_cron:
        check_cron("deploy.gate_cron", config.deploy.gate_cron)
    check_server()
    from shelftalk_flows.runtime.deployments import DEFAULT_NAME, flow_deployments, gate_deployment
    from shelftalk_flows.runtime.pool.apply import PoolDeployer, find_pool

    shop = arguments.name or (config.team.prefix or "").strip("._-") or DEFAULT_NAME
    deployments = [*flow_deployments(shop, config, placement.setup), gate_deployment(shop, config)]
    with explaining_errors(), get_client(sync_client=True) as client:
        pool = find_pool(client, arguments.pool)
        if pool.type != "process":
            placement.check_containers(pool.name, pool.type)
        PoolDeployer(client, pool, placement).deploy(deployments, replace=arguments.replace)

    print(f"Deployed to the pool {pool.name} of {server_address()}:")
    for each in deployments:
        print(f"  {each.full_name}")
    print(f"Schedule:  {describe_refresh_schedule(config)}")
    print(f"Gate:      {_describe_gate(config)}")
    print(f"Workers:   {_describe_needs(pool, placement)}")
    _print_state(pool)


def _check_files(config: Config, placement: Placement) -> None:
    """Only those of this machine. Others may be within the workers' reach alone."""
    if is_scheduled(config) and not config.refresh.output:
        raise InputError("the titles need a folder: set refresh.output")
    if placement.folder is None:
        return
    if is_scheduled(config):
        open_files(config)
    for task in TASKS.values():
        config.own_lexicon(task)
    encoder = placement.paths.get("encoder")
    if encoder and not encoder.expanduser().is_dir():
        raise InputError(f"setting encoder: there is no folder {encoder}")


def _check_up_is_stopped(workspace: Workspace) -> None:
    if not workspace.root.exists():
        return
    try:
        with workspace.lock("up", wait=False):
            pass
    except InputError as error:
        raise InputError(f"{error}: stop it first, or its schedule would run beside this one") from None


def _check_registry(workspace: Workspace) -> None:
    """A wrong team.mlflow is better found now than by the first run at night."""
    for task in TASKS.values():
        TaskIndex(task, workspace).registered()


def _describe_gate(config: Config) -> str:
    if not config.deploy.gate_cron:
        return "none: run promote when a round is complete"
    return f"{config.deploy.gate_cron}, for each round that is complete"


def _describe_needs(pool: "WorkPool", placement: Placement) -> str:
    needs = ["Shelftalk installed" if pool.type == "process" else "an image with Shelftalk installed"]
    if placement.folder:
        needs.append(f"the folder {placement.folder}")
    else:
        needs += map(str, placement.paths.values())
    if placement.mark:
        needs.append(f"the workspace {placement.workspace.root}")
    team = placement.workspace.team
    if team.database or team.mlflow:
        needs.append("the passwords and keys of your servers, which are not deployed")
    return f"need {'; '.join(needs)}"


def _print_state(pool: "WorkPool") -> None:
    name = shlex.quote(pool.name)
    if pool.is_paused:
        print(f"The pool is paused, so nothing runs until: prefect work-pool resume {name}")
    elif pool.status != "READY" and not (pool.is_push_pool or pool.is_managed_pool):
        print(f"The pool has no worker, so nothing runs until: prefect worker start --pool {name}")
