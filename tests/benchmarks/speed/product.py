"""Product titles: `ebert-fusion` beside a peer, and `stack` beside its oracle."""

import time
from operator import mul
from statistics import fmean

from tokenizers import Tokenizer

from shelftalk.core.model import Model
from shelftalk.data.listings.product import Listings
from shelftalk.tasks.product.systems.stack.statistics import Statistics, words_of
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.table import TASKS
from tests.benchmarks.speed import report
from tests.benchmarks.speed.track import PLAIN, Result
from tests.benchmarks.speed.trainings import read_examples
from tests.tasks.product import plain_stack

FUSION = "ebert-fusion"
_FOR_THE_PEER, _FOR_THE_ORACLE = 96, 500


def run(track, trainings, labels, flan, config):
    fusion, stack = (trainings.ours(name, config.system_settings(PRODUCT, name)) for name in (FUSION, "stack"))
    track.register(PRODUCT, FUSION, fusion.folder, labels / "train.csv")
    test = read_examples(PRODUCT, labels / "test.csv")
    sides = [read_examples(PRODUCT, labels / f"{side}.csv") for side in ("train", "val")]
    products = [item for side in (*sides, test) for item in side]

    def listings_file(items):
        rows = [row | {"product_id": at} for at, item in enumerate(items) for row in item["listings"].rows]
        return track.file("listings", rows)

    fast = Result(f"`{FUSION}`", len(products), *track.generate(PRODUCT, FUSION, listings_file(products)))
    track.generate(PRODUCT, FUSION, listings_file(test))
    fast.score(PRODUCT, test, track.output)
    peer = _peer(track, flan.folder, products[:: -(-len(products) // _FOR_THE_PEER)])
    plain = Result(f"`{FUSION}`, plain path", len(test), *track.generate(PRODUCT, FUSION, listings_file(test), PLAIN))
    plain.score(PRODUCT, test, track.output)
    print(f"\n{len(products):,} products; {len(test):,} test products\n")
    report.table([fast, peer, plain], ("sbleu", "sbleu_cased", "invented_number"))
    report.agreement(fast, plain)
    _stack_and_oracle(Model.load(stack.folder, TASKS).system, test[:: -(-len(test) // _FOR_THE_ORACLE)])


def _peer(track, folder, products):
    tokenizer = Tokenizer.from_file(str(folder / "transformers" / "tokenizer.json"))
    length = round(fmean(len(tokenizer.encode(item["product_title"])) for item in products))
    source = track.file("joined", [{"title": " | ".join(dict.fromkeys(item["listings"].titles))} for item in products])
    found, gigabytes = track.alone("flan_for_products", folder, str(length), "--files", source, track.output)
    return Result("flan-t5-small, transformers, beam 4", len(products), found["seconds"][0], gigabytes)


def _stack_and_oracle(stack, products):
    def ours(listings):
        return [candidate.text for candidate in stack.predict([{"listings": listings}])[0]]

    def oracle(listings):
        titles = [words_of(title) for title in listings.titles]

        def score(words):
            features = plain_stack.features(list(words), titles, listings.slots, stack.language_model, stack.terms)
            return stack.offset + sum(map(mul, stack.weights, features))

        return plain_stack.search(titles, score, stack.beam)

    seconds, same = {ours: 0, oracle: 0}, 0
    for item in products:
        found = {}
        for way in seconds:  # in turns, so that a busy moment slows both
            listings, started = Listings(item["listings"].rows), time.process_time()
            found[way] = way(listings)
            seconds[way] += time.process_time() - started
        same += found[ours] == list(map(Statistics(listings).spell, found[oracle][: len(found[ours])]))
    rates = [len(products) / each for each in seconds.values()]
    print(f"`stack` on one core: {rates[0]:.0f} products a second; its oracle {rates[1]:.1f}", end="; ")
    print(f"{rates[0] / rates[1]:.1f} times as fast, with the same candidates for {same} of {len(products)}")
