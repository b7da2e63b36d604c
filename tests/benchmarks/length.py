"""Measures the length budget on a labelled catalog: python -m tests.benchmarks.length FILE [--titles F] [--words N...]

The titles are those of `rules`, or those of a file that `generate` wrote for FILE with no limit. Beside `voice_title`,
FILE may have the columns `product` (the noun), `keep` (needed phrases, separated by ";") and `true_brand`.
Times are CPU times.
"""

import re
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean

from shelftalk.common.batching import ROWS_AT_ONCE
from shelftalk.core.model import Model
from shelftalk.core.results import Title
from shelftalk.tasks.voice.length.fitting import fit_to_length
from shelftalk.tasks.voice.metrics.lost_facts import lost_facts, numbers
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.brands import brand_key
from shelftalk.text.clean import loose_words
from shelftalk.text.lexicon import default_lexicon
from tests.helpers import read_csv

NO_LIMIT = 1000
SIZES = {"extra": "x", "small": "s", "medium": "m", "large": "l"}
AMOUNT = re.compile(r"(?:an? )?(?:(?:[\d.]+|to|and|a|half|fluid|[a-z]+(?= of )|(?<=\d )[a-z]+|of) )*of (?:\d+ )?")


def stems(text):
    """The same for a singular and its plural, and for "extra large" and "xl"."""
    words = (re.sub(r"(?<=...)(?:ies|es|e|s|y)$", "", SIZES.get(word, word)) for word in loose_words(text))
    return re.sub(r"\bx (?=[sl]\b)", "x", f" {' '.join(words)} ")


def judge(row, title, max_words):
    """What the title keeps of the row's label."""
    label = row["voice_title"]
    brand = brand_key(row.get("true_brand") or row.get("brand", ""))
    amount = AMOUNT.match(label)
    found = {
        "fits": len(title.text.split()) <= max_words,
        "names the product": stems(row.get("product", "")).replace(" ", "") in stems(title.text).replace(" ", ""),
        "brand": brand in brand_key(title.text) or brand not in brand_key(label),
        "amounts": set(numbers(amount[0] if amount else "")) - {1} <= set(numbers(title.text)),
    }
    found["fits and names it"] = found["fits"] and found["names the product"]
    has_phrases = all(stems(phrase) in stems(title.text) for phrase in row.get("keep", "").split(";") if phrase)
    found["all kept"] = has_phrases and found["names the product"] and found["brand"] and found["amounts"]
    found["facts_kept"] = not lost_facts(title.text, label, row)
    found["confidence"] = title.confidence
    return found


def titles_in(path, rows):
    by_id = {output["id"]: output for output in read_csv(path)}
    outputs = (by_id[row["id"]] for row in rows)
    return [Title(each["voice_title"], float(each["confidence"]), each["status"], each["reason"]) for each in outputs]


def cost_beside_rules(rows, max_words):
    """The time that fitting takes, as a share of the time that `rules` takes to serve the same rows."""
    lexicon = default_lexicon().model_copy()  # so that no row has been read before
    rules = Model.untrained(VOICE, "rules", lexicon)
    fit_to_length({"title": "Tea"}, Title("a tea", 1), 1, lexicon)  # loads the word lists
    serving = fitting = 0
    for first in range(0, len(rows), ROWS_AT_ONCE):
        shard = rows[first : first + ROWS_AT_ONCE]
        start = time.process_time()
        titles = rules.serve(shard)
        served = time.process_time()
        for row, title in zip(shard, titles, strict=True):
            fit_to_length(row, title, max_words, lexicon)
        serving += served - start
        fitting += time.process_time() - served
    return fitting / serving


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--titles", type=Path)
    parser.add_argument("--words", type=int, nargs="+", default=[5, 8, 12])
    arguments = parser.parse_args()
    lexicon = default_lexicon()
    rows = read_csv(arguments.file)
    rules = Model.untrained(VOICE, "rules", lexicon)
    titles = titles_in(arguments.titles, rows) if arguments.titles else rules.serve(rows)
    for max_words in (NO_LIMIT, *arguments.words):
        pairs = zip(rows, titles, strict=True)
        judged = [judge(row, fit_to_length(row, title, max_words, lexicon), max_words) for row, title in pairs]
        shares = ", ".join(f"{name} {fmean(each[name] for each in judged):.1%}" for name in judged[0])
        print(f"{'no limit' if max_words == NO_LIMIT else f'{max_words} words'}: {shares}")
    if not arguments.titles:
        costs = (f"{cost_beside_rules(rows, max_words):.2f} at {max_words} words" for max_words in arguments.words)
        print(f"cost beside that of rules: {', '.join(costs)}")


if __name__ == "__main__":
    main()
