"""Where a team keeps its work. Passwords and keys are no settings, so no log or history can hold one."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from shelftalk.common.settings import Settings

MLFLOW_CREDENTIALS = "MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, or MLFLOW_TRACKING_TOKEN"


def _from_variable(name: str) -> Any:
    return Field(default_factory=lambda: os.environ.get(name) or None)


class Team(Settings):
    database: str | None = _from_variable("SHELFTALK_DATABASE")
    bucket: str | None = _from_variable("SHELFTALK_BUCKET")
    dask: str | None = _from_variable("SHELFTALK_DASK")  # a scheduler's address
    mlflow: str | None = _from_variable("SHELFTALK_MLFLOW")  # a server for runs, artifacts and the registry
    prefix: str | None = _from_variable("SHELFTALK_PREFIX")  # of the experiment's and the models' names on it

    @field_validator("database")
    @classmethod
    def _is_postgresql(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("postgresql", "postgres") or not parts.path.strip("/"):
            raise ValueError("write it like postgresql://user@host:5432/name")
        if parts.password is not None or "@" in parts.path + parts.query + parts.fragment:
            raise ValueError("settings are logged, so leave the password out, and put it in PGPASSWORD or ~/.pgpass")
        if parts.query:
            raise ValueError("leave out the part after '?', and use PostgreSQL's own variables, such as PGSSLMODE")
        _ = parts.port  # raises for one that is no number
        return url

    @field_validator("mlflow")
    @classmethod
    def _is_a_server(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if "@" in url:
            raise ValueError(f"settings are logged, so leave the login out, and put it in {MLFLOW_CREDENTIALS}")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or "#" in url:
            raise ValueError("write the server's address like https://mlflow.example.com")
        _ = parts.port  # raises for one that is no number
        return url.rstrip("/")

    @field_validator("prefix")
    @classmethod
    def _fits_a_name(cls, prefix: str | None) -> str | None:
        if prefix and not re.fullmatch(r"[A-Za-z0-9._-]{1,64}", prefix):
            raise ValueError("write it like grocery-, with at most 64 letters, digits, '.', '_' and '-'")
        return prefix or None

    @field_validator("bucket")
    @classmethod
    def _is_on_s3(cls, url: str | None) -> str | None:
        if url is not None and not re.fullmatch(r"s3://[\w.-]+(/[\w.=-]+)*/?", url):
            raise ValueError("write it like s3://bucket/folder, with letters, digits, '.', '_' and '-' in the names")
        return url and url.rstrip("/")

    def prefixed(self, name: str) -> str:
        """The name of the experiment or a model in MLflow."""
        return f"{self.prefix or ''}{name}"
