"""What the gate measures without people. It runs the models, so it is done before any lock is taken."""

from collections.abc import Sequence
from dataclasses import dataclass

from shelftalk.catalog.rows import COLUMNS
from shelftalk.catalog.split import group
from shelftalk.evaluation.report import Report, evaluate_model
from shelftalk.gate.history import Champions
from shelftalk.gate.opening import dataset_of, trained_on
from shelftalk.gate.rules import Rule, State, category_rule, share_at_most
from shelftalk.gate.settings import Limits
from shelftalk.review.draw import outputs_of
from shelftalk.review.rounds import open_round, progress
from shelftalk.system import Row
from shelftalk.text.clean import one_line


@dataclass(frozen=True)
class Guards:
    round_id: int
    changed_titles: int  # that the challenger no longer writes as they were rated
    rules: list[Rule]


def measure_guards(champions: Champions, limits: Limits) -> Guards | None:
    """None unless a complete round is open."""
    task = champions.task
    with champions.reviews.transaction() as session:
        round_ = open_round(session, task.name)
        if round_ is None or not progress(round_).complete:
            return None
        products = [product.rows for product in round_.drawn]
    version = champions.version(round_.versions["challenger"])
    model = champions.registry.load(version)
    written = zip(round_.drawn, outputs_of(model, products), strict=True)
    changed = sum(product.outputs["challenger"] != output for product, output in written)

    validation = task.examples(dataset_of(version).labelled(task.label)["val"])
    # Without labels, facts and fallbacks can still be counted.
    unlabelled = task.items([dict.fromkeys(COLUMNS, "") | row for rows in products for row in rows])
    report = evaluate_model(model, validation or unlabelled)
    rules = []
    if task.invention_metric:
        invented, fallback = (report.metrics.get(name) for name in (task.invention_metric, "fallback"))
        rules.append(share_at_most("Invented facts as served", "guard_invented", invented, limits.max_invented))
        rules.append(share_at_most("Fallbacks", "guard_fallback", fallback, limits.max_fallback))
    if "champion" in round_.versions:
        leads = _leads(champions, round_.versions["champion"], validation, report) if validation else {}
        rules.append(category_rule(leads, limits))
    else:
        rules.append(Rule("Categories clearly worse", State.SKIPPED, "there is no other to compare with"))
    return Guards(round_.id, changed, rules)


def _leads(champions: Champions, champion: int, rows: Sequence[Row], ours: Report) -> dict[str, list[float]]:
    """By category, on the rows that the champion did not train on: it would be right on those by memory."""
    version, metric = champions.version(champion), champions.task.item_metric
    seen = trained_on(champions.task, version)
    theirs = evaluate_model(champions.registry.load(version), rows)
    leads: dict[str, list[float]] = {}
    for row, lead in zip(rows, (ours.titles[metric] - theirs.titles[metric]).sort_index(), strict=True):
        if group(row) not in seen:
            leads.setdefault(one_line(row["category"])[:60] or "(none)", []).append(lead)
    return leads
