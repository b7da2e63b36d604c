"""Looks for the titles that cost the text code most: python -m tests.benchmarks.slow_titles [CASES [SEED [PATH...]]]

Each is at the length limit, and repeats a short motif. Times are CPU times. No network runs.
"""

import gc
import random
import sys
import time
from functools import cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer, models, processors

from shelftalk.core.model import Model
from shelftalk.data.listings.product import Listings
from shelftalk.data.rows import MAX_CHARACTERS
from shelftalk.nn.decoding.search import Hypothesis
from shelftalk.nn.pointer.example import Assessment
from shelftalk.tasks.product.evidence.agreement import evidence_of
from shelftalk.tasks.product.systems.fusion.identity import doubts, without_strays
from shelftalk.tasks.product.systems.fusion.repair import repaired
from shelftalk.tasks.product.systems.fusion.summary import summary_of
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.features import features
from shelftalk.tasks.quality.systems.ebert_judge.marks import marked_words
from shelftalk.tasks.voice.systems.pointer.examples import ExampleMaker, closed_list
from shelftalk.tasks.voice.systems.pointer.settings import PointerSettings
from shelftalk.tasks.voice.systems.pointer.writer import Writer
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.language import foreign_language
from shelftalk.text.lexicon import default_lexicon
from shelftalk.text.reader import reader_of

LIMIT = MAX_CHARACTERS["title"]
# {n} is another number each time, and {w} another word.
PIECES = {
    "signs": [*"$€%&+@#*/\\-–.,;:!?|~'\"_°®=<", " - ", " -- ", ", ", " | ", "..."],
    "digits": ["1", "0", "2", "12", "1.5", "1,000", "1/2", "2-3", "{n}", "{n}", "{n}", "a{n}", "kd{n}x", "{n}000000"],
    "units": ["oz", "g", "L", "in", "ct", "pk", "x", "mg", "lb", "pcs", "1oz", "{n}oz", "{n} ct", "{n} pack of", "36G"],
    "fractions": ["½", "¾", "⅞", "²", "half", "one", "1 and a half"],
    "talk": ["new", "free", "shipping", "brand new", "for", "sale", "mint", "at", ".com", "shop", "$5", "new balance"],
    "links": ["and", "with", "of", "by", "to", "a", "w/", "no", "non", "each", "size", "per"],
    "words": ["{w}", "{w}", "{w}", "Tea", "cans", "jar", "kettle", "black", "organic", "sugar", "shirt", "diamond"],
    "brackets": [*"()[]{}", "(2)", "(r)"],
    "markup": ["<b>", "</b>", "<br>", "<a ", ">", "<!--", "&amp;", "&#189;", "&", "Ã©", "\n"],
    "marks": ["\u0301", "\u0323\u0301", "é", "\u200b", "İ", "★", "茶"],
    "expanding": ["ﷺ", "㎒", "㏂", "⑽", "ﬃ", "…", "℀", "™", "⒛", "㎯", "⅟"],
}
HEADS = ["Tea ", "Ferrum FD-200X Drill ", "Acme Shirt ", "Gift Card ", "Acme 5 oz Gluten Free Cookies, ", "A"]
TAILS = ["", "", " tea", ", 12 oz", "!", "x", " | Acme Shop"]


