"""The time and memory of one process on many listings, whose products' rows are scattered all over the file.

python -m tests.benchmarks.large_listings LISTINGS.csv [ROWS]

The file's products are repeated under new ids, each copy with a word of its own, so that no title is computed twice.
"""

import csv
import random
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.large_catalog import measure
from tests.helpers import read_csv

COMMANDS = (["generate", "product", "--model", "consensus"], ["check", "--model", "policy"])


def write_listings(path, rows, count):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "product_id", "title"])
        for at in random.Random(0).sample(range(count), count):
            copy, place = divmod(at, len(rows))
            word = "".join(chr(ord("k") + int(digit)) for digit in str(copy))
            writer.writerow([at, f"{copy}-{rows[place]['product_id']}", f"{rows[place]['title']} {word}"])


def main():
    count = int(sys.argv[2]) if sys.argv[2:] else 1_000_000
    with tempfile.TemporaryDirectory() as folder:
        listings = Path(folder, "listings.csv")
        write_listings(listings, read_csv(Path(sys.argv[1])), count)
        for words in COMMANDS:
            files = [listings, "-o", Path(folder, "out.csv"), "--workspace", Path(folder, "workspace")]
            seconds, peak, said = measure(
                [sys.executable, "-m", "shelftalk_flows", *words, *files, "--set", "processes=1"]
            )
            print(f"{' '.join(words)}: {seconds:.0f} s, {peak:.2f} GB. {said.strip()}", flush=True)


if __name__ == "__main__":
    main()
