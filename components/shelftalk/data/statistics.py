"""The data statistics of the two papers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean, median

from shelftalk.data.rows import PRODUCT_COLUMNS
from shelftalk.text.clean import loose_words, plain


def word_statistics(rows: Iterable[Mapping[str, str]]) -> dict[str, float]:
    """Means over rows. The source is the title with its brand, container and size."""
    sums: Counter[str] = Counter()
    counted: Counter[str] = Counter()
    for row in rows:
        source = loose_words(plain(" ".join(row[column] for column in PRODUCT_COLUMNS)))
        counts = {"source_words": len(source), "source_unique_words": len(set(source))}
        if row["voice_title"]:
            target = loose_words(row["voice_title"])
            counts |= {"target_words": len(target), "target_unique_words": len(set(target))}
            counts["target_new_words"] = len(set(target) - set(source))
        sums.update(counts)
        counted.update(counts.keys())
    return {name: sums[name] / count for name, count in counted.items()}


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
