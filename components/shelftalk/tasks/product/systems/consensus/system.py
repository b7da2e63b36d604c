"""`consensus`: the listing that agrees most with the rest, less the words that they lack. It needs no training."""

from collections.abc import Sequence
from statistics import fmean

from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Untrained
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import has_digit
from shelftalk.data.rows import Row
from shelftalk.tasks.product.evidence.agreement import Agreement, evidence_of
from shelftalk.tasks.product.evidence.offers import CleanOffer
from shelftalk.tasks.product.evidence.words import Word
from shelftalk.tasks.product.systems.consensus.completing import completed
from shelftalk.tasks.product.systems.consensus.kinds import name_of
from shelftalk.tasks.product.systems.consensus.spelling import Speller
from shelftalk.tasks.product.systems.consensus.tidying import join_words, shortened, without_loose_ends, without_repeats
from shelftalk.text.lexicon import Lexicon

# A model number of this length says which product it is, so a plain word after it needs more listings than half.
_TELLING_MODEL = 5  # letters and digits
_NEARLY_ALL = 0.75
_LONGEST_MODEL = 5  # words
_SHORTEST_LONE_NUMBER = 3  # digits. Such a number may be a model, and so means something alone.
_COST_OF_A_LATE_MODEL = 2  # for each word before it, in agreed letters


class Consensus(Untrained[Candidates]):
    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        return [consensus(row["listings"], self.lexicon) for row in rows]


def consensus(listings: Listings, lexicon: Lexicon) -> list[Candidate]:
    """The agreed title, and then the whole listing that it was cut from. Empty if all is sellers' talk."""
    evidence = evidence_of(listings, lexicon)
    if not evidence.offers:
        return []
    base = evidence.offers[0]
    agreed = base.words
    if len(evidence.offers) > 1:
        base = max(evidence.offers, key=lambda offer: _fitness(offer, evidence))
        agreed = _agreed_words(base, evidence)
    speller = Speller(evidence)
    candidates = []
    wordings = [agreed, base.words] if agreed and agreed != base.words else [base.words]
    for words in wordings:
        spelled = speller.spell(words)
        title = join_words(shortened(without_repeats(spelled, lexicon), lexicon))
        # As if one more listing had disagreed, so that a lone one gets a half.
        confidence = fmean(evidence.support(word) for word in words if word.form) / (len(evidence.offers) + 1)
        candidates.append(Candidate(title, confidence))
    return candidates


def _fitness(offer: CleanOffer, evidence: Agreement) -> tuple[bool, bool, float]:
    """How good a start for the title a listing is: first by the model, then by the maker, then by agreed words."""
    opens_with_maker = evidence.maker is None or offer.words[0].form == evidence.maker.form
    shares = {word.form: evidence.support(word) / len(evidence.offers) for word in offer.words if word.form}
    # By length, so that a listing does not gain by writing a word in two.
    agreed = sum(len(form) * share for form, share in shares.items() if share > 0.5)
    own = sum(share <= 0.5 for share in shares.values())
    end_of_model = _end_of_model(offer, evidence)
    # After "for", it is the model that the product fits, and is where it belongs.
    delay = end_of_model if end_of_model <= len(name_of(offer.words)) else 0
    score = agreed - own / 2 - _COST_OF_A_LATE_MODEL * delay
    return evidence.model.is_in(offer.text), opens_with_maker, score


def _end_of_model(offer: CleanOffer, evidence: Agreement) -> int:
    """The number of words up to the agreed model number's last, or 0."""
    texts = [word.text for word in offer.words] if evidence.model.form else []
    for end in range(1, len(texts) + 1):
        if evidence.model.is_in(" ".join(texts[max(end - _LONGEST_MODEL, 0) : end])):
            return end
    return 0


def _agreed_words(base: CleanOffer, evidence: Agreement) -> list[Word]:
    words = without_loose_ends(base.words, _chosen(base, evidence), evidence.lexicon)
    return completed([evidence.as_agreed(word) for word in words], evidence)


def _chosen(base: CleanOffer, evidence: Agreement) -> list[bool]:
    """For each word of `base`, whether enough listings have it for it to stay."""
    listings = len(evidence.offers)
    half = listings / 2
    end_of_model = _end_of_model(base, evidence)
    support = [evidence.support(word) for word in base.words]
    agreed_in_name = [at for at in range(len(name_of(base.words))) if support[at] > half]
    last_agreed = max(agreed_in_name, default=len(support))
    is_identified = listings > 2 and len(evidence.model.form) >= _TELLING_MODEL
    chosen = []
    for at, (word, count) in enumerate(zip(base.words, support, strict=True)):
        if word.form in evidence.lexicon.colors:
            wanted = count > half
        elif at < end_of_model:
            wanted = count >= half or at == end_of_model - 1
        elif is_identified and not has_digit(word.form) and word.form not in evidence.lexicon.describing_words:
            wanted = count >= _NEARLY_ALL * listings
        elif is_identified:
            wanted = count > half
        else:
            wanted = count > half or (count == half and at < last_agreed)
        chosen.append(wanted)
    return _without_loose_numbers(base.words, chosen, max(end_of_model, 1))


def _without_loose_numbers(words: Sequence[Word], chosen: Sequence[bool], start: int) -> list[bool]:
    """A part of "18 55mm" would be another amount, and a bare number means nothing without a neighbor."""
    kept = list(chosen)
    for at in range(start, len(words) - 1):
        word, following = words[at : at + 2]
        together = word.form.isdigit() and following.form[:1].isdigit() and not following.gap.strip()
        if together and chosen[at] != chosen[at + 1]:
            kept[at] = kept[at + 1] = False
    for at in range(start, len(words)):
        has_neighbor = any(kept[at + 1 : at + 2]) or (kept[at - 1] and at > start)
        if words[at].form.isdigit() and not has_neighbor and len(words[at].form) < _SHORTEST_LONE_NUMBER:
            kept[at] = False
    return kept
