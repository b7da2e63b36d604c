"""What the gate measures without people. It runs the models, so it is done before any lock is taken."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shelftalk.core.limits import Limits
from shelftalk.core.model import Model
from shelftalk.core.task import WritingTask
from shelftalk.data.label_source import is_model_labelled
from shelftalk.data.model_labels import count_model_labels
from shelftalk.data.rows import COLUMNS, Row, Rows
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.rules import Rule, RuleState, comparison_rules, share_at_most
from shelftalk.lifecycle.gate.tries import Try, earlier_tries
from shelftalk.lifecycle.review.rounds import open_round, progress
from shelftalk.registry.version import Version
from shelftalk.training.comparison import held_out_rows, labelled_by_people, leads_by_category, validation_of
from shelftalk.training.evaluation.paired import FEWEST_TO_MEASURE
from shelftalk.training.evaluation.report import evaluate_model


@dataclass(frozen=True)
class Guards:
    round_id: int
    changed_titles: int  # that the challenger no longer writes as they were rated
    tries: list[Try]  # its earlier rounds
    rules: list[Rule]


def measure_guards(champions: Champions, limits: Limits) -> Guards | None:
    """Gives None unless the task's open round has all its ratings."""
    task = champions.task
    with champions.reviews.transaction() as session:
        round_ = open_round(session, task.name)
        if round_ is None or not progress(round_).complete:
            return None
    version = champions.version(round_.versions["challenger"])
    model = champions.registry.load(version)
    rated = champions.queries.round_outputs(round_.id)

    rules = _fact_rules(model, validation_of(task, champions.registry, version), rated.products, limits)
    champion = round_.versions.get("champion")
    if champion and champion != version.number:
        rules += _rules_against(champions, version, champions.version(champion), limits)
    else:
        rules += comparison_rules(None, task.metrics.per_item, limits)
    return Guards(
        round_id=round_.id,
        changed_titles=rated.count_changed(model),
        tries=earlier_tries(champions, model, leave_out=round_.id),
        rules=rules,
    )


def _rules_against(champions: Champions, version: Version, champion: Version, limits: Limits) -> list[Rule]:
    task = champions.task
    rows = held_out_rows(task, champions.tracker, [version, champion]).rows
    leads = leads_by_category(task, champions.tracker, version, champion, rows)
    overall, categories = comparison_rules(leads, task.metrics.per_item, limits)
    model_labelled = count_model_labels(rows, task.label).in_words("references")
    if model_labelled and overall.state != RuleState.SKIPPED:
        overall = replace(overall, figure=f"{overall.figure}; {model_labelled}")
    return [overall, categories]


def _fact_rules(model: Model, validation: Sequence[Row], products: Sequence[Rows], limits: Limits) -> list[Rule]:
    task = model.task
    if not isinstance(task, WritingTask):
        return []
    # A number counts as invented unless the input or the reference has it, and a model's reference must excuse none.
    items = [{**row, task.label: ""} if is_model_labelled(row, task.label) else row for row in validation]
    # The products that a teacher labelled, or that people pinned, are no fair sample of the catalog.
    if len(labelled_by_people(task, validation)) < FEWEST_TO_MEASURE:
        # With few labels or none, facts and fallbacks can still be counted, on the round's products.
        items += task.items([dict.fromkeys(COLUMNS, "") | row for rows in products for row in rows])
    metrics = evaluate_model(model, items).metrics
    invented = metrics.get(task.invention_metric)
    return [
        share_at_most("Invented facts as served", "guard_invented", invented, limits.max_invented),
        share_at_most("Fallbacks", "guard_fallback", metrics.get("fallback"), limits.max_fallback),
    ]