class Case(NamedTuple):
    """The motifs share the title: ("(", ")") nests brackets."""

    motifs: tuple[str, ...]
    head: str = "Tea "
    tail: str = ""
    column: str = ""  # that is filled too

    def title(self, length, first_number=1):
        room = length - len(self.head) - len(self.tail)
        return self.head + self._filled(room, first_number) + self.tail

    def row(self, length):
        row = {"title": self.title(length)}
        if self.column:
            row[self.column] = self._filled(length * MAX_CHARACTERS[self.column] // LIMIT, 1)
        return row

    def _filled(self, length, first_number):
        numbers = count(first_number)
        text = ""
        for at, motif in enumerate(self.motifs, start=1):
            end = length * at // len(self.motifs)
            while len(text) < end:
                number = next(numbers)
                text += motif.replace("{n}", str(number)).replace("{w}", word_for(number))
        return text[:length]


def word_for(number):
    return "".join("bakodiretu"[int(digit)] for digit in f"{number:03}")


def random_cases(seed):
    rng = random.Random(seed)

    def motif():
        kinds = rng.choices(list(PIECES.values()), k=rng.choice((1, 1, 2, 2, 3)))
        return "".join(rng.choice(pieces) + rng.choice(("", " ")) for pieces in kinds)

    while True:
        motifs = tuple(motif() for _ in range(rng.choice((1, 1, 2))))
        yield Case(motifs, rng.choice(HEADS), rng.choice(TAILS), rng.choice(("", "", "", "brand", "size", "container")))


class CopyingNetwork:
    """Stands in for the pointer's network: it keeps every word, and writes as many as it may."""

    def assess(self, examples, search):
        counts = (len(example.as_is) for example in examples)
        return [Assessment(np.zeros((words, 1)), [0.9] * words, [0.1] * words) for words in counts]

    def generate(self, examples, search):
        choices = ([choice for choice in example.as_is if choice] for example in examples)
        return [
            [Hypothesis(tuple(each[at : at + search.max_length]), -3.0) for at in range(search.beam)]
            for each in choices
        ]


@cache
def pointer_writer():
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "[": 1, "]": 2}, "?"))
    tokenizer.post_processor = processors.BertProcessing(("]", 2), ("[", 1))
    lexicon = default_lexicon()
    settings = PointerSettings()
    maker = ExampleMaker(tokenizer, closed_list(lexicon), settings.max_pieces)
    return Writer(CopyingNetwork(), maker, reader_of(lexicon), settings.cover, settings.search, settings.sure)


def predict(task, system, rows):
    return Model.untrained(task, system, default_lexicon()).predict(rows)


def listings_of(case, length):
    """Two that nearly agree, and one with other numbers and words."""
    titles = (case.title(length), case.title(length - 7), case.title(length, first_number=40))
    return [{"product_id": "1", "title": title, "attributes": ""} for title in titles]


def three_products(case, length):
    """Enough to learn boilerplate from."""
    rows = listings_of(case, length)
    return predict(PRODUCT, "consensus", [row | {"product_id": at} for at, row in enumerate(rows)])


def baselines(rows):
    return [predict(PRODUCT, system, rows) for system in ("most-frequent", "slot-values")]


def around_fusion(rows):
    listings = Listings(rows)
    written = " ".join(rows[0]["title"].split()[:20])[:100]
    evidence = evidence_of(listings, default_lexicon())
    return summary_of(without_strays(listings)), doubts([written], listings), repaired(written, evidence, frozenset())


def around_the_judge(rows):
    listings = Listings(rows)
    return [(features(title, listings), marked_words(title, listings)) for title in listings.titles]


# With the number of titles that each reads.
PATHS = {
    "rules": (1, lambda case, length: predict(VOICE, "rules", [case.row(length)])),
    "pointer": (1, lambda case, length: pointer_writer().write([case.row(length)])),
    "lone-listings": (3, three_products),
    "consensus": (3, lambda case, length: predict(PRODUCT, "consensus", listings_of(case, length))),
    "baselines": (6, lambda case, length: baselines(listings_of(case, length))),
    "fusion": (3, lambda case, length: around_fusion(listings_of(case, length))),
    "quality": (3, lambda case, length: around_the_judge(listings_of(case, length))),
}


def seconds(path, case, length):
    """For one title. To time a case again, take another length: what was read is remembered."""
    titles, run = PATHS[path]
    return cpu_seconds(lambda: run(case, length)) / titles


def cpu_seconds(work):
    gc.disable()  # a collection costs more than most titles, and falls on any of them
    try:
        started = time.thread_time()  # other threads, such as Prefect's, work when they like
        work()
        return time.thread_time() - started
    finally:
        gc.enable()


def warm_up(path):
    """Loads the word lists and the libraries."""
    seconds(path, Case(("<b>Käse</b> {w} ",)), 60)
    foreign_language("Trinkflasche Edelstahl auslaufsicher")


def main(cases=200, seed=0, *paths):
    for path in paths or PATHS:
        warm_up(path)
        timed = [(seconds(path, case, LIMIT), case) for case in islice(random_cases(int(seed)), int(cases))]
        timed.sort(reverse=True)
        print(f"{path}: median {timed[len(timed) // 2][0] * 1000:.0f} ms")
        for whole, case in timed[:8]:
            quarter = seconds(path, case, LIMIT // 4)
            print(f"{whole * 1000:8.0f} ms, {whole / quarter:4.1f} times that of a quarter: {tuple(case)!a}")


if __name__ == "__main__":
    main(*sys.argv[1:])
