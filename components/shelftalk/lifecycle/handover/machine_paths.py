"""Keeps the training machine's paths out of an export. A plug-in's setting may name the folder of its base model."""

import json
import re
from pathlib import Path
from typing import Any

from shelftalk.core.manifest import MANIFEST

_PATH = re.compile(r"(~|/[\w.@ -]+)/[\w.@ -]+.*")  # from the root or a home folder, at least two names deep
_LEFT_OUT = "(a path that was left out)"


def leave_out_paths(saved: Path) -> bool:
    """From the settings of a saved model, and of any judge inside it. Returns whether there was one."""
    found = False
    for file in saved.rglob(MANIFEST):
        manifest = json.loads(file.read_text())
        settings = _without_paths(manifest["settings"])
        if settings != manifest["settings"]:
            file.write_text(json.dumps(manifest | {"settings": settings}, indent=1))
            found = True
    return found


def _without_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_without_paths(inner) for inner in value]
    return _LEFT_OUT if isinstance(value, str) and _PATH.fullmatch(value) else value
