"""Finding an encoder's config and safetensors files, in a folder or on the hub. It imports no torch.

transformers is never left to find the weights. For a hub model that has no safetensors it calls a conversion service,
and it loads a pickle if the model's own config or index names one.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RemoteEntryNotFoundError
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from shelftalk.common.errors import InputError

_CONFIG = "config.json"
_WEIGHTS = "model.safetensors"
_INDEX = "model.safetensors.index.json"  # in its place, when the weights are in several files
# The hub does not tell a private model from one that does not exist.
_NO_SUCH_MODEL = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)


class UnusableError(Exception):
    """Says why an encoder cannot be used. `refusing` adds its name."""


@contextmanager
def refusing(name: str) -> Iterator[None]:
    """Any failure becomes an InputError. The libraries raise all kinds of errors for a damaged file, even Exception."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except HFValidationError:
        raise InputError(f"cannot load the encoder '{name}': it is neither a folder nor a Hugging Face name") from None
    except Exception as error:
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(f"cannot load the encoder '{name}': {reason}") from None


def is_within_reach(name: str) -> bool:
    """False if it is not on this machine, and the hub does not answer."""
    return _has(name, _CONFIG) is not None


def fetch_config(name: str) -> dict[str, Any]:
    if _has(name, _CONFIG) is False:
        raise UnusableError(f"it has no {_CONFIG}, so it is not a model of transformers")
    try:
        return dict(json.loads(_fetch(name, _CONFIG).read_bytes()))
    except (ValueError, TypeError):
        raise UnusableError(f"its {_CONFIG} is not a JSON object") from None


def require_safetensors(name: str) -> None:
    """It fetches no weights."""
    if _has(name, _WEIGHTS) is False and _has(name, _INDEX) is False:
        raise UnusableError(
            f"it has no {_WEIGHTS}, and other formats are pickles, which can run code. "
            "Choose another encoder, or save this one as safetensors in a folder and set `encoder` to that"
        )


def has_weights_here(name: str) -> bool:
    return _is_here(name, _WEIGHTS) or _is_here(name, _INDEX)


def weight_files(name: str) -> list[Path]:
    require_safetensors(name)
    if not _is_in_shards(name):
        return [_fetch(name, _WEIGHTS)]
    index = json.loads(_fetch(name, _INDEX).read_bytes())
    return [_fetch(name, file) for file in sorted(set(index["weight_map"].values()))]


def _is_in_shards(name: str) -> bool:
    """What is on this machine decides, if it can, so that a cached encoder loads offline."""
    if _is_here(name, _WEIGHTS):
        return False
    return _is_here(name, _INDEX) or _has(name, _WEIGHTS) is False


def _fetch(name: str, file: str) -> Path:
    return Path(name, file) if _is_folder(name) else Path(hf_hub_download(name, file))


def _is_folder(name: str) -> bool:
    return bool(name) and Path(name).is_dir()  # an empty path would be the working folder


def _is_here(name: str, file: str) -> bool:
    """In the folder, or in this machine's cache of the hub."""
    if _is_folder(name):
        return Path(name, file).is_file()
    return isinstance(try_to_load_from_cache(name, file), str)


def _has(name: str, file: str) -> bool | None:
    """None if the hub does not answer."""
    if _is_here(name, file):
        return True
    if _is_folder(name):
        return False
    try:
        get_hf_file_metadata(hf_hub_url(name, file))
    except RemoteEntryNotFoundError:
        return False
    except HfHubHTTPError as error:
        if error.response.status_code in _NO_SUCH_MODEL and not _is_here(name, _CONFIG):
            raise UnusableError(
                "there is no such folder, and the hub has no such model or does not give it out. "
                "Check the name, and set HF_TOKEN for a private or gated model"
            ) from None
        return None
    except (OSError, httpx.HTTPError):
        return None
    return True
