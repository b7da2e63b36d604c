"""The metrics of a judge. They are worked out from the shares of the four kinds of verdict, and given in percent."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from shelftalk.core.metrics import SPEED, Metrics, Scores, by_system
from shelftalk.core.question import named_issues
from shelftalk.core.results import Judgement
from shelftalk.data.rows import Row
from shelftalk.tasks.quality.issues import ISSUES

# Each kind of verdict, as the label and what the judge says. 1 is good.
_KINDS = {"true_good": (1, 1), "false_good": (0, 1), "false_bad": (1, 0), "true_bad": (0, 0)}


def score(rows: Sequence[Row], served: Sequence[Judgement]) -> Scores:
    pairs = [(int(row["good"]), int(output.good)) for row, output in zip(rows, served, strict=True)]
    return {
        **{name: [pair == kind for pair in pairs] for name, kind in _KINDS.items()},
        "correct": [label == verdict for label, verdict in pairs],
        "brier": [(label - output.confidence) ** 2 for (label, _), output in zip(pairs, served, strict=True)],
        "first_issue_right": [_first_issue_right(row, output) for row, output in zip(rows, served, strict=True)],
        **_issue_scores(rows, served),
    }


def summarize(means: Mapping[str, float]) -> dict[str, float]:
    true_good, false_good, false_bad, true_bad = (means[name] for name in _KINDS)
    wrong = false_good + false_bad
    called_good = true_good + false_good
    called_bad = true_bad + false_bad
    labelled_good = true_good + false_bad
    labelled_bad = true_bad + false_good
    spread = called_good * labelled_good * labelled_bad * called_bad
    f1_good = _percent(2 * true_good, 2 * true_good + wrong)
    f1_bad = _percent(2 * true_bad, 2 * true_bad + wrong)
    return {
        "mcc": _percent(true_good * true_bad - false_good * false_bad, math.sqrt(spread)),
        "f1": (f1_good + f1_bad) / 2,
        "f1_good": f1_good,
        "precision_good": _percent(true_good, called_good),
        "recall_good": _percent(true_good, labelled_good),
        **{name: value for name, value in means.items() if name not in _KINDS},
    }


METRICS = Metrics(
    main="mcc",
    chosen_by=("mcc",),
    per_item="correct",
    headline=("mcc", "f1", "f1_good", "precision_good", "brier"),
    plotted=("mcc", "f1", "f1_good", "precision_good", "brier", SPEED),
    # Camargo de Souza et al. (2018)
    published=by_system(
        ("mcc", "f1", "f1_good"),
        {
            "majority": (0, 35.8, 0),
            "rf-bow": (31.5, 61.1, 66.8),
            "rf-features": (34.6, 67.0, 65.5),
            "rf-bow-features": (40.8, 69.9, 69.0),
            "bilstm": (34.6, 64.1, 67.8),
            "bilstm-features": (44.7, 71.7, 71.2),
        },
    ),
    summarize=summarize,
)


def _percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def _first_issue_right(row: Row, output: Judgement) -> float:
    """Counted where both the label and the judge name an issue."""
    labelled = named_issues(row["issues"]) & ISSUES.keys()
    named = _in_the_rubric(output)
    return named[0] in labelled if labelled and named else math.nan


def _issue_scores(rows: Sequence[Row], served: Sequence[Judgement]) -> Scores:
    """Each issue's precision and recall, for a judge that names issues."""
    named = [_in_the_rubric(output) for output in served]
    if not any(named):
        return {}
    scores: dict[str, list[float]] = defaultdict(list)
    for row, its_named in zip(rows, named, strict=True):
        labelled = named_issues(row["issues"]) & ISSUES.keys()
        is_known = bool(labelled) or row["good"] == "1"  # a bad title whose label names no issue may have any
        for issue in ISSUES:
            scores[f"{issue}_precision"].append(issue in labelled if is_known and issue in its_named else math.nan)
            scores[f"{issue}_recall"].append(issue in its_named if issue in labelled else math.nan)
    return {name: values for name, values in scores.items() if not all(map(math.isnan, values))}


def _in_the_rubric(output: Judgement) -> list[str]:
    """A policy's findings have no labels."""
    return [issue for issue in output.issues if issue in ISSUES]
