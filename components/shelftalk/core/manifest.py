"""The file in a saved model's folder that says what the model is."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from shelftalk import __version__
from shelftalk.common.settings import merge
from shelftalk.storage.files import check_format
from shelftalk.text.lexicon import default_lexicon

FORMAT = 2
MANIFEST = "shelftalk.json"
WHEELS = "wheels"  # the folder beside it with copies of a plug-in's packages, which nothing imports


def write_manifest(folder: Path, content: Mapping[str, Any]) -> None:
    manifest = {"format": FORMAT, "written_by": __version__, **content}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1))


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text())
    check_format(manifest["format"], FORMAT, f"the model in {folder}")
    return _from_format_1(manifest) if manifest["format"] == 1 else manifest


def _from_format_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """Its word lists lack those that the readings need, and its pointer has no plan and no student."""
    stored = manifest["words"]
    words = merge(default_lexicon().model_dump(), stored, extend_lists=True)
    # A user's own terms replace the built-in ones, except for the lists that format 1 did not have.
    words["terms"] = default_lexicon().terms.model_dump() | stored["terms"]
    pointer = {"cover": None, "student": None} if manifest["system"] == "ebert-pointer" else {}
    return manifest | {"words": words, "settings": manifest["settings"] | pointer}
