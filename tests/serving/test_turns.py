"""How requests share a model. Events hold the work, so nothing here depends on the clock."""

import asyncio
import threading

import pytest

from shelftalk.common.settings import Settings
from shelftalk.core.model import Model
from shelftalk.core.results import Judgement
from shelftalk.serving.api.turns import ClientGoneError, Turns
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import default_lexicon
from tests.helpers import PATIENCE


class Recorder:
    """Stands for a trained system. Its confidence tells how many listings it saw of the product."""

    def __init__(self):
        self.calls = []

    def predict(self, rows):
        self.calls.append([row["title"] for row in rows])
        return [Judgement(True, len(row["listings"]) / 1000) for row in rows]


def judge():
    return Model(QUALITY, "recorder", Recorder(), Settings(), default_lexicon())


def listings(title, count):
    return [{"id": at, "product_id": at % 7, "title": title} for at in range(count)]


async def stays():
    return False


def test_a_products_listings_are_judged_together_across_turns():
    model = judge()
    outputs = asyncio.run(Turns("quality").predict(model, listings("Tea", 210), stays))
    assert len(model.system.calls) > 1
    assert [(each.item["id"], judgement.confidence) for each, judgement in outputs] == [
        (str(at), 0.03) for at in range(210)
    ]


def test_boilerplate_is_learned_from_the_whole_batch():
    # The shop's three products are in three turns.
    rows = [{"product_id": at, "title": f"Nimbo K{at} Kettle" + " | Zorbix" * (at % 70 == 0)} for at in range(150)]
    model = Model.untrained(PRODUCT, "consensus", default_lexicon())
    answered = asyncio.run(Turns("product").predict(model, rows, stays))
    outputs = [model.output(each.item, title) for each, title in answered]
    assert outputs == model.predict(rows)
    assert outputs[70]["product_title"] == "Nimbo K70 Kettle"


def test_large_batches_take_turns_and_long_titles_make_short_turns():
    model, turns = judge(), Turns("quality")
    long = "Tea " * 249 + "Bag"

    async def both():
        await asyncio.gather(*(turns.predict(model, rows, stays) for rows in (listings(long, 60), listings("Jam", 90))))

    asyncio.run(both())
    assert model.system.calls[-1][0] == long  # the later batch ended first
    assert max(len(call) for call in model.system.calls if call[0] == long) == 6


def test_a_small_request_is_answered_while_a_batch_is_stuck_on_one_item(monkeypatch):
    model, turns = Model.untrained(VOICE, "rules", default_lexicon()), Turns("voice")
    stuck, go_on, predict = threading.Event(), threading.Event(), model.system.predict

    def held(rows):
        if rows[0]["title"] == "Slow":
            stuck.set()
            go_on.wait()
        return predict(rows)

    async def both():
        batch = asyncio.create_task(turns.predict(model, [{"title": "Slow"}] * 100, stays))
        try:
            assert await asyncio.to_thread(stuck.wait, PATIENCE)
            return await asyncio.wait_for(turns.predict(model, [{"title": "Green Tea"}], stays), PATIENCE)
        finally:
            go_on.set()
            await batch

    monkeypatch.setattr(model.system, "predict", held)
    [(_, title)] = asyncio.run(both())
    assert title.text == "green tea"


def test_the_batch_of_a_client_that_has_gone_is_dropped():
    async def has_gone():
        return True

    model = judge()
    with pytest.raises(ClientGoneError):
        asyncio.run(Turns("quality").predict(model, listings("Tea", 500), has_gone))
    assert len(model.system.calls) == 1
