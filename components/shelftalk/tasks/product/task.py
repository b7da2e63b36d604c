"""The product task, and its table of systems."""

from shelftalk.core.api import Shapes
from shelftalk.core.limits import Limits
from shelftalk.core.task import WritingTask
from shelftalk.data.listings.items import EachProduct
from shelftalk.tasks.product.api import Product, ProductTitle
from shelftalk.tasks.product.fact_check import check
from shelftalk.tasks.product.metrics import METRICS, score
from shelftalk.tasks.product.review import QUESTION, as_pack, check_correction
from shelftalk.tasks.product.serve import choose

SYSTEMS = {
    "consensus": "shelftalk.tasks.product.systems.consensus.system:Consensus",
    "slot-values": "shelftalk.tasks.product.systems.baselines:SlotValues",
    "most-frequent": "shelftalk.tasks.product.systems.baselines:MostFrequent",
    "stack": "shelftalk.tasks.product.systems.stack.system:Stack",
    "select": "shelftalk.tasks.product.systems.selection:Select",
    "stack-rescored": "shelftalk.tasks.product.systems.selection:StackRescored",
    "ebert-fusion": "shelftalk.tasks.product.systems.fusion.system:EbertFusion",
}

PRODUCT = WritingTask(
    name="product",
    model_name="product-title",
    systems=SYSTEMS,
    untrained=("consensus", "most-frequent", "slot-values"),
    word_lists=("terms",),
    item_kind=EachProduct(),
    label="product_title",
    probes=(
        {"product_id": "1", "title": "Ferrum FD-200X 20V Cordless Drill", "attributes": '{"brand": "Ferrum"}'},
        {"product_id": "1", "title": "NEW!! ferrum fd200x drill FREE SHIPPING"},
        {"product_id": "1", "title": "ferrum fd 200x cordless drill blue"},
        {"product_id": "2", "title": "nimbo k7 kettle 1.7 l white"},
    ),
    metrics=METRICS,
    question=QUESTION,
    limits=Limits(floor=0.5, margin=0.08, overall_margin=3, category_margin=3),
    api=Shapes(Product, ProductTitle),
    choose=choose,
    fact_check=check,
    check_correction=check_correction,
    as_pack=as_pack,
    score_titles=score,
    invention_metric="unlisted_word",
)
