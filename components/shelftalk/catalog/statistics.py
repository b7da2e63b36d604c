"""The data statistics of the two papers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, median

from shelftalk.catalog.rows import PRODUCT_COLUMNS
from shelftalk.text.clean import loose_words, plain


def word_statistics(rows: Sequence[Mapping[str, str]]) -> dict[str, float]:
    """Means over rows. The source is the title with its brand, container and size."""
    sources = [loose_words(plain(" ".join(row[column] for column in PRODUCT_COLUMNS))) for row in rows]
    pairs = [(s, loose_words(row["voice_title"])) for s, row in zip(sources, rows, strict=True) if row["voice_title"]]
    counts = {
        "source_words": [len(source) for source in sources],
        "source_unique_words": [len(set(source)) for source in sources],
        "target_words": [len(target) for _, target in pairs],
        "target_unique_words": [len(set(target)) for _, target in pairs],
        "target_new_words": [len(set(target) - set(source)) for source, target in pairs],
    }
    return {name: fmean(values) for name, values in counts.items() if values}


def listing_statistics(rows: Sequence[Mapping[str, str]]) -> dict[str, float]:
    sizes = list(Counter(row["product_id"] or row["id"] for row in rows).values())
    found = {"products": len(sizes), "median_listings": median(sizes), "mean_listings": fmean(sizes)}
    labels = [row["good"] == "1" for row in rows if row["good"]]
    return found | {"most_listings": max(sizes)} | ({"good_share": fmean(labels)} if labels else {})
