"""Stores a small shop made by a release, and that release's own answers, for test_release.py. The ratings are made up.

From the repository's root, with the release's code first on the path:

    mkdir /tmp/release && git archive COMMIT | tar -x -C /tmp/release
    PYTHONPATH=/tmp/release/components:/tmp/release/flows .venv/bin/python -m tests.release.keep

It writes VERSION.tar.xz and VERSION.json beside this file. Never write a kept release again with later code.
"""

import csv
import json
import os
import shutil
import sys
import tarfile
from pathlib import Path

import shelftalk
from shelftalk.data.listings.synthetic import synthetic_listings
from shelftalk.data.rows import PRODUCT_COLUMNS, SAMPLE
from shelftalk.tasks.table import TASKS
from tests.release.answers import BUILT_IN, best_candidates, command, planted_items, status, stored_pins, stored_ratings
from tests.tiny_bert import save_tiny_bert

HERE = Path(__file__).resolve().parent
# The voice networks train until they know their few titles well. A network that guesses has near ties between words,
# and another processor's rounding would break them another way.
CONFIG = """\
format: 1
extends: smoke
encoder: bert
systems:
  seq2seq: &recurrent
    training: &longer {epochs: null, steps: 600, examples_per_batch: 16, validate_every: 300, keep: last}
    search: &search {beam: 2, max_length: 28}
    size: {embedding: 24, width: 24, dropout: 0}
    rate: 0.02
  ptrnet: *recurrent
  ptrnet-coverage: {search: *search}
  bert: &summarizer
    training: *longer
    search: *search
    decoder: &decoder {dropout: 0}
    decoder_base: 0.1
    decoder_warmup: 50
  ebert: *summarizer
  transformer: {training: *longer, search: *search, encoder: *decoder, decoder: *decoder, base: 0.1, warmup: 50}
  ebert-pointer: {training: *longer, search: *search, decoder_rate: 0.01}
  bilstm: &bilstm {trials: 0, embedding: 8, width: 8, hidden: 8}
  bilstm-features: *bilstm
review:
  voice: {products: 6, raters: 2, extension: 0}
  trial: {products: 6, raters: 1, extension: 0}
gate:
  voice: {max_fallback: 1, max_invented: 1}
  quality: {floor: 0}
refresh: {catalog: catalog.csv, listings: listings.csv, output: titles}
"""
WORDS = """\
format: 1
units:
  bushel: {kind: size, written: [bu]}
abbreviations:
  strwb: strawberry
"""
WITH_OWN_WORDS = {"title": "Acme Strwb Corn 2 bu"}
SIMPLE_GROCERIES = ("s0045", "s0076", "s0114")  # of the sample, and on its train side
PRODUCTS = 120
PRODUCTS_WITH_LISTINGS = 60
LISTINGS_ASKED = 24
CORRECTIONS = 3  # those that pass the fact check become pins


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def write_inputs():
    sample = read_csv(SAMPLE)
    save_tiny_bert("bert", sample[:PRODUCTS])
    write_csv("catalog.csv", sample[:PRODUCTS])
    write_csv("listings.csv", synthetic_listings(sample, PRODUCTS_WITH_LISTINGS, seed=0))
    Path("shop.yaml").write_text(CONFIG)
    Path("words.yaml").write_text(WORDS)


def rate(task, rater, score, correct=False):
    """Gives every real title of the open round one score. With `correct`, a few also lose their last word."""
    command("review", "export", task, "-o", "sheet.csv")
    planted, low = planted_items(), "2" if task == "voice" else "bad"
    rows = [row | {"score": low if row["item"] in planted else score} for row in read_csv("sheet.csv")]
    if correct:
        for row in [row for row in rows if row["item"] not in planted][:CORRECTIONS]:
            row["correction"] = row["title"].rpartition(" ")[0]
    write_csv("sheet.csv", rows)
    command("review", "import", task, "sheet.csv", "--rater", rater)
    Path("sheet.csv").unlink()


def use_the_shop():
    command("run", "--catalog", "catalog.csv", "--listings", "listings.csv")

    command("review", "open", "voice", "--model", "ebert-pointer")
    rate("voice", "ann", "5", correct=True)
    rate("voice", "bo", "4")
    command("promote", "voice", "--by", "cy")

    command("review", "open", "product", "--trial", "--model", "most-frequent")
    rate("product", "ann", "good", correct=True)
    command("promote", "product", "--by", "cy")

    command("review", "open", "quality", "--trial", "--model", "rf-bow-features")
    rate("quality", "ann", "1")
    command("promote", "quality", "--by", "cy")

    # A challenger with the user's own words, whose round is left half rated.
    command("train", "voice", "--data", "catalog.csv", "--system", "rules", "--set", "words=words.yaml")
    command("review", "open", "voice")
    rate("voice", "ann", "4")

    command("refresh")


def collect_answers():
    groceries = [row for row in read_csv("catalog.csv") if row["id"] in SIMPLE_GROCERIES]
    groceries = [{column: row[column] for column in PRODUCT_COLUMNS} for row in groceries]
    listings = read_csv("listings.csv")[:LISTINGS_ASKED]
    found = status()
    versions = []
    for task, standing in found["tasks"].items():
        for version in reversed(standing["versions"]):
            model = shelftalk.load(task, version["version"], workspace="workspace")
            model.pins = {}  # they are asked for apart
            answer = {"task": task, "version": version["version"], "system": version["system"]}
            if task != "voice":
                answer |= {"inputs": "listings", "outputs": model.predict(listings)}
            elif version["system"] == "rules":
                answer |= {"inputs": "probes", "outputs": model.predict(TASKS[task].probes)}
            else:
                answer |= {"inputs": "groceries", "outputs": model.predict(groceries)}
                answer["candidates"] = best_candidates(model, groceries)
            versions.append(answer)
    [own_words] = shelftalk.load("voice", "challenger", workspace="workspace").predict([WITH_OWN_WORDS])
    return {
        "status": found,
        "ratings": stored_ratings(),
        "pins": stored_pins(),
        "own_words": {"input": WITH_OWN_WORDS, "voice_title": own_words["voice_title"]},
        "inputs": {"probes": TASKS["voice"].probes, "groceries": groceries, "listings": listings},
        "versions": versions,
    }


def worth_keeping(entry):
    """Leaves out what is safe to delete, the plots, the base encoder, and the names of the files' owner."""
    path = Path(entry.name)
    disposable = ("bert", "stages", "checkpoints", "logs", "prefect-", "__pycache__")
    if path.suffix in (".png", ".lock") or any(part.startswith(disposable) for part in path.parts):
        return None
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def pack(archive):
    with tarfile.open(archive, "w:xz") as packed:
        for path in sorted(Path().iterdir()):
            packed.add(path, filter=worth_keeping)


def main():
    archive = HERE / f"{shelftalk.__version__}.tar.xz"
    if archive.exists():
        sys.exit(f"{archive.name} is kept already")
    if Path(shelftalk.__file__).is_relative_to(HERE.parent.parent):
        sys.exit("put an export of the release on PYTHONPATH: this checkout's path would be stored in the models")
    BUILT_IN.mkdir()
    os.chdir(BUILT_IN)
    write_inputs()
    use_the_shop()
    answers = json.dumps(collect_answers(), indent=1, ensure_ascii=False)
    (HERE / f"{shelftalk.__version__}.json").write_text(answers + "\n", encoding="utf-8")
    pack(archive)
    shutil.rmtree(BUILT_IN)


if __name__ == "__main__":
    main()
