"""Control codes in a file and in flags, through commands that start flows."""

import json

from tests.escape_codes import CODES, codes_in
from tests.stack.office import finish

# As under `up`, which shows the progress in Prefect's UI.
WITH_LOGS = {"PREFECT_LOGGING_LEVEL": "INFO", "PREFECT_LOGGING_EXTRA_LOGGERS": "shelftalk"}


def test_from_a_file_to_a_champion_and_back(office, sample):
    marked = ("id", "title", "category")
    rows = [row | {name: row[name] + CODES for name in marked} | {f"x{CODES}": ""} for row in sample[:60]]
    catalog = office.put("catalog\x9b\u202e.csv", rows)
    (words := office.folder / f"words{CODES}.yaml").write_text("abbreviations: {qq: quince}")
    train = ["train", "voice", "--data", catalog, "--system", "rules"]
    promote = ["promote", "voice", "--override", f"why{CODES}", "--by", f"ann{CODES}"]
    rollback = ["rollback", "voice", "--reason", CODES, "--by", f"bo{CODES}"]
    commands = (train, promote, [*train, "--set", f"words={words}"], promote, rollback, ["status"])
    printed = "".join(office.run("laptop", *command, **WITH_LOGS) for command in commands)
    assert "owned" in printed and not codes_in(printed)
    with office.start("laptop", "status", "--json") as command:
        assert json.dumps(f"ann{CODES}") in json.dumps(json.loads(finish(command)))

    for query in ("value FROM mlflow.tags", "value FROM mlflow.params", "message FROM prefect.log"):
        stored = "".join(text for [text] in office.ask(f"SELECT {query}"))
        assert "owned" in stored and not codes_in(stored), query
