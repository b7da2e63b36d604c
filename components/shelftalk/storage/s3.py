"""Objects on S3, with the few parts of `Path` that Shelftalk needs. boto3 finds the keys and the endpoint.

It calls boto3 itself, because s3fs holds botocore to an older release than ours, cloudpathlib cannot write without the
permission to read, and pyarrow.fs would find the keys and the endpoint apart from MLflow, which uses boto3.
"""

import os
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from shelftalk.common.errors import InputError

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

_SCHEME = "s3://"
# For the calls that boto3 and MLflow make. The others are the steps of an upload.
_PERMISSIONS = {
    "ListObjectsV2": "s3:ListBucket",
    "HeadObject": "s3:GetObject",
    "GetObject": "s3:GetObject",
    "DeleteObject": "s3:DeleteObject",
}


class MissingError(InputError):
    """There is no such bucket or object."""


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
        with _client(self) as client:
            found = client.list_objects_v2(Bucket=self.bucket, Prefix=self.key, MaxKeys=1)
        return self.key in [each["Key"] for each in found.get("Contents", [])]

    def check_bucket(self) -> None:
        """That it is there and takes the keys. Keys that may only write are fine."""
        with suppress(DeniedError):
            self.exists()

    def rglob(self, pattern: str) -> list["S3Path"]:
        prefix = f"{self.key}/" if self.key else ""
        with _client(self) as client:
            pages = client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=prefix)
            keys = [each["Key"] for page in pages for each in page.get("Contents", [])]
        files = [key for key in keys if not key.endswith("/")]  # some programs store a folder as an empty object
        return [S3Path(self.bucket, key) for key in files if PurePosixPath(key).match(pattern)]

    def download(self, file: Path) -> None:
        with _client(self) as client:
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
        with _client(self) as client, file.open("rb") as stream:
            client.upload_fileobj(stream, self.bucket, self.key)

    def unlink(self) -> None:
        with _client(self) as client:
            client.delete_object(Bucket=self.bucket, Key=self.key)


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
    if not theirs:
        return
    with _client("team.bucket") as client:
        ours = client.meta.endpoint_url.rstrip("/")
    if theirs != ours:
        raise InputError(
            f"MLFLOW_S3_ENDPOINT_URL would send the models to {theirs}, and team.bucket is read from {ours}. "
            f"If the bucket is at the first, set AWS_ENDPOINT_URL={theirs}. If not, unset MLFLOW_S3_ENDPOINT_URL"
        )


def _client(place: S3Path | str) -> AbstractContextManager["S3Client"]:
    from shelftalk.storage.s3_client import client_for  # boto3 is slow to import, and many never use S3

    return client_for(str(place))
