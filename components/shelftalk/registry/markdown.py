"""Markdown for MLflow's descriptions."""

import re

from shelftalk.common.terminal import escape_codes

_MARKUP = re.compile(
    r"""[\\`*\[\]<>&|~@$]
    | (?<![a-z0-9])_ | _(?![a-z0-9])  # inside a word it means nothing
    | :(?=/|\S+:)                     # MLflow makes a link of https://..., and a picture of :smile:
    | (?<=www)\.
    """,
    re.VERBOSE | re.IGNORECASE,
)


def as_text(text: str, longest: int = 200) -> str:
    """Users' text for the middle of a line, where it shows as it was written. It is cut at `longest` characters."""
    line = escape_codes(" ".join(text.split()))
    if len(line) > longest:
        line = f"{line[:longest]}..."
    # As character references, because MLflow's Markdown does not obey a backslash before each of them.
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", line)


def link_to_run(words: str, experiment_id: str, run_id: str, file: str = "") -> str:
    """Without the server's address, so that it works wherever the store is served."""
    page = f"#/experiments/{experiment_id}/runs/{run_id}"
    if file:
        page += f"/artifacts/{file}"
    # Without the query, the page opens in MLflow's view for generative AI, which has no list of runs.
    return f"[{words}]({page}?workflowType=machine_learning)"
