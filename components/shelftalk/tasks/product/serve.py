"""From a system's candidates to the title that is served."""

from shelftalk.core.results import Candidates, Title
from shelftalk.data.rows import Row
from shelftalk.tasks.product.fact_check import faults
from shelftalk.tasks.product.systems.consensus.system import consensus
from shelftalk.text.lexicon import Lexicon


def choose(item: Row, candidates: Candidates, lexicon: Lexicon) -> Title:
    listings = item["listings"]
    for text, confidence in candidates:
        if not faults(text, listings, lexicon):
            return Title(text, round(confidence, 4))

    agreed = [candidate.text for candidate in consensus(listings, lexicon)]
    if not agreed:
        return Title("", 0.0, "rejected", "its listings hold only sellers' talk")
    # The last is a whole listing, cleaned, and is served even if it lacks something.
    fallback = next((text for text in agreed if not faults(text, listings, lexicon)), agreed[-1])
    why = "; ".join(faults(candidates[0].text, listings, lexicon)) if candidates else "is missing"
    return Title(fallback, 0.0, "fallback", f"the model's title {why}; this is the consensus of the listings")
