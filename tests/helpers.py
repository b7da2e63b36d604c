import csv
import itertools
import os
import socket
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from functools import cache

from shelftalk.core.system import Job
from shelftalk.data.bundled import bundled_products
from shelftalk.data.listings.synthetic import synthetic_listings
from shelftalk.data.read import Source
from shelftalk.data.rows import CATALOG
from shelftalk.data.settings import FileSettings
from shelftalk.data.split import group
from shelftalk.nn.settings import Hardware
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.text.lexicon import default_lexicon

TINY_DECODER = {"layers": 2, "width": 32, "heads": 2, "feed_forward": 64, "dropout": 0}
PATIENCE = 400  # seconds, for what comes much sooner unless the machine is starved
_VAL_PRODUCTS = 20
# Below the ports that the system hands out itself, so that nothing takes one before its server has started.
_UNUSED_PORTS = itertools.count(20_000 + os.getpid() % 10_000)


class Curves(defaultdict):
    """A logger that keeps each metric's (step, value) points."""

    def __init__(self):
        super().__init__(list)

    def log_metrics(self, metrics, step=0):
        for name, value in metrics.items():
            self[name].append((step, value))

    def log_ranking(self, name, values):
        self[name] = values

    def log_rows(self, name, rows):
        self[name] = list(rows)


def job(train, encoder, seed=0, precision="32-true", bundled=(), val=None):
    """Without `val`, it validates on a few other products, and never on one that it learns from."""
    return Job(
        Hardware(precision=precision),
        seed,
        Curves(),
        train=train,
        val=_other_products([*train, *bundled]) if val is None else val,
        bundled=bundled,
        lexicon=default_lexicon(),
        encoder=encoder,
    )


def _other_products(examples):
    taken = groups(examples)
    if not any("listings" in example for example in examples):
        return bundled_products(taken, _VAL_PRODUCTS).val
    # A judge's example has its product's listings and title too, so these serve both tasks that read listings.
    return QUALITY.examples(other_listings(taken, _VAL_PRODUCTS))


def other_listings(taken, products):
    """Synthetic, of so many products whose groups are not `taken`."""
    free = [row for row in _spare_listings() if group(row) not in taken]
    chosen = list(dict.fromkeys(map(group, free)))[:products]
    assert len(chosen) == products
    return [row for row in free if group(row) in chosen]


@cache
def _spare_listings():
    return synthetic_listings([], 250, seed=1)


def first_choices(system, rows):
    """Voice titles before the fact check, whose fallback would get many products right by rule."""
    inputs = [row | {"voice_title": ""} for row in rows]
    return [candidates[0].text if candidates else "" for candidates in system.predict(inputs)]


def groups(rows):
    """What tells one product from another. A product's pack sizes are one group, and so are its listings."""
    return {group(row) for row in rows}


def listings(*titles, product="p", **fields):
    return [{"product_id": product, "title": title, "attributes": "", **fields} for title in titles]


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


_BITS = ["Ben & Jo's", "gluten free", "fl oz", "Case of", "\u200b", "\n"]
for _line in (
    "Acme Tía Salsa Cups No Sugar non- organic Diet w/ of per each Pack Bags can with for half",
    "12 1 0.5 .5 1/2 1-1/2 3-5 1,000 1,5 80s 3M oz ct pk g L lb in x X",
    "% \" ' # + & / - , ( ) ® ™ <b> &amp; ½ ² ٣ 日本 $ . : _ İ ß",
):
    _BITS += _line.split()


def messy_title(rng):
    return "".join(rng.choice(_BITS) + rng.choice(("", " ", " ", " ")) for _ in range(rng.randint(1, 14)))


def read_rows(path, table=CATALOG, **settings):
    return list(Source(path, FileSettings(**settings), table=table))


def assert_loads_without_torch(model_folder):
    """In a process of its own, as this one has imported torch."""
    script = (
        "import pathlib, sys; from shelftalk.core.model import Model; from shelftalk.tasks.table import TASKS\n"
        "Model.load(pathlib.Path(sys.argv[1]), TASKS); print({'torch', 'onnxruntime'} & set(sys.modules))"
    )
    command = [sys.executable, "-W", "error::UserWarning", "-c", script, model_folder]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "{'onnxruntime'}\n", done.stderr


def variables_for_a_command():
    """A flow that ran in this process has left its PREFECT_HOME, and two servers would then share one database."""
    return {name: value for name, value in os.environ.items() if name != "PREFECT_HOME"}


def copy_database(source, destination):
    """Connections that are open to the destination see the copy too."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(destination)) as new:
        old.backup(new)


def free_ports(count):
    """None of them is given twice."""
    return list(itertools.islice(filter(_is_free, _UNUSED_PORTS), count))


def _is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def wait_for(condition, seconds=PATIENCE, pause=0.3):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"not in {seconds} seconds"
        time.sleep(pause)
    return found
