from functools import partial

import shelftalk
from shelftalk.common.batching import shards_of
from shelftalk.common.futures import Deferred
from shelftalk.inference.executors import CachingExecutor, Executor
from shelftalk.inference.streaming import stream
from shelftalk.inference.title_cache import TitleCache
from shelftalk.tasks.voice.task import VOICE


def test_shards_that_are_submitted_ahead_give_the_plain_result_and_repeat_no_source(tmp_path, sample, monkeypatch):
    monkeypatch.setattr("shelftalk.inference.streaming.shards_of", partial(shards_of, size=10))
    model = shelftalk.load("voice", "rules", workspace=tmp_path)
    rows = [row | {"id": ""} for row in (*sample[:15], {"title": ""}, *sample[:40])]
    events = []

    class TwoAhead(Executor):
        def submit(self, items):
            events.append(len(items))
            return Deferred(self.serve, items)

        def serve(self, items):
            events.append("wait")
            return model.serve(items)

        def queue_length(self):
            return 2

    executor = CachingExecutor(TwoAhead(), TitleCache(tmp_path / "cache"), VOICE.item_kind)
    outputs = [model.output(each.item, title) for each, title in stream(model, rows, len(rows), executor)]
    assert outputs == model.predict(rows)
    assert events == [10, 5, "wait", 9, "wait", 10, 6, "wait", "wait", "wait"]  # the third shard is all repeats
