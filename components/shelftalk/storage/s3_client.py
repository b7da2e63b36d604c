"""boto3's client for S3, with its errors turned into ones that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http import HTTPStatus
from typing import TYPE_CHECKING

import boto3
from boto3.exceptions import RetriesExceededError
from botocore import exceptions
from botocore.config import Config

from shelftalk.common.errors import InputError, OutageError
from shelftalk.storage.s3 import DeniedError, MissingError, permission_for

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

_SECONDS_TO_CONNECT = 10


@contextmanager
def client_for(place: str) -> Iterator["S3Client"]:
    """`place` is named in the errors of the calls that the block makes."""
    try:
        yield _connect()
    except exceptions.ClientError as error:
        if _status(error) >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise OutageError(f"S3 failed at {place} ({_reason(error)})") from error
        raise _refusal(place, error) from None
    except (exceptions.ConnectionError, exceptions.HTTPClientError, RetriesExceededError) as error:
        raise OutageError(f"S3 does not answer for {place} ({error})") from error
    except exceptions.NoCredentialsError:
        raise InputError(f"cannot use {place}: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY") from None
    except exceptions.BotoCoreError as error:
        raise InputError(f"cannot use {place}: {' '.join(str(error).split())}") from None


@cache
def _connect() -> "S3Client":
    return boto3.Session().client("s3", config=Config(connect_timeout=_SECONDS_TO_CONNECT))


def _refusal(place: str, error: exceptions.ClientError) -> InputError:
    message = f"cannot use {place}: {_reason(error)}"
    if _status(error) == HTTPStatus.NOT_FOUND:
        return MissingError(message)
    if _status(error) != HTTPStatus.FORBIDDEN:
        return InputError(message)
    message = message.rstrip(".")
    permission = permission_for(error.operation_name)
    if error.response["Error"]["Code"] == "AccessDenied":
        return DeniedError(f"{message}. The keys need the permission {permission}")
    if error.operation_name == "HeadObject":  # its answer has no body, so no reason
        return InputError(f"{message}. The address or the keys are wrong, or the keys lack {permission}")
    return InputError(message)


def _status(error: exceptions.ClientError) -> int:
    return error.response["ResponseMetadata"]["HTTPStatusCode"]


def _reason(error: exceptions.ClientError) -> str:
    return error.response["Error"]["Message"]
