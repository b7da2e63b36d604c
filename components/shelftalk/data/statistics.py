"""The data statistics of the two papers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean, median

from shelftalk.data.rows import PRODUCT_COLUMNS
from shelftalk.text.clean import plain, token_words

MEASURED_COLUMNS = ("id", "product_id", *PRODUCT_COLUMNS, "voice_title", "good")


def word_statistics(rows: Iterable[Mapping[str, str]]) -> dict[str, float]:
    """Means over rows. The source is the title with its brand, container and size."""
    sums: Counter[str] = Counter()
    counted: Counter[str] = Counter()
    for row in rows:
        source = _words(plain(" ".join([row[column] for column in PRODUCT_COLUMNS])))
        counts = {"source_words": len(source), "source_unique_words": len(set(source))}
        if row["voice_title"]:
            target = _words(row["voice_title"])
            counts |= {"target_words": len(target), "target_unique_words": len(set(target))}
            counts["target_new_words"] = len(set(target) - set(source))
        for name, count in counts.items():
            sums[name] += count
            counted[name] += 1
    return {name: sums[name] / count for name, count in counted.items()}


def _words(text: str) -> list[str]:
    """Its `loose_words`, by way of their cache for each token."""
    return [word for token in text.split() for word in token_words(token)]


def listing_statistics(rows: Iterable[Mapping[str, str]]) -> dict[str, float]:
    listings_by_product: Counter[str] = Counter()
    labels = []
    for row in rows:
        listings_by_product[row["product_id"] or row["id"]] += 1
        if row["good"]:
            labels.append(row["good"] == "1")
    sizes = list(listings_by_product.values())
    found = {
        "products": len(sizes),
        "median_listings": median(sizes),
        "mean_listings": fmean(sizes),
        "most_listings": max(sizes),
    }
    if labels:
        found["good_share"] = fmean(labels)
    return found
