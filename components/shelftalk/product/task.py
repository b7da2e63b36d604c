"""The product task, and its table of systems."""

from collections.abc import Sequence
from typing import Any

from shelftalk.catalog.rows import LISTINGS
from shelftalk.listings.gather import each_product
from shelftalk.listings.product import INPUTS, Listings
from shelftalk.product.consensus import consensus
from shelftalk.product.fact_check import check, faults
from shelftalk.product.scoring import score
from shelftalk.system import Candidate, Row, Task
from shelftalk.text.lexicon import Lexicon

SYSTEMS = {
    "consensus": "shelftalk.product.consensus:Consensus",
    "slot-values": "shelftalk.product.baselines:SlotValues",
    "most-frequent": "shelftalk.product.baselines:MostFrequent",
    "stack": "shelftalk.product.stack:Stack",
    "select": "shelftalk.product.selection:Select",
    "stack-rescored": "shelftalk.product.selection:StackRescored",
    "ebert-fusion": "shelftalk.product.ebert_fusion:EbertFusion",
}


def _serve(rows: Sequence[Row], candidates: Sequence[Sequence[Candidate]], lexicon: Lexicon) -> list[dict[str, Any]]:
    return [_choose(row["listings"], found, lexicon) for row, found in zip(rows, candidates, strict=True)]


def _choose(listings: Listings, candidates: Sequence[Candidate], lexicon: Lexicon) -> dict[str, Any]:
    for text, confidence, _ in candidates:
        if not faults(text, listings, lexicon):
            return {"product_title": text, "confidence": round(confidence, 4), "status": "ok", "reason": ""}
    why = "; ".join(faults(candidates[0].text, listings, lexicon)) if candidates else "is missing"
    # The last is a whole listing, cleaned, and is served even if it lacks something.
    agreed = [text for text, _, _ in consensus(listings, lexicon)]
    for text in [*(text for text in agreed if not faults(text, listings, lexicon)), *agreed[-1:]]:
        reason = f"the model's title {why}; this is the consensus of the listings"
        return {"product_title": text, "confidence": 0.0, "status": "fallback", "reason": reason}
    return {
        "product_title": "",
        "confidence": 0.0,
        "status": "rejected",
        "reason": "its listings hold only sellers' talk",
    }


PRODUCT = Task(
    name="product",
    model_name="product-title",
    systems=SYSTEMS,
    untrained=("consensus", "most-frequent", "slot-values"),
    word_lists=("terms",),
    table=LISTINGS,
    inputs=INPUTS,
    label="product_title",
    outputs=("product_id", "product_title", "confidence", "status", "reason", "model"),
    shown=("some_listings",),
    probes=(
        {"product_id": "1", "title": "Ferrum FD-200X 20V Cordless Drill", "attributes": '{"brand": "Ferrum"}'},
        {"product_id": "1", "title": "NEW!! ferrum fd200x drill FREE SHIPPING"},
        {"product_id": "1", "title": "ferrum fd 200x cordless drill blue"},
        {"product_id": "2", "title": "nimbo k7 kettle 1.7 l white"},
    ),
    gather=each_product,
    serve=_serve,
    fact_check=check,
    invention_metric="unlisted_word",
    score=score,
    main_metric="sbleu",
    item_metric="sbleu",
    headline=("sbleu", "raw_sbleu", "sbleu_cased", "sbleu_3_listings", "exact", "unlisted_word", "fallback"),
)
