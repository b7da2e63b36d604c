"""How a product model copes with strays, and how its time grows with a product's listings.

python -m tests.benchmarks.listings LISTINGS.csv [--model REF] [--workspace DIR]
"""

import argparse
import random
import time
from statistics import fmean

import shelftalk
from shelftalk.catalog.read import read_rows
from shelftalk.catalog.rows import LISTINGS
from shelftalk.product.scoring import sentence_bleu
from shelftalk.product.task import PRODUCT


def with_strays(products, rng):
    """A fifth of all listings are swapped for those of other products of the same category."""
    rows = []
    for product in products:
        others = [other for other in products if other["category"] == product["category"] and other is not product]
        for row in product["listings"].rows:
            stray = others and rng.random() < 0.2
            rows.append(row | {"title": rng.choice(rng.choice(others)["listings"].titles)} if stray else row)
    return rows


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("file")
    parser.add_argument("--model", default="challenger")
    parser.add_argument("--workspace")
    arguments = parser.parse_args()
    model = shelftalk.load("product", arguments.model, workspace=arguments.workspace)
    rows = read_rows(arguments.file, {}, PRODUCT.required, table=LISTINGS)
    products = [product for product in PRODUCT.examples(rows) if len(product["listings"]) >= 3]

    def bleu(listings):
        pairs = zip(model.predict(listings), products, strict=True)
        return fmean(sentence_bleu(output["product_title"], product["product_title"]) for output, product in pairs)

    clean = bleu([row for product in products for row in product["listings"].rows])
    swapped = [bleu(with_strays(products, random.Random(seed))) for seed in range(3)]
    print(f"{len(products)} products: sBLEU {clean:.1f}; with strays {', '.join(f'{each:.1f}' for each in swapped)}")

    titles = max((product["listings"].titles for product in products), key=len)
    for count in (50, 500, 5_000):
        many = [{"product_id": "1", "title": f"{titles[n % len(titles)]} sku{n}"} for n in range(count)]
        started = time.perf_counter()
        [output] = model.predict(many)
        print(f"{count:>5,} listings: {time.perf_counter() - started:.2f} s, {output['product_title']}")


if __name__ == "__main__":
    main()
