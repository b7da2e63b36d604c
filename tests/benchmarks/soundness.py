"""Which voice titles are sound, by a script from outside this repository. docs/results.md says what that means."""

import shlex
import subprocess
import tempfile
from pathlib import Path

from tests.helpers import read_csv, write_csv

FAULTS_HELP = "a command that takes references and titles, and begins a line on stderr with the id of each unsound one"


def can_be_judged(references):
    """Only some files mark the phrases that a title must keep."""
    return "keep" in read_csv(references)[0]


def are_sound(command, references, ids, titles):
    with tempfile.TemporaryDirectory() as folder:
        rows = [{"id": id_, "voice_title": title} for id_, title in zip(ids, titles, strict=True)]
        file = write_csv(Path(folder, "titles.csv"), rows)
        listed = subprocess.run([*shlex.split(command), references, file], capture_output=True, text=True, check=True)
    unsound = {line.partition(" ")[0] for line in listed.stderr.splitlines()}
    return [id_ not in unsound for id_ in ids]
