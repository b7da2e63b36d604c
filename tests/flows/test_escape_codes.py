"""Control codes in a file or a flag reach no terminal, no log and nothing that MLflow shows.

tests/stack/ has the commands that start a flow.
"""

import io
import json
import logging
import random

import pytest

from shelftalk.common.terminal import escape_codes, escape_logs
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli import main
from tests.escape_codes import CODES, codes_in
from tests.helpers import write_csv
from tests.release.test_release import unpack


def test_only_codes_are_changed_and_json_keeps_its_value():
    letters = "".join(map(chr, range(0x10000)))
    assert {letter for letter in letters if escape_codes(letter) != letter} == codes_in(letters)
    rng = random.Random(0)
    for _ in range(200):
        value = "".join(rng.choices(CODES + '\\"\n\x7fu0é', k=8))
        assert json.loads(escape_codes(json.dumps(value, ensure_ascii=False))) == value


@pytest.mark.parametrize("debug", ["", "1"])
@pytest.mark.parametrize(
    "command",
    [
        ["say", "Rice", f"--{CODES}"],
        ["say", "Rice", "--set", f"x{CODES}=1"],
        ["say", "Rice", "--model", CODES],
        ["generate", "voice", f"none{CODES}.csv", "-o", "out.csv"],
        ["generate", "voice", "in.csv", "-o", f"out{CODES}.csv", "--model=rules", "--set", f"columns.id=sku{CODES}x"],
        ["generate", "voice", "in.csv", "-o", f"{CODES * 30}.csv", "--model=rules"],
        ["status", "--workspace", f"{CODES}\udc9b"],
    ],
)
def test_a_command_spells_them_out(command, debug, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("SHELFTALK_DEBUG", debug)
    write_csv(tmp_path / "in.csv", [{f"sku{CODES}x": CODES, "title": f"Rice {CODES}"}])
    try:
        main(command)
    except SystemExit as usage:
        assert usage.code == 2
    printed = "".join(capsys.readouterr())
    assert "owned" in printed and not codes_in(printed)


def test_a_log_and_its_traceback_spell_them_out():
    escape_logs()
    logger, written = logging.Logger("any"), io.StringIO()
    logger.addHandler(logging.StreamHandler(written))
    logger.error("read %s", CODES, exc_info=OSError(CODES))
    assert written.getvalue().count("owned") == 2 and not codes_in(written.getvalue())


def test_a_run_spells_them_out(tmp_path):
    workspace = Workspace.at(unpack("0.1.0", tmp_path) / "workspace")  # which is quicker than a new one
    with Tracker(workspace).start(CODES) as run:
        run.tag("by", CODES)
        run.log_settings({"columns": {"id": CODES}})
        run.log_text("verdict.txt", CODES)
        run.log_rows("titles", [{"title": CODES}])
    stored, files = run.client.get_run(run.id), workspace.root / "artifacts" / run.id / "artifacts"
    [[cell]] = json.loads((files / "titles.json").read_text())["data"]
    text = (files / "verdict.txt").read_text()
    for shown in (stored.info.run_name, stored.data.tags["by"], stored.data.params["columns.id"], text, cell):
        assert "owned" in shown and not codes_in(shown)
