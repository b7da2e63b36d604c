"""Spoken titles: ours beside the peers."""

from statistics import median

from shelftalk.data.rows import PRODUCT_COLUMNS, SAMPLE
from shelftalk.tasks.voice.systems.pointer.settings import PointerSettings
from shelftalk.tasks.voice.task import VOICE
from tests.benchmarks.speed import limit, report
from tests.benchmarks.speed.catalog import different_products
from tests.benchmarks.speed.track import PLAIN, Result
from tests.benchmarks.speed.trainings import read_examples

POINTER = "ebert-pointer"
_GOOD_ENOUGH = 0.95
_COLD_STARTS = 5


def run(track, trainings, labels, arguments, config):
    settings = config.system_settings(VOICE, POINTER)
    pointer, flan = trainings.ours(POINTER, settings), trainings.flan(arguments.flan_epochs)
    lengths = _until_good_enough(trainings, settings, arguments.shorter) | {settings.training.epochs: pointer}
    track.register(VOICE, POINTER, pointer.folder)
    products, own = different_products(arguments.catalog, arguments.titles)
    # The sample stands for another shop: a small model loses there first.
    test, sample = read_examples(VOICE, labels / "test.csv"), read_examples(VOICE, SAMPLE)
    test_file = track.file("test", [{column: row[column] for column in PRODUCT_COLUMNS} for row in test + sample])
    singles = track.file("singles", products[:1_000])

    def ours(name, model, share, prefix=()):
        rows = products[: round(share * len(products))]
        result = Result(name, len(rows), *track.generate(VOICE, model, track.file("catalog", rows), prefix))
        system = "rules" if model == "rules" else "ours"
        result.latencies = track.alone(system, pointer.folder, "--one-by-one", singles, prefix=prefix)[0]["latencies"]
        track.generate(VOICE, model, test_file, prefix)
        return result.score(VOICE, test, track.output, sample)

    def peer(name, function, folder, count, scored=True):
        files = ["--files", track.file("catalog", rows := products[:count]), track.output]
        files += ["--files", test_file, track.output] * scored
        found, gigabytes = track.alone(function, folder, "--one-by-one", singles, *files)
        result = Result(name, len(rows), found["seconds"][0], gigabytes, found["latencies"])
        return result.score(VOICE, test, track.output, sample) if scored else result

    # A slower system gets fewer titles, and the closest rival runs right after ours.
    results = [
        fast := ours(f"`{POINTER}`", POINTER, 1),
        peer("flan-t5-small, CTranslate2 int8", "flan_in_ctranslate2", flan.folder, 5_000),
        peer("flan-t5-small, transformers", "flan_in_transformers", flan.folder, 512),
        peer("The paper's size, transformers", "paper_size", pointer.folder, 128, scored=False),
        plain := ours(f"`{POINTER}`, plain path", POINTER, 0.1, PLAIN),
        ours("`rules`", "rules", 0.3),
    ]
    print(f"\n{len(products):,} different titles, of which {own:,} are the catalog's own; {len(test):,} test titles\n")
    facts = ("fact_check_passed", "invented_number", "same_numbers", "brand_kept")
    report.table(results, ("rougeL", "sample", "exact", *facts))
    report.agreement(fast, plain)
    report.plot(results, arguments.kept / "speed.png")
    starts = [track.command("say", row["title"], "--model", POINTER)[0] for row in products[:_COLD_STARTS]]
    print(f"`say` from a cold start: median {median(starts):.2f} s, slowest {max(starts):.2f} s")
    for epochs, stage in lengths.items():
        print(f"{epochs:g} epochs: {stage.result['seconds']:.0f} s, validation ROUGE-L {stage.result['val']:.4f}")
    print(f"flan-t5-small, {arguments.flan_epochs} epochs: {flan.result}")
    limit.describe(pointer.folder, products[:300], fast.rate)


def _until_good_enough(trainings, settings, lengths):
    """The rates fall to nothing at the end, so each number of epochs is a training of its own."""
    tried = {}
    for epochs in sorted(lengths):
        values = settings.model_dump()
        values["training"]["epochs"] = epochs
        tried[epochs] = trainings.ours(POINTER, PointerSettings.parse(values))
        if tried[epochs].result["val"] >= _GOOD_ENOUGH:
            break
    return tried
