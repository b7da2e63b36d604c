"""The page that tells whoever gets an export what it is and how to run it."""

import sys

from shelftalk import __version__
from shelftalk.core.manifest import WHEELS
from shelftalk.core.model import Model
from shelftalk.core.task import WritingTask
from shelftalk.registry.exported import CONTENTS, PINS
from shelftalk.registry.markdown import as_text
from shelftalk.registry.version import MODEL_FOLDER

README = "README.md"
CONSTRAINTS = "constraints.txt"

_PAGE = """\
# {name}

A Shelftalk model for the task `{task}`, exported by Shelftalk {release}.
{standing}{labels}

## Install

Shelftalk is on no package index, so `pip install shelftalk` could fetch a stranger's package. This folder has it as a
wheel. Wheels are code: install them only if you trust the sender. In this folder, with Python {python}:

    python -m venv ../shelftalk-env
    . ../shelftalk-env/bin/activate
    pip install {wheels}/*.whl -c {constraints}

## Run

Below, `./FOLDER` stands for this folder's path. It needs no workspace, server or download.

    {command} --model ./FOLDER
    shelftalk serve --model ./FOLDER

The input needs a `title` column. In Python:

    import shelftalk

    model = shelftalk.load("{task}", model="./FOLDER")
    print(model.predict([{{"title": "Harrow Lane Pizza Sauce, 14 oz"}}]))

## What is here

| File | Holds |
| --- | --- |
| `{model}/` | the model's settings and word lists, and what it has learned. Loading it runs no code from this folder. |
| `{pins_file}` | people's own titles, which are served in place of the model's. There are {pins:,}. |
| `{contents}` | the model's name, and each file's checksum. A model or pin that has been changed is refused. |
| `{wheels}/`, `{constraints}` | Shelftalk, any plug-in that the model needs, and their dependencies' versions |
"""


def readme(model: Model, *, is_champion: bool, model_labelled: str) -> str:
    if isinstance(model.task, WritingTask):
        command = f"shelftalk generate {model.task.name} input.csv -o titles.csv"
    else:
        command = "shelftalk check input.csv -o verdicts.csv"
    return _PAGE.format(
        name=model.name,
        task=model.task.name,
        release=__version__,
        standing=_standing(model, is_champion),
        labels=f"\n{as_text(model_labelled)}." if model_labelled else "",
        python=f"{sys.version_info.major}.{sys.version_info.minor}",
        wheels=WHEELS,
        constraints=CONSTRAINTS,
        command=command,
        model=MODEL_FOLDER,
        pins_file=PINS,
        pins=len(model.pins),
        contents=CONTENTS,
    )


def _standing(model: Model, is_champion: bool) -> str:
    if not is_champion:
        return "It was not the champion, which is the model that has passed a review."
    if model.marks:
        return "It was the champion, but the words in brackets say how it falls short of a full review."
    return "It was the champion."
