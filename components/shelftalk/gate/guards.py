"""What the gate measures without people. It runs the models, so it is done before any lock is taken."""

from collections.abc import Sequence
from dataclasses import dataclass

from shelftalk.catalog.rows import COLUMNS
from shelftalk.catalog.split import group
from shelftalk.evaluation.report import evaluate_model
from shelftalk.gate.history import Champions
from shelftalk.gate.opening import dataset_of, trained_on
from shelftalk.gate.rules import Rule, State, category_rule, share_at_most
from shelftalk.gate.settings import Limits
from shelftalk.model import Model
from shelftalk.review.draw import outputs_of
from shelftalk.review.rounds import open_round, progress
from shelftalk.system import Row
from shelftalk.text.clean import one_line

_FEWEST_TO_MEASURE = 20  # validation rows; among fewer, a single fallback would be over 5%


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
    # With few labels or none, facts and fallbacks can still be counted, on the round's products.
    unlabelled = task.items([dict.fromkeys(COLUMNS, "") | row for rows in products for row in rows])
    rules = []
    if task.invention_metric:
        too_few = len(validation) < _FEWEST_TO_MEASURE
        report = evaluate_model(model, [*validation, *unlabelled] if too_few else validation)
        invented, fallback = (report.metrics.get(name) for name in (task.invention_metric, "fallback"))
        rules.append(share_at_most("Invented facts as served", "guard_invented", invented, limits.max_invented))
        rules.append(share_at_most("Fallbacks", "guard_fallback", fallback, limits.max_fallback))
    if "champion" in round_.versions:
        leads = _leads(champions, model, round_.versions["champion"], validation) if validation else {}
        rules.append(category_rule(leads, limits))
    else:
        rules.append(Rule("Categories clearly worse", State.SKIPPED, "there is no other to compare with"))
    return Guards(round_.id, changed, rules)


def _leads(champions: Champions, challenger: Model, champion: int, rows: Sequence[Row]) -> dict[str, list[float]]:
    """By category, on the rows that the champion did not train on: it would be right on those by memory."""
    version, metric = champions.version(champion), champions.task.item_metric
    seen = trained_on(champions.task, version)
    ours = evaluate_model(challenger, rows)
    theirs = evaluate_model(champions.registry.load(version), rows)
    leads: dict[str, list[float]] = {}
    for row, lead in zip(rows, (ours.titles[metric] - theirs.titles[metric]).sort_index(), strict=True):
        if group(row) not in seen:
            leads.setdefault(one_line(row["category"])[:60] or "(none)", []).append(lead)
    return leads
