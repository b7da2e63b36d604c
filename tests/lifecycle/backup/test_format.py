"""What a restore makes of files that are damaged, foreign, newer or older."""

import hashlib
import json
from contextlib import ExitStack
from zipfile import ZipFile

import pytest

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.backup.archive import DamagedError, open_archive
from shelftalk.lifecycle.backup.checking import open_backup
from shelftalk.lifecycle.backup.restoring import restore_backup
from shelftalk.lifecycle.loading.references import load_pins
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.search.study import stored_trials


def files_of(file):
    with ZipFile(file) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def pack(file, files):
    with ZipFile(file, "w") as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return file


def changed(files, name, /, **fields):
    return files | {name: json.dumps(json.loads(files[name]) | fields).encode()}


def with_right_hashes(files):
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items() if name != "backup.json"}
    return changed(files, "backup.json", files=hashes)


def without(files, ending):
    return {name: content for name, content in files.items() if not name.endswith(ending)}


WRONG = {
    "it has no backup.json": lambda files: {"catalog.csv": b"title"},
    "another program's": lambda files: {"backup.json": b"[]"},
    "has format 2, .* upgrade it": lambda files: changed(files, "backup.json", format=2),
    "reviews database .* has format 99": lambda files: with_right_hashes(
        changed(files, "contents.json", reviews_format=99)
    ),
    "`refresh` .* has format 99": lambda files: with_right_hashes(
        changed(files, "store/refresh/state.json", format=99)
    ),
    "it has no reviews/pins.jsonl": lambda files: without(files, "pins.jsonl"),
    "pins.jsonl has been changed": lambda files: files | {"reviews/pins.jsonl": b""},
    "pins.jsonl cannot be read": lambda files: with_right_hashes(files | {"reviews/pins.jsonl": b'{"color": "red"}'}),
    "rows that it does not have": lambda files: with_right_hashes(files | {"reviews/items.jsonl": b""}),
    "the files of version 1": lambda files: with_right_hashes(without(files, "MLmodel")),
    r"\.\./out points out of its folder": lambda files: with_right_hashes(files | {"encoders/../../../out": b""}),
    "/out points out of its folder": lambda files: with_right_hashes(files | {"/out": b""}),
    "store/reviews.db is no snapshot": lambda files: with_right_hashes(files | {"store/reviews.db": b""}),
}


@pytest.mark.parametrize("message", WRONG)
def test_a_wrong_file_is_refused_before_anything_is_written(file, tmp_path, message):
    wrong = pack(tmp_path / "wrong.zip", WRONG[message](files_of(file)))
    with pytest.raises(InputError, match=message):
        restore_backup(Workspace.at(tmp_path / "new"), wrong)
    assert list(tmp_path.iterdir()) == [wrong]


def test_a_file_that_is_cut_off_is_refused(file, tmp_path):
    whole = file.read_bytes()
    damaged = tmp_path / "damaged.zip"
    for length in (0, 10, len(whole) // 2, len(whole) - 1):
        damaged.write_bytes(whole[:length])
        with pytest.raises(InputError, match="damaged or cut off"), open_backup(damaged):
            pass


def test_damage_to_any_byte_is_refused_or_changes_nothing(tmp_path):
    files = with_right_hashes(
        {"backup.json": json.dumps(FORMAT_1["backup.json"]).encode(), "empty.jsonl": b"", "pins.jsonl": b"{}"}
    )
    whole = pack(tmp_path / "whole.zip", files).read_bytes()
    damaged = tmp_path / "damaged.zip"
    refused = 0
    for place in range(len(whole)):
        damaged.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        with ExitStack() as stack:
            try:
                archive = stack.enter_context(open_archive(damaged, "damaged.zip"))
            except DamagedError:
                refused += 1
                continue
            assert {name: archive.read(name) for name in files} == files
    assert refused >= sum(map(len, files.values()))


# Never change these: they are what format 1 promises. Their reviews have the oldest format too.
RUN = "0123456789abcdef" * 2
FORMAT_1 = {
    "backup.json": {
        "kind": "shelftalk backup",
        "format": 1,
        "id": "0" * 32,
        "shelftalk": "0.2.0",
        "created": "2026-01-04T00:00:00Z",
    },
    "contents.json": {
        "models": {
            "voice": {
                "name": "voice-title",
                "description": "",
                "tags": {},
                "versions": [{"number": 2, "run_id": RUN, "description": "", "tags": {"system": "rules"}}],
                "aliases": {"challenger": 2},
                "last_number": 2,
            }
        },
        "runs": [RUN],
        "reviews_format": 1,
        "reviews_rows": {"rounds": 1, "pins": 1},
    },
    f"runs/{RUN}/run.json": {
        "id": RUN,
        "name": "rules",
        "status": "FINISHED",
        "started": 1,
        "ended": 2,
        "tags": {},
        "params": {},
        "metrics": {"loss": [[0, 1, "NaN"], [1, 2, 0.5]]},
        "inputs": [{"name": "train", "digest": "0", "source_type": "local", "source": "{}", "tags": {}}],
    },
    f"runs/{RUN}/files/model/MLmodel": {},
    "reviews/rounds.jsonl": {
        "id": 7,
        "task": "voice",
        "trial": True,
        "raters": 1,
        "versions": {"challenger": 1},
        "aliases": {},
        "exported": False,
        "extended": False,
        "opened_at": "2026-01-02T03:04:05",
        "closed_at": "2026-01-03T00:00:00",
        "outcome": "refused",
        "verdict": "No.",
    },
    "reviews/pins.jsonl": {"task": "voice", "source_digest": "d", "key": "p", "title": "tea", "round_id": 7},
    "searches/1.json": {
        "name": "forest",
        "space": {"trees": {"low": 1, "high": 9, "log": False}, "kind": ["a", "b"]},
        "trials": {"1": {"values": {"trees": 3, "kind": "a"}, "folds": [0.5], "seconds": 2}},
    },
}


def test_a_backup_in_the_oldest_formats_is_read(target, tmp_path):
    files = {name: json.dumps(content).encode() for name, content in FORMAT_1.items()}
    restore_backup(target, pack(tmp_path / "old.zip", with_right_hashes(files)))

    assert load_pins(VOICE, target) == {"d": "tea"}
    client = Tracker(target).client
    challenger = client.get_model_version_by_alias("voice-title", "challenger")
    assert (int(challenger.version), client.get_run(challenger.run_id).data.metrics) == (2, {"loss": 0.5})
    assert [trial.values for trial in stored_trials(target)] == [{"trees": 3, "kind": "a"}]
