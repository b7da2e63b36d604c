"""Objects on S3, with the few parts of `Path` that Shelftalk needs. boto3 finds the keys and the endpoint."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from shelftalk.common.errors import InputError, OutageError

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

_SCHEME = "s3://"
_SECONDS_TO_CONNECT = 10
# For the calls that boto3 and MLflow make. The others are the steps of an upload.
_PERMISSIONS = {
    "ListObjectsV2": "s3:ListBucket",
    "HeadObject": "s3:GetObject",
    "GetObject": "s3:GetObject",
    "DeleteObject": "s3:DeleteObject",
}


class MissingError(InputError):
    pass


class DeniedError(InputError):
    """The keys are right, and lack a permission."""


def permission_for(call: str) -> str:
    return _PERMISSIONS.get(call, "s3:PutObject")


@dataclass(frozen=True)
class S3Path:
    bucket: str
    key: str

    def __str__(self) -> str:
        return f"{_SCHEME}{self.bucket}/{self.key}".removesuffix("/")

    def __truediv__(self, name: str) -> "S3Path":
        return S3Path(self.bucket, f"{self.key}/{name}" if self.key else name)

    @property
    def name(self) -> str:
        return PurePosixPath(self.key).name

    @property
    def stem(self) -> str:
        return PurePosixPath(self.key).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.key).suffix

    def as_uri(self) -> str:
        return str(self)

    def exists(self) -> bool:
        # A listing, unlike a HEAD, tells a missing bucket from a missing object.
        with self._client() as client:
            found = client.list_objects_v2(Bucket=self.bucket, Prefix=self.key, MaxKeys=1)
        return self.key in [each["Key"] for each in found.get("Contents", [])]

    def check_bucket(self) -> None:
        """That it is there and takes the keys. Keys that may only write are fine."""
        with suppress(DeniedError):
            self.exists()

    def rglob(self, pattern: str) -> list["S3Path"]:
        with self._client() as client:
            pages = client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=(self / "").key)
            keys = [each["Key"] for page in pages for each in page.get("Contents", [])]
        return [S3Path(self.bucket, key) for key in keys if not key.endswith("/") and PurePosixPath(key).match(pattern)]

    def download(self, file: Path) -> None:
        with self._client() as client:
            client.download_file(self.bucket, self.key, str(file))

    def download_folder(self, folder: Path) -> None:
        if not (objects := self.rglob("*")):
            raise MissingError(f"there is nothing under {self}")
        for each in objects:
            inside = PurePosixPath(each.key).relative_to(self.key)
            if ".." in inside.parts:
                raise InputError(f"{each} points out of its folder")
            (folder / inside).parent.mkdir(parents=True, exist_ok=True)
            each.download(folder / inside)

    def upload(self, file: Path) -> None:
        """S3 shows an object whole or not at all."""
        with self._client() as client, file.open("rb") as stream:
            client.upload_fileobj(stream, self.bucket, self.key)

    def unlink(self) -> None:
        with self._client() as client:
            client.delete_object(Bucket=self.bucket, Key=self.key)

    @contextmanager
    def _client(self) -> Iterator["S3Client"]:
        from boto3.exceptions import RetriesExceededError
        from botocore import exceptions

        try:
            yield _connect()
        except exceptions.ClientError as error:
            status, words = error.response["ResponseMetadata"]["HTTPStatusCode"], error.response["Error"]["Message"]
            if status >= 500:
                raise OutageError(f"S3 failed at {self} ({words})") from error
            if status == 403:
                raise self._refusal(error.response["Error"]["Code"], error.operation_name, words) from None
            raise (MissingError if status == 404 else InputError)(f"cannot use {self}: {words}") from None
        except (exceptions.ConnectionError, exceptions.HTTPClientError, RetriesExceededError) as error:
            raise OutageError(f"S3 does not answer for {self} ({error})") from error
        except exceptions.NoCredentialsError:
            raise InputError(f"cannot use {self}: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY") from None
        except exceptions.BotoCoreError as error:
            raise InputError(f"cannot use {self}: {' '.join(str(error).split())}") from None

    def _refusal(self, code: str, call: str, words: str) -> InputError:
        message = f"cannot use {self}: {words.rstrip('.')}"
        if code == "AccessDenied":
            return DeniedError(f"{message}. The keys need the permission {permission_for(call)}")
        if call == "HeadObject":  # its answer has no body, so no reason
            return InputError(f"{message}. The address or the keys are wrong, or the keys lack {permission_for(call)}")
        return InputError(message)


Place = Path | S3Path


def locate(place: str | Place) -> Place:
    if not isinstance(place, str):
        return place
    if not place.lower().startswith(_SCHEME):
        return Path(place).expanduser()
    bucket, _, key = place[len(_SCHEME) :].partition("/")
    return S3Path(bucket, key.rstrip("/"))


def check_one_endpoint() -> None:
    """MLflow uploads to an endpoint of its own if it is given one, and Shelftalk would not find the files there."""
    theirs = os.environ.get("MLFLOW_S3_ENDPOINT_URL", "").rstrip("/")
    if theirs and theirs != (ours := _connect().meta.endpoint_url.rstrip("/")):
        raise InputError(
            f"MLFLOW_S3_ENDPOINT_URL would send the models to {theirs}, and team.bucket is read from {ours}. "
            f"If the bucket is at the first, set AWS_ENDPOINT_URL={theirs}. If not, unset MLFLOW_S3_ENDPOINT_URL"
        )


@cache
def _connect() -> "S3Client":
    import boto3
    from botocore.config import Config

    return boto3.Session().client("s3", config=Config(connect_timeout=_SECONDS_TO_CONNECT))
