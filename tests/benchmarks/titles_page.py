"""The CPU time of the Titles page on a synthetic output: keeping its copy, building its index, and each view.

python -m tests.benchmarks.titles_page [ROWS] [WORKSPACE]

No model runs. The rows are the sample's products, each with a code of its own, and one in ten shares its title.
A workspace that has such an output already is used as it is.
"""

import random
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from shelftalk.core.results import Title
from shelftalk.data.rows import SAMPLE, source_digest
from shelftalk.lifecycle.current_titles.browsing import END
from shelftalk.lifecycle.current_titles.copies import current_copies
from shelftalk.lifecycle.review.tables import Pin
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import read_csv
from tests.serving.titles_site import change, record, titles_app

PINS = 10_000


def synthetic_rows(count):
    sample = read_csv(SAMPLE)
    rng = random.Random(0)
    for number in range(count):
        product = sample[number % len(sample)]
        code = f"{rng.choice('BDFKRTX')}{rng.choice('CGLMW')}-{rng.randrange(10**6):06d}"
        item = {column: product[column] for column in VOICE.inputs}
        item |= {"id": str(number), "title": f"{product['title']} {code}"}
        text = product["voice_title"] if rng.random() < 0.1 else f"{product['voice_title']} {code.lower()}"
        if rng.random() < 0.01:
            yield item, Title(text, 0.0, "fallback", "the model's title loses the amount; written by rules")
        else:
            yield item, Title(text, round(rng.random(), 4))


@contextmanager
def timed(what):
    started = time.process_time()
    yield
    print(f"{time.process_time() - started:8.3f} s  {what}", flush=True)


def store_pins(site, count):
    with site.reviews.transaction() as session:
        session.query(Pin).delete()
        for item, title in synthetic_rows(count):
            about = {"task": "voice", "source_digest": source_digest([item], VOICE.inputs), "key": item["id"]}
            session.add(Pin(**about, title=title.text, by="benchmark", reason=""))


def time_views(client, rows):
    addresses = [
        "",
        f"after={rows * 9 // 10}",
        f"before={END}",
        "status=fallback",
        "status=pinned",
        "view=shared",
        f"view=shared&after={rows // 12}",
        "view=shared&q=ounce",
        "view=shared&q=zzzz",
        "q=ounce",
        "q=a",
        f"q=ounce&after={rows * 9 // 10}",
        f"q=ounce&before={END}",
        "q=ounce&status=rejected",
        "q=organic+tomato+sauce",
        "q=4711",
        "q=zzzz",
        'q="ounce+ounce"',  # common trigrams in an order that no row has, which is the worst case
    ]
    for address in addresses:
        with timed(f"/titles?{address}"):
            client.get(f"/titles?{address}").raise_for_status()
    page = BeautifulSoup(client.get("/titles").text, "html.parser")
    with timed("pinning one title"):
        change(client, page, page.select_one(".title-row"), "pin", title="tea", reason="benchmark").raise_for_status()


def main(rows, folder):
    workspace = Workspace.at(folder)
    app = titles_app(workspace)
    if not current_copies(workspace, "voice"):
        with timed("making the rows, and nothing else"):
            sum(1 for _ in synthetic_rows(rows))
        with timed("making the rows, and keeping their copy"):
            record(workspace, synthetic_rows(rows))
    [copy] = current_copies(workspace, "voice")
    indexes = app.state.titles.indexes
    with timed("building the index"):
        assert indexes.prepare(copy, seconds_to_wait=3600) is None
    print(f"Copy: {copy.path.stat().st_size / 1e6:.0f} MB. Index: {indexes.path(copy).stat().st_size / 1e6:.0f} MB.")
    with TestClient(app, "http://127.0.0.1:8765") as client:
        client.get("/titles")  # it compiles the templates
        for pins in (0, min(PINS, rows // 10)):
            print(f"With {pins:,} pins:")
            store_pins(app.state.site, pins)
            time_views(client, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, Path(sys.argv[2] if sys.argv[2:] else temporary))
