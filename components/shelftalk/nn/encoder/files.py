"""Finding an encoder's safetensors files, in a folder or on the hub. It imports no torch.

transformers is never left to find them. For a hub model that has none it calls a conversion service, and it loads a
pickle if the model's own config or index names one.
"""

import json
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError, RemoteEntryNotFoundError
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from shelftalk.common.errors import InputError

_WEIGHTS = "model.safetensors"
_INDEX = "model.safetensors.index.json"  # in its place, when the weights are in several files


def check_encoder(name: str) -> None:
    """Refuses an encoder that has no safetensors, without fetching any weights."""
    try:
        has_none = _lacks(name, _WEIGHTS) and _lacks(name, _INDEX)
    except HFValidationError:
        raise InputError(f"cannot load the encoder '{name}': it is neither a folder nor a Hugging Face name") from None
    if has_none:
        raise InputError(
            f"cannot load the encoder '{name}': it has no {_WEIGHTS}, and other formats are pickles, which can run "
            "code. Choose another encoder, or save this one as safetensors in a folder and set `encoder` to that"
        )


def weight_files(name: str) -> list[Path]:
    check_encoder(name)
    if not _is_in_shards(name):
        return [_fetch(name, _WEIGHTS)]
    index = json.loads(_fetch(name, _INDEX).read_bytes())
    return [_fetch(name, file) for file in sorted(set(index["weight_map"].values()))]


def _is_in_shards(name: str) -> bool:
    """What is on this machine decides, if it can, so that a cached encoder loads offline."""
    if _is_here(name, _WEIGHTS):
        return False
    return _is_here(name, _INDEX) or _lacks(name, _WEIGHTS)


def _fetch(name: str, file: str) -> Path:
    return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))


def _is_here(name: str, file: str) -> bool:
    """In the folder, or in this machine's cache of the hub."""
    if Path(name).is_dir():
        return Path(name, file).is_file()
    return isinstance(try_to_load_from_cache(name, file), str)


def _lacks(name: str, file: str) -> bool:
    """Whether it is known not to exist."""
    if _is_here(name, file):
        return False
    if Path(name).is_dir():
        return True
    try:
        get_hf_file_metadata(hf_hub_url(name, file))
    except RemoteEntryNotFoundError:
        return True
    except (OSError, httpx.HTTPError):
        pass  # a worker may reach a hub that this machine cannot, and loading names any other cause
    return False
