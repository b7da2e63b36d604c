"""Puts deployments on a work pool. All that can be checked is checked before the first one is sent."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from uuid import UUID

import httpx
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter, WorkPoolFilter
from prefect.client.schemas.objects import ConcurrencyLimitStrategy, ConcurrencyOptions, WorkPool
from prefect.client.schemas.responses import DeploymentResponse
from prefect.exceptions import ObjectNotFound

import shelftalk
from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.common.settings import unknown
from shelftalk_flows.runtime.deployments import Deployment
from shelftalk_flows.runtime.pool.placement import STORE_TAG, Placement
from shelftalk_flows.runtime.users_server import TAG

_OUR_SCHEDULE = "shelftalk"  # its slug, which tells it from a schedule that the user has added


def find_pool(client: SyncPrefectClient, name: str) -> WorkPool:
    if found := client.read_work_pools(work_pool_filter=WorkPoolFilter.model_validate({"name": {"any_": [name]}})):
        return found[0]
    names = [pool.name for pool in client.read_work_pools()]
    raise InputError(f"{unknown('work pool', name, names)}. To make one: prefect work-pool create NAME --type process")


class PoolDeployer:
    def __init__(self, client: SyncPrefectClient, pool: WorkPool, placement: Placement) -> None:
        self._client = client
        self._pool = pool
        self._placement = placement

    def deploy(self, deployments: Sequence[Deployment], *, replace: bool) -> None:
        earlier = {each.name: found for each in deployments if (found := self._read(each))}
        if not replace:
            for each in deployments:
                self._check_is_ours(each, earlier.get(each.name))
        self._placement.write_mark()
        # The new ones first: a server that refuses one, as over a quota, then leaves the earlier ones as they were.
        self._create([each for each in deployments if each.name not in earlier])
        for each in deployments:
            if each.name in earlier:
                self._send(each, earlier[each.name])
                self._skip_late_runs(earlier[each.name].id)
        self._unschedule_other_names(deployments)

    def _read(self, deployment: Deployment) -> DeploymentResponse | None:
        try:
            return self._client.read_deployment_by_name(deployment.full_name)
        except ObjectNotFound:
            return None

    def _check_is_ours(self, deployment: Deployment, earlier: DeploymentResponse | None) -> None:
        if earlier is None:
            return
        if self._placement.store_tag not in earlier.tags:
            cause = "belongs to another workspace or store: choose another --name, or take it over with --replace"
        elif not self._placement.has_registry_of(earlier.pull_steps or []):
            cause = "has another team.mlflow or team.prefix: set them as they were, or change them with --replace"
        else:
            return
        raise InputError(f"nothing is deployed, because {deployment.full_name} {cause}")

    def _create(self, deployments: Sequence[Deployment]) -> None:
        """All of them, or none."""
        created = []
        try:
            for each in deployments:
                created.append(self._send(each, None))
        except BaseException:
            with suppress(httpx.HTTPError):  # the first error says more
                for deployment_id in created:
                    self._client.delete_deployment(deployment_id)
            raise

    def _send(self, deployment: Deployment, earlier: DeploymentResponse | None) -> UUID:
        """The user's own tags, schedules and pause stay. So do the queue and job variables, within one pool."""
        flow = deployment.flow
        in_this_pool = earlier if earlier and earlier.work_pool_name == self._pool.name else None
        own_tags = [tag for tag in earlier.tags if not tag.startswith(STORE_TAG)] if earlier else []
        drop = ConcurrencyOptions(collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW)
        return self._client.create_deployment(
            self._client.create_flow_from_name(flow.name),
            deployment.name,
            description=deployment.description,
            version=shelftalk.__version__,
            tags=sorted({TAG, self._placement.store_tag, *own_tags}),
            entrypoint=f"{flow.fn.__module__}.{flow.fn.__name__}",
            pull_steps=[self._placement.step],
            parameters=deployment.parameters,
            parameter_openapi_schema=flow.parameters.model_dump_for_openapi(),
            enforce_parameter_schema=True,
            schedules=_schedules(deployment, earlier),
            paused=earlier.paused if earlier else False,
            concurrency_limit=1 if deployment.one_at_a_time else None,
            concurrency_options=drop if deployment.one_at_a_time else None,
            work_pool_name=self._pool.name,
            work_queue_name=in_this_pool.work_queue_name if in_this_pool else None,
            job_variables=in_this_pool.job_variables if in_this_pool else None,
        )

    def _skip_late_runs(self, deployment_id: UUID) -> None:
        """Prefect replaces only the scheduled runs that are not due yet. The others would run with the old settings."""
        late = {
            "deployment_id": {"any_": [deployment_id]},
            "state": {"type": {"any_": ["SCHEDULED"]}},
            "expected_start_time": {"before_": datetime.now(UTC)},
            "tags": {"all_": ["auto-scheduled"]},
        }
        while runs := self._client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(late)):
            for run in runs:
                with suppress(ObjectNotFound):
                    self._client.delete_flow_run(run.id)

    def _unschedule_other_names(self, deployments: Sequence[Deployment]) -> None:
        """A store follows one catalog, so it has one schedule for a flow, under whichever name it was last deployed."""
        names = {each.name for each in deployments}
        scheduled_flows = {self._client.create_flow_from_name(each.flow.name) for each in deployments if each.schedule}
        of_this_store = DeploymentFilter.model_validate({"tags": {"all_": [self._placement.store_tag]}})
        for other in self._client.read_deployments(deployment_filter=of_this_store):
            if other.name in names or other.flow_id not in scheduled_flows:
                continue
            for schedule in other.schedules:
                if schedule.slug == _OUR_SCHEDULE:
                    self._client.delete_deployment_schedule(other.id, schedule.id)
                    self._skip_late_runs(other.id)
                    tell(f"{other.name} has the same store, so its schedule is removed")


def _schedules(deployment: Deployment, earlier: DeploymentResponse | None) -> list[DeploymentScheduleCreate]:
    schedules = []
    is_active = True
    for each in earlier.schedules if earlier else []:
        if each.slug == _OUR_SCHEDULE:
            is_active = each.active
        else:
            kept = each.model_dump(include={"schedule", "active", "max_scheduled_runs", "parameters", "slug"})
            schedules.append(DeploymentScheduleCreate.model_validate(kept))
    if deployment.schedule:
        ours = DeploymentScheduleCreate.from_schedule(deployment.schedule).schedule
        schedules.append(DeploymentScheduleCreate(schedule=ours, active=is_active, slug=_OUR_SCHEDULE))
        if not is_active or (earlier and earlier.paused):
            tell(f"The schedule of {deployment.name} was paused in Prefect, and stays paused")
    return schedules
