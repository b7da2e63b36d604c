"""How a product model copes with strays, and how its time grows with a product's listings.

python -m tests.benchmarks.listings LISTINGS.csv [--model REF] [--workspace DIR]
"""

import argparse
import random
import time
from statistics import fmean

import shelftalk
from shelftalk.data.read import Source
from shelftalk.data.rows import LISTINGS
from shelftalk.data.settings import FileSettings
from shelftalk.tasks.product.metrics import sentence_bleu
from shelftalk.tasks.product.task import PRODUCT


def a_fifth(count, rng):
    return rng.sample(range(count), round(count / 5))


def one_chance_in_five(count, rng):
    """A small product can lose most of its listings, or all."""
    return [at for at in range(count) if rng.random() < 0.2]


def with_strays(products, rng, pick, alike):
    """The picked listings are swapped for those of other products: if `alike`, of the same category."""
    rows = []
    for product in products:
        others = [p for p in products if p is not product and (not alike or p["category"] == product["category"])]
        picked = pick(len(product["listings"]), rng) if others else []
        for at, row in enumerate(product["listings"].rows):
            rows.append(row | {"title": rng.choice(rng.choice(others)["listings"].titles)} if at in picked else row)
    return rows


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("file")
    parser.add_argument("--model", default="challenger")
    parser.add_argument("--workspace")
    arguments = parser.parse_args()
    model = shelftalk.load("product", arguments.model, workspace=arguments.workspace)
    rows = list(Source(arguments.file, FileSettings(), table=LISTINGS))
    products = [product for product in PRODUCT.examples(rows) if len(product["listings"]) >= 3]

    def bleu(listings):
        pairs = zip(model.predict(listings), products, strict=True)
        return fmean(sentence_bleu(output["product_title"], product["product_title"]) for output, product in pairs)

    clean = bleu([row for product in products for row in product["listings"].rows])
    print(f"{len(products)} products: sBLEU {clean:.1f}")
    for pick, alike in ((a_fifth, False), (a_fifth, True), (one_chance_in_five, True)):
        swapped = fmean(bleu(with_strays(products, random.Random(seed), pick, alike)) for seed in range(2))
        print(f"{pick.__name__}, from {'the same' if alike else 'any'} category: loses {clean - swapped:.1f}")

    titles = max((product["listings"].titles for product in products), key=len)
    for count in (50, 500, 5_000):
        many = [{"product_id": "1", "title": f"{titles[n % len(titles)]} sku{n}"} for n in range(count)]
        started = time.perf_counter()
        [output] = model.predict(many)
        print(f"{count:>5,} listings: {time.perf_counter() - started:.2f} s, {output['product_title']}")


if __name__ == "__main__":
    main()
