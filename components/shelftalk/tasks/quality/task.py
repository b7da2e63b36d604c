"""The quality task, and its table of systems."""

from shelftalk.core.api import Shapes
from shelftalk.core.limits import Limits
from shelftalk.core.task import JudgingTask
from shelftalk.data.listings.items import EachListing
from shelftalk.tasks.quality.api import Listing, Verdict
from shelftalk.tasks.quality.metrics import METRICS, score
from shelftalk.tasks.quality.review import QUESTION

SYSTEMS = {
    "majority": "shelftalk.tasks.quality.systems.majority:Majority",
    "rf-bow": "shelftalk.tasks.quality.systems.forests:WordForest",
    "rf-features": "shelftalk.tasks.quality.systems.forests:FeatureForest",
    "rf-bow-features": "shelftalk.tasks.quality.systems.forests:Forest",
    "bilstm": "shelftalk.tasks.quality.systems.bilstm:Bilstm",
    "bilstm-features": "shelftalk.tasks.quality.systems.bilstm:FeatureBilstm",
    "ebert-judge": "shelftalk.tasks.quality.systems.ebert_judge.system:EbertJudge",
    "policy": "shelftalk.tasks.quality.systems.audit:Audit",
}

QUALITY = JudgingTask(
    name="quality",
    model_name="title-quality",
    systems=SYSTEMS,
    untrained=("policy",),
    word_lists=("terms", "policy"),
    item_kind=EachListing(),
    label="good",
    probes=(
        {"product_id": "1", "title": "Ferrum FD-200X 20V Cordless Drill"},
        {"product_id": "1", "title": "NEW!! ferrum fd200x drill FREE SHIPPING 4006381333931"},
        {"product_id": "1", "title": "20v drill drill cordless"},
        {"title": "Nimbo K7 Kettle, 1.7 L", "attributes": '{"brand": "Nimbo"}'},
    ),
    metrics=METRICS,
    question=QUESTION,
    limits=Limits(floor=0.7, margin=0.07, overall_margin=0.05, category_margin=0.05),
    api=Shapes(Listing, Verdict),
    score_judgements=score,
)
