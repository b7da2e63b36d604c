"""A Prefect server that is not ours: the one that PREFECT_API_URL or the user's profile names."""

from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError
from typing import Any
from urllib.parse import urlsplit

import httpx
from prefect import get_client
from prefect.settings import get_current_settings, temporary_settings
from pydantic import ValidationError

from shelftalk.common.errors import InputError, OutageError

TAG = "shelftalk"  # of our deployments and runs, to find them among others
_RETRIES = 3
_FORM = "write PREFECT_API_URL like http://prefect.example.com:4200/api"


def server_address() -> str:
    return without_password(get_current_settings().api.url or "")


def without_password(address: str) -> str:
    parts = urlsplit(address)
    _, _, host = parts.netloc.rpartition("@")
    return address.replace(parts.netloc, host, 1)


def check_server() -> None:
    """Prefect's client would try for a minute, and then give an error that names no setting."""
    if not get_current_settings().api.url:
        raise InputError(
            "no Prefect server is named: set PREFECT_API_URL, or choose a profile with `prefect profile use`"
        )
    _check_form()
    impatient: dict[Any, Any] = {"client.max_retries": _RETRIES}
    not_the_api = f"{server_address()} is not the API of a Prefect server: {_FORM}"
    with temporary_settings(impatient), get_client(sync_client=True) as client, explaining_errors():
        try:
            client.read_flows(limit=1)
        except httpx.HTTPStatusError as error:
            if error.response.status_code in (httpx.codes.NOT_FOUND, httpx.codes.METHOD_NOT_ALLOWED):
                raise InputError(not_the_api) from None
            raise
        except (JSONDecodeError, ValidationError):  # such as a page to log in on
            raise InputError(not_the_api) from None


def _check_form() -> None:
    try:
        address = httpx.URL(get_current_settings().api.url or "")
    except httpx.InvalidURL:
        raise InputError(f"cannot read the address of the Prefect server: {_FORM}") from None
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError(f"cannot read the address of the Prefect server: {_FORM}")


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Turns the errors of Prefect's client into ours."""
    server = f"the Prefect server at {server_address()}"
    try:
        yield
    except httpx.TransportError as error:
        raise OutageError(f"cannot reach {server} ({error}), which PREFECT_API_URL or your profile names") from error
    except httpx.HTTPStatusError as error:
        response = error.response
        if response.status_code == httpx.codes.UNAUTHORIZED:
            raise InputError(
                f"{server} wants a password or key, and got none or a wrong one: "
                "set PREFECT_API_AUTH_STRING=user:password, or PREFECT_API_KEY for Prefect Cloud"
            ) from None
        if response.is_server_error:
            raise OutageError(f"{server} answers {response.status_code} {response.reason_phrase}") from error
        raise InputError(f"{server} refuses: {_reason(response)}") from None


def _reason(response: httpx.Response) -> str:
    status = f"{response.status_code} {response.reason_phrase}"
    try:
        return f"{response.json()['detail']} ({status})"
    except (ValueError, LookupError, TypeError):
        return status
