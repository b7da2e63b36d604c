"""The settings that say when flows run by themselves."""

from pathlib import Path

from shelftalk.common.errors import InputError
from shelftalk.storage.s3 import locate
from shelftalk_flows.config import Config


def is_scheduled(config: Config) -> bool:
    return bool(config.refresh.catalog or config.refresh.listings)


def describe_refresh_schedule(config: Config) -> str:
    if not is_scheduled(config) or not config.refresh.output:
        return "none: set refresh.catalog and refresh.output"
    output = locate(config.refresh.output)
    folder = output.absolute() if isinstance(output, Path) else output
    return f"{config.refresh.cron} ({config.refresh.timezone}), into {folder}"


def check_refresh_schedule(config: Config) -> None:
    check_cron("refresh.cron", config.refresh.cron)
    if not _prefect_reads(config.refresh.cron, config.refresh.timezone):
        raise InputError("setting refresh.timezone: cannot read it; write it like Europe/Paris")


def check_cron(key: str, cron: str) -> None:
    if not _prefect_reads(cron):
        raise InputError(f"setting {key}: cannot read it; write it like '0 3 * * *'")


def _prefect_reads(cron: str, timezone: str | None = None) -> bool:
    from prefect.client.schemas.schedules import CronSchedule  # only once Prefect's variables are set

    try:
        CronSchedule(cron=cron, timezone=timezone)
    except ValueError:
        return False
    return True
