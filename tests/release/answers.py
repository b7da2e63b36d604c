"""What a release is asked when it is kept, and what today's code is asked again. Both must be able to run this file."""

import contextlib
import io
import json
import sqlite3
from pathlib import Path

from shelftalk_flows.cli import main

# Stored versions hold absolute paths. They are made under this one, which says nothing about a machine or a user.
BUILT_IN = Path("/tmp/shelftalk-release")


def command(*words):
    """Runs a command in the shop's folder, and returns what it prints."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        code = main([*words, "--config", "shop.yaml", "--workspace", "workspace"])
    assert code == 0, printed.getvalue()
    return printed.getvalue()


def status():
    return json.loads(command("status", "--json"))


def best_candidates(model, rows):
    """Each row's first choice, before the fact check."""
    return [candidates[0].text for candidates in model.system.predict(rows)]


def planted_items():
    return {code for [code] in _select("SELECT code FROM items WHERE planted")}


def stored_ratings():
    return _select("SELECT item_code, rater, score, correction FROM ratings ORDER BY item_code, rater")


def stored_pins():
    return _select("SELECT task, key, title FROM pins ORDER BY task, key")


def _select(query):
    with contextlib.closing(sqlite3.connect("workspace/reviews.db")) as database:
        return [list(row) for row in database.execute(query)]
