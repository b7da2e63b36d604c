"""The design page's steps add a system and a task to a copy of the library, and both work."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import shelftalk

PAGE = (Path(__file__).parent.parent / "docs/architecture.md").read_text()
SCRIPT = """
import json
import shelftalk
from shelftalk.data.rows import CATALOG
from shelftalk.lifecycle.refresh.pipeline import refresh
from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.serving.api.app import make_app
from shelftalk.serving.api.models import Models
from shelftalk.serving.api.settings import Serving
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.training.context import start_run
from shelftalk.training.pipeline import train_task
from shelftalk.training.runner import Runner

with open("catalog.csv", "w") as file:
    file.write("title,voice_title\\n")
    for brand in ("Acme", "Nimbo", "Ferrum", "Harrow", "Zorbix", "Dewdrop", "Tarn", "Quill"):
        for kind in ("Tea", "Rice", "Salsa", "Soap", "Jam", "Oats"):
            file.write(f"{brand} Delicious {kind},{brand.lower()} {kind.lower()}\\n")

settings = LifecycleSettings.parse({"refresh": {"retrain": False}})
with start_run("test", settings, Workspace.at()) as context:
    train_task(Runner(context), TASKS["kiosk"], ingest_dataset(context, CATALOG, "catalog.csv"), ["trimmed"])
    refresh(Runner(context), settings, "catalog.csv", output="out")
print(json.dumps({
    "output": shelftalk.load("kiosk", "challenger").predict([{"title": "Acme Delicious Soup"}])[0],
    "floor": settings.gate["kiosk"].floor,
    "routes": list(make_app(Models(Workspace.at(), "challenger", {}), Serving(), None).openapi()["paths"]),
}))
"""


def apply(diff, text):
    """Each run of added lines follows the line of context above it, or replaces the removed ones."""
    for old, added in re.findall(r"((?:^[ -].*\n)+)((?:^\+.*\n)+)", diff, re.MULTILINE):
        before = re.sub(r"(?m)^.", "", old)
        kept = re.sub(r"(?m)^-.*\n|^ ", "", old)
        assert text.count(before) == 1, before
        text = text.replace(before, kept + re.sub(r"(?m)^\+", "", added))
    return text


def test_a_new_system_and_task_need_only_their_own_files_and_a_table(tmp_path):
    library = shutil.copytree(Path(shelftalk.__file__).parent, tmp_path / "copy" / "shelftalk")
    steps = re.findall(r"```(python|diff)\n# (\S+)\n(.*?)```", PAGE, re.DOTALL)
    assert len(steps) == 4
    for language, name, text in steps:
        file = library / name
        file.parent.mkdir(exist_ok=True)
        (file.parent / "__init__.py").touch()
        file.write_text(text if language == "python" else apply(text, file.read_text()))

    variables = os.environ | {"PYTHONPATH": str(library.parent)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert (found["output"]["voice_title"], found["output"]["model"]) == ("acme soup", "trimmed:1")
    assert found["floor"] == 4.5
    assert "/v1/kiosk" in found["routes"]
    assert {file.name for file in Path("out").iterdir()} == {"voice.csv", "kiosk.csv", "report.txt"}
