"""Spoken titles: ours beside the peers."""

from statistics import fmean, median

from shelftalk.data.rows import PRODUCT_COLUMNS
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import default_lexicon
from tests.benchmarks.large_catalog import refresh_twice
from tests.benchmarks.soundness import are_sound, can_be_judged
from tests.benchmarks.speed import limit, report
from tests.benchmarks.speed.catalog import mixed_products
from tests.benchmarks.speed.track import PLAIN, Result
from tests.benchmarks.speed.trainings import read_examples

POINTER = "ebert-pointer"
_COLD_STARTS = 5


def run(track, trainings, arguments, config):
    full, pointer = trainings.full_and_served(POINTER, config.system_settings(VOICE, POINTER))
    flan = trainings.flan(arguments.flan_epochs)
    labels = arguments.voice[0] / "train.csv"
    versions = {stage.folder: track.register(VOICE, POINTER, stage.folder, labels) for stage in (full, pointer)}
    products, own = mixed_products(arguments.catalog, arguments.titles)
    tests = {folder / "test.csv": read_examples(VOICE, folder / "test.csv") for folder in arguments.voice}
    test = [row for rows in tests.values() for row in rows]
    test_file = track.file("test", [{column: row[column] for column in PRODUCT_COLUMNS} for row in test])
    singles = track.file("singles", products[:1_000])

    def with_scores(result):
        result.score(VOICE, test, track.output)
        result.quality |= _scores_by_file(tests, result.titles, arguments.faults)
        return result

    def ours(name, folder, share, prefix=()):
        """With no folder, `rules`."""
        model = str(versions[folder]) if folder else "rules"
        rows = products[: round(share * len(products))]
        result = Result(name, len(rows), *track.generate(VOICE, model, track.file("catalog", rows), prefix))
        system = ("ours", folder) if folder else ("rules", "")
        result.latencies = track.alone(*system, "--one-by-one", singles, prefix=prefix)[0]["latencies"]
        track.generate(VOICE, model, test_file, prefix)
        return with_scores(result)

    def peer(name, function, folder, count, scored=True):
        rows = products[:count]
        files = ["--files", track.file("catalog", rows), track.output]
        if scored:
            files += ["--files", test_file, track.output]
        found, gigabytes = track.alone(function, folder, "--one-by-one", singles, *files)
        result = Result(name, len(rows), found["seconds"][0], gigabytes, found["latencies"])
        return with_scores(result) if scored else result

    # A slower system gets fewer titles, and the closest rival runs right after ours.
    results = [
        fast := ours(f"`{POINTER}`", pointer.folder, 1),
        peer("flan-t5-small, CTranslate2 int8", "flan_in_ctranslate2", flan.folder, 5_000),
        peer("flan-t5-small, transformers", "flan_in_transformers", flan.folder, 512),
        peer("The paper's size, transformers", "paper_size", pointer.folder, 128, scored=False),
        ours(f"`{POINTER}`, no student", full.folder, 1),
        plain := ours(f"`{POINTER}`, plain path", pointer.folder, 0.2, PLAIN),
        ours("`rules`", None, 1),
    ]
    print(f"\n{len(products):,} different titles, of which {own:,} are the catalogs' own; {len(test):,} test titles\n")
    faithfulness = "sound" if "sound" in fast.quality else "facts_kept"
    report.table(results, (faithfulness, *map(_rouge_name, tests), "invented_number"))
    report.agreement(fast, plain)
    report.plot(results, faithfulness, arguments.kept / "speed.png")
    starts = [track.command("say", row["title"], "--model", POINTER)[0] for row in products[:_COLD_STARTS]]
    print(f"`say` from a cold start: median {median(starts):.2f} s, slowest {max(starts):.2f} s")
    print(f"`{POINTER}`: the full network {full.result}, and then its student {pointer.result}")
    print(f"flan-t5-small, {arguments.flan_epochs} epochs: {flan.result}")
    limit.describe(pointer.folder, products[:: max(1, len(products) // 300)], fast.rate)
    refresh_twice(arguments.titles, track.scratch, track.scratch / "no-champion")
    track.make_champion(VOICE, versions[pointer.folder])
    refresh_twice(arguments.titles, track.scratch, track.workspace.root)


def _scores_by_file(tests, titles, faults):
    """ROUGE-L on each file, and the share of sound titles in those that can be judged."""
    remaining = iter(titles)
    scores = {}
    sound = []
    for file, rows in tests.items():
        written = [next(remaining) for _ in rows]
        scores[_rouge_name(file)] = fmean(VOICE.score_titles(rows, written, default_lexicon())["rougeL"])
        if faults and can_be_judged(file):
            sound += are_sound(faults, file, [row["id"] for row in rows], written)
    if sound:
        scores["sound"] = fmean(sound)
    return scores


def _rouge_name(file):
    return f"ROUGE-L, {file.parent.name}"
