"""What is deployed, by `up` and by `deploy`: the flows, their names and their schedules."""

from dataclasses import dataclass
from typing import Any

from prefect import Flow
from prefect.schedules import Cron, Schedule

from shelftalk_flows.config import Config, Setup
from shelftalk_flows.flows.gate import gate_flow
from shelftalk_flows.flows.ingest import ingest_flow
from shelftalk_flows.flows.label import label_flow
from shelftalk_flows.flows.pretrain import pretrain_flow
from shelftalk_flows.flows.promote import promote_flow
from shelftalk_flows.flows.refresh import refresh_flow
from shelftalk_flows.flows.run import run_flow
from shelftalk_flows.flows.search import search_flow
from shelftalk_flows.flows.train import train_flow
from shelftalk_flows.runtime.schedules import is_scheduled

DEFAULT_NAME = "shelftalk"
_UNSCHEDULED: tuple[Flow[..., Any], ...] = (
    run_flow,
    ingest_flow,
    label_flow,
    pretrain_flow,
    train_flow,
    search_flow,
    promote_flow,
)


@dataclass(frozen=True)
class Deployment:
    flow: Flow[..., Any]
    name: str
    parameters: dict[str, Any]
    schedule: Schedule | None = None
    one_at_a_time: bool = False  # a run that finds the last one still at work is dropped, and does not queue

    @property
    def full_name(self) -> str:
        return f"{self.flow.name}/{self.name}"

    @property
    def description(self) -> str:
        """The rest of the flow's docstring is shown beside the parameters."""
        summary, _, _ = str(self.flow.description).partition("\n\n")
        return summary


def flow_deployments(shop: str, config: Config, setup: Setup) -> list[Deployment]:
    """One for each command's flow. Their names begin with `shop`."""
    parameters = {"setup": setup.model_dump()}
    schedule = Cron(config.refresh.cron, timezone=config.refresh.timezone) if is_scheduled(config) else None
    refresh = Deployment(refresh_flow, _name(shop, refresh_flow), parameters, schedule, one_at_a_time=True)
    return [*(Deployment(flow, _name(shop, flow), parameters) for flow in _UNSCHEDULED), refresh]


def gate_deployment(shop: str, config: Config) -> Deployment:
    """For a work pool, where no process of ours stays running to watch the rounds."""
    parameters = {"promote": promote_name(shop)}
    cron = config.deploy.gate_cron
    schedule = Cron(cron, timezone=config.refresh.timezone) if cron else None
    return Deployment(gate_flow, _name(shop, gate_flow), parameters, schedule, one_at_a_time=True)


def promote_name(shop: str) -> str:
    return f"{promote_flow.name}/{_name(shop, promote_flow)}"


def _name(shop: str, flow: Flow[..., Any]) -> str:
    return f"{shop}-{flow.name}"
