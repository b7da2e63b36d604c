"""Rounds made without a registry, and the real page in a process of its own. All ratings here are made up."""

import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from bs4 import BeautifulSoup

from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.draw import make_products, new_code
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.lifecycle.review.tables import Item, Round, TeacherReply
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE


class Writer:
    """A model whose output is a function of a row."""

    def __init__(self, write, task=VOICE):
        self.write, self.task = write, task

    def answer(self, rows):
        return [(SimpleNamespace(item=row), self.write(row)) for row in rows]

    def output(self, row, written):
        return row | {self.task.label: written}


def catalog_row(key, title, **fields):
    return dict.fromkeys(VOICE.inputs, "") | {"id": str(key), "title": title, **fields}


def store_round(folder, products, writers, task=VOICE, raters=3, shown=None):
    reviews = Reviews(Workspace.at(folder))
    models = {role: Writer(write, task) for role, write in writers.items()}
    drawn = make_products(task, products, models, shown or len(products))
    versions = {role: number for number, role in enumerate(writers, start=1)}
    with reviews.transaction() as session:
        session.add(Round(task=task.name, trial=False, raters=raters, versions=versions, aliases={}, drawn=drawn))
    return reviews


def teas(folder, count=4, **options):
    """The two models agree on the even products."""
    products = [[catalog_row(n, f"Tea {n}")] for n in range(count)]
    writers = {
        "challenger": lambda row: row["title"].lower(),
        "champion": lambda row: row["title"].lower() + " too" * (int(row["title"][4:]) % 2),
    }
    return store_round(folder, products, writers, **options)


def plant(reviews, titles):
    """Gives the first products of the voice round one planted title each."""
    with reviews.transaction() as session:
        for product, title in zip(open_round(session, "voice").products, titles, strict=False):
            product.items.append(Item(code=new_code(), title=title, planted=True))


def stored(reviews, task="voice"):
    """Each (title, rater) with its score, correction and issues."""
    with reviews.transaction() as session:
        items = open_round(session, task).items
        return {(item.title, r.rater): (r.score, r.correction, r.issues) for item in items for r in item.ratings}


def shown(response):
    """The item's code and title, or None when nothing is left."""
    page = BeautifulSoup(response.text, "html.parser")
    title = page.select_one("#title")
    return title and (page.select_one("main [name=item]")["value"], title.text)


@contextmanager
def served(workspace, *flags):
    command = [sys.executable, "-m", "shelftalk_flows", "review", "serve", "--port", "0", "--workspace", workspace]
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, text=True) as server:
        try:
            server.url = re.search(r"http://\S+(?=/)", server.stdout.readline())[0]
            yield server
        finally:
            server.kill()


def teachers_reply(request, reply="a tea"):
    about = {"task": "voice", "source_digest": "0", "model": "qwen", "finish_reason": "stop", "token_limit": 64}
    return TeacherReply(**about, request_digest=request, reply=reply, prompt_tokens=9, completion_tokens=2)
