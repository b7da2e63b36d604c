"""The quality task, and its table of systems."""

from collections.abc import Sequence
from typing import Any

from shelftalk.catalog.rows import LISTINGS
from shelftalk.listings.gather import each_listing
from shelftalk.listings.product import INPUTS
from shelftalk.quality.scoring import score, summarize
from shelftalk.system import Candidate, Row, Task
from shelftalk.text.lexicon import Lexicon

SYSTEMS = {
    "majority": "shelftalk.quality.majority:Majority",
    "rf-bow": "shelftalk.quality.forests:WordForest",
    "rf-features": "shelftalk.quality.forests:FeatureForest",
    "rf-bow-features": "shelftalk.quality.forests:Forest",
    "bilstm": "shelftalk.quality.bilstm:Bilstm",
    "bilstm-features": "shelftalk.quality.bilstm:FeatureBilstm",
    "ebert-judge": "shelftalk.quality.ebert_judge:EbertJudge",
    "policy": "shelftalk.quality.audit:Audit",
}


def _serve(rows: Sequence[Row], candidates: Sequence[Sequence[Candidate]], lexicon: Lexicon) -> list[dict[str, Any]]:
    return [{"good": int(c.text), "confidence": c.confidence, "issues": " ".join(c.issues)} for [c] in candidates]


QUALITY = Task(
    name="quality",
    model_name="title-quality",
    systems=SYSTEMS,
    untrained=("policy",),
    word_lists=("terms", "policy"),
    table=LISTINGS,
    inputs=INPUTS,
    label="good",
    more_labels=("issues",),
    outputs=("id", "title", "good", "confidence", "issues", "model"),
    shown=("title",),
    probes=(
        {"product_id": "1", "title": "Ferrum FD-200X 20V Cordless Drill"},
        {"product_id": "1", "title": "NEW!! ferrum fd200x drill FREE SHIPPING 4006381333931"},
        {"product_id": "1", "title": "20v drill drill cordless"},
        {"title": "Nimbo K7 Kettle, 1.7 L", "attributes": '{"brand": "Nimbo"}'},
    ),
    gather=each_listing,
    serve=_serve,
    reject=lambda reason: {"good": 0, "confidence": 0.0, "issues": f"rejected: {reason}"},
    score=score,
    summarize=summarize,
    main_metric="mcc",
    item_metric="correct",
    headline=("mcc", "f1", "f1_good", "precision_good", "brier"),
)
