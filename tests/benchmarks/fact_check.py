"""Measures the fact check on a labelled catalog: python -m tests.benchmarks.fact_check FILE

It should accept the labels, and refuse them once a number, a unit or the brand is swapped for another.
"""

import random
import re
import sys
from statistics import fmean

from shelftalk.data.read import Source
from shelftalk.data.settings import FileSettings
from shelftalk.tasks.voice.checks.fact_check import faults
from shelftalk.text.lexicon import default_lexicon
from shelftalk.text.reader import Reader

UNITS = ["fluid ounce", "ounce", "pound", "gallon", "quart", "liter", "milliliter", "gram", "kilogram", "milligram"]
UNITS += ["inch", "foot", "watt", "volt", "count", "percent"]
NUMBER = re.compile(r"(?<![\w.-])\d+(?:\.\d+)?(?![\w-]|\.\d)")
UNIT = re.compile(rf"(?<=\d )({'|'.join(UNITS)})(?=s?\b)")


def swap_one(pattern, label, others, rng):
    """Half of the time for another of the title's own, which is the harder case."""
    found = list(pattern.finditer(label))
    if not found:
        return None
    old = rng.choice(found)
    own = [match[0] for match in found if match[0] != old[0]]
    new = rng.choice(own if own and rng.random() < 0.5 else [other for other in others if other != old[0]])
    return label[: old.start()] + new + label[old.end() :]


def catch_rates(rows, reader, rng):
    """For each kind, the share that came out right and how many were tried. Only accepted labels are swapped."""

    def brand_of(row):
        return (row.get("true_brand") or row.get("brand", "")).lower().replace("&", "and")

    numbers = [number for row in rows for number in NUMBER.findall(row["voice_title"])]
    brands = sorted({brand_of(row) for row in rows} - {""})
    results = {"accepted": [], "number": [], "unit": [], "brand": []}
    for row in rows:
        given, label, brand = reader.read(row), row["voice_title"], brand_of(row)
        results["accepted"].append(not faults(label, given, reader))
        swapped = {
            "number": swap_one(NUMBER, label, numbers, rng),
            "unit": swap_one(UNIT, label, UNITS, rng),
            "brand": brand and swap_one(re.compile(rf"\b{re.escape(brand)}\b"), label, brands, rng),
        }
        for kind, title in swapped.items():
            if title and results["accepted"][-1]:
                results[kind].append(bool(faults(title, given, reader)))
    return {kind: (fmean(values), len(values)) for kind, values in results.items() if values}


if __name__ == "__main__":
    labelled = list(Source(sys.argv[1], FileSettings(), ["title", "voice_title"]))
    for kind, (share, tried) in catch_rates(labelled, Reader(default_lexicon()), random.Random(0)).items():
        print(f"{'labels accepted' if kind == 'accepted' else f'{kind} swaps caught'}: {share:.2%} of {tried:,}")
