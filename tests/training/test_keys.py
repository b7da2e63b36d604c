"""A stage's key follows the code that the stage runs, and no other."""

import shutil
import sys
from pathlib import Path

import pytest

import shelftalk
from shelftalk.common.settings import Settings
from shelftalk.core.model import Model
from shelftalk.storage import code_digest
from shelftalk.tasks.product.systems.selection import Select
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training import keys
from shelftalk.training.fitting import fit_model
from tests.helpers import job

PACKAGE = Path(shelftalk.__file__).parent
KEYS = {
    "fit rules": lambda: keys.fitting_code(VOICE, "rules"),
    "fit ebert": lambda: keys.fitting_code(VOICE, "ebert"),
    "fit rf-bow": lambda: keys.fitting_code(QUALITY, "rf-bow"),
    "try rf-bow": lambda: keys.trial_code(QUALITY, "rf-bow"),
    "score rules": lambda: keys.evaluation_code(VOICE, "rules"),
    "serve select": lambda: keys.serving_code(PRODUCT, "select"),
    "serve consensus": lambda: keys.serving_code(PRODUCT, "consensus"),
    "pretrain": keys.pretraining_code,
}


@pytest.fixture
def changed_by(tmp_path, monkeypatch):
    """Edits one file in a copy of the library, and gives the names of the keys that change."""
    before = {name: key() for name, key in KEYS.items()}
    file_of = code_digest._file_of

    def edit(file, change):
        original = PACKAGE / file
        folder = shutil.copytree(original.parent, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
        edited = change(original.read_text())
        assert edited != original.read_text()
        (folder / original.name).write_text(edited)

        def in_the_copy(*name):
            path = file_of(*name)
            return folder / path.name if path and path.parent == original.parent else path

        monkeypatch.setattr(code_digest, "_file_of", in_the_copy)
        return {name for name, key in KEYS.items() if key() != before[name]}

    return edit


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("training/fitting.py", {"fit rules", "fit ebert", "fit rf-bow"}),
        ("training/search/trials.py", {"try rf-bow"}),
        ("core/system.py", KEYS.keys() - {"pretrain"}),
        ("tasks/quality/features.py", {"fit rf-bow", "try rf-bow", "serve select"}),
        ("nn/training/memory.py", {"fit ebert", "pretrain", "serve select"}),  # a judge may be a network
        ("tasks/voice/metrics/rouge.py", {"score rules"}),
        ("tasks/voice/systems/paper/ebert.py", {"fit ebert"}),
        ("tasks/voice/review.py", set()),
        ("storage/s3.py", set()),
    ],
)
def test_an_edit_changes_the_keys_of_the_stages_that_run_it(changed_by, file, expected):
    assert changed_by(file, lambda code: code + "\nEDITED = 1\n") == expected


@pytest.mark.parametrize(
    "change",
    [lambda code: f"# A comment.\n\n{code}", lambda code: code.replace('"""', '"""Reworded. ', 1)],
    ids=["comment", "docstring"],
)
def test_words_about_the_code_change_no_key(changed_by, change):
    assert changed_by("nn/training/memory.py", change) == set()


def test_a_word_list_is_a_part_of_the_code_that_reads_it(changed_by):
    assert "serve consensus" in changed_by("text/terms.yaml", lambda words: words + "edited: []\n")


def test_a_comment_in_a_word_list_is_not(changed_by):
    assert changed_by("text/terms.yaml", lambda words: f"# A comment.\n{words}") == set()


def test_every_file_that_a_profiler_sees_serving_is_in_the_key(offers, lexicon, tmp_path):
    settings = QUALITY.system("rf-features").settings_type(trees=3)
    fit_model(QUALITY, "rf-features", job(QUALITY.examples(offers[:200]), ""), settings).save(tmp_path)
    select = Model(PRODUCT, "select", Select(tmp_path, lexicon), Settings(), lexicon)

    ran = set()
    sys.setprofile(lambda frame, *_: ran.add(frame.f_code.co_filename))
    try:
        select.predict(offers[200:230])
    finally:
        sys.setprofile(None)
    ours = {file for file in map(Path, ran) if file.is_relative_to(PACKAGE)} - {PACKAGE / "storage/files.py"}
    assert PACKAGE / "tasks/quality/features.py" in ours
    assert ours <= set(code_digest.modules_run_by(*keys._serving_modules(PRODUCT, "select")).values())
