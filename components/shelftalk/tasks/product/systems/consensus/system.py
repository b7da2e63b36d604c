"""`consensus`: the listing that agrees most with the rest, less the words that they lack. It needs no training."""

from collections.abc import Sequence
from itertools import dropwhile
from statistics import fmean

from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Untrained
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import has_digit
from shelftalk.data.rows import Row
from shelftalk.tasks.product.evidence.agreement import Agreement, evidence_of
from shelftalk.tasks.product.evidence.offers import Offer
from shelftalk.tasks.product.evidence.words import Word, is_common
from shelftalk.tasks.product.systems.consensus.kinds import kind_of, name_of
from shelftalk.tasks.product.systems.consensus.spelling import Speller
from shelftalk.tasks.product.systems.consensus.tidying import join_words, shortened, without_loose_ends, without_repeats
from shelftalk.text.lexicon import Lexicon

# A model number of this length says which product it is, so a plain word after it needs more listings than half.
_TELLING_MODEL = 5  # letters and digits
_NEARLY_ALL = 0.75
_LONGEST_MODEL = 5  # words
_COST_OF_A_LATE_MODEL = 2  # for each word before it, in agreed letters


class Consensus(Untrained[Candidates]):
    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        return [consensus(row["listings"], self.lexicon) for row in rows]


def consensus(listings: Listings, lexicon: Lexicon) -> list[Candidate]:
    """The agreed title, and then the whole listing that it was cut from. None if they hold only sellers' talk."""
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
    for words in [agreed, base.words] if agreed and agreed != base.words else [base.words]:
        title = join_words(shortened(without_repeats(speller.spell(words), lexicon), lexicon))
        # As if one more listing had disagreed, so that a lone one gets a half.
        confidence = fmean(evidence.support(word) for word in words if word.form) / (len(evidence.offers) + 1)
        candidates.append(Candidate(title, confidence))
    return candidates


def _fitness(offer: Offer, evidence: Agreement) -> tuple[bool, bool, float]:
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


def _end_of_model(offer: Offer, evidence: Agreement) -> int:
    """The number of words up to the agreed model number's last, or 0."""
    texts = [word.text for word in offer.words] if evidence.model.form else []
    for end in range(1, len(texts) + 1):
        if evidence.model.is_in(" ".join(texts[max(end - _LONGEST_MODEL, 0) : end])):
            return end
    return 0


def _agreed_words(base: Offer, evidence: Agreement) -> list[Word]:
    words = without_loose_ends(base.words, _chosen(base, evidence), evidence.lexicon)
    words = [evidence.as_agreed(word) for word in words]
    for name in filter(None, (evidence.brand, evidence.maker)):
        if not name.opens_a_word_of(join_words(words)):
            words = [name._replace(gap=" "), *words]
    kind = kind_of(evidence)
    return _with_color(_with_kind(words, kind, evidence), kind, evidence)


def _chosen(base: Offer, evidence: Agreement) -> list[bool]:
    listings = len(evidence.offers)
    end_of_model = _end_of_model(base, evidence)
    support = [evidence.support(word) for word in base.words]
    last_agreed = max(
        (at for at in range(len(name_of(base.words))) if support[at] > listings / 2), default=len(support)
    )
    is_identified = listings > 2 and len(evidence.model.form) >= _TELLING_MODEL
    chosen = []
    for at, (word, count) in enumerate(zip(base.words, support, strict=True)):
        if word.form in evidence.lexicon.colors:
            wanted = count > listings / 2
        elif at < end_of_model:
            wanted = count >= listings / 2 or at == end_of_model - 1
        elif is_identified and not has_digit(word.form) and word.form not in evidence.lexicon.describing_words:
            wanted = count >= _NEARLY_ALL * listings
        elif is_identified:
            wanted = count > listings / 2
        else:
            wanted = count > listings / 2 or (count == listings / 2 and at < last_agreed)
        chosen.append(wanted)
    return _without_loose_numbers(base.words, chosen, max(end_of_model, 1))


def _without_loose_numbers(words: Sequence[Word], chosen: Sequence[bool], start: int) -> list[bool]:
    """A part of "18 55mm" would be another amount, and a bare number means nothing without a neighbor."""
    kept = list(chosen)
    for at in range(start, len(words) - 1):
        together = words[at].form.isdigit() and words[at + 1].form[:1].isdigit() and not words[at + 1].gap.strip()
        if together and chosen[at] != chosen[at + 1]:
            kept[at] = kept[at + 1] = False
    for at in range(start, len(words)):
        has_neighbor = any(kept[at + 1 : at + 2]) or (kept[at - 1] and at > start)
        if words[at].form.isdigit() and not has_neighbor and len(words[at].form) < 3:
            kept[at] = False
    return kept


def _with_kind(words: list[Word], kind: list[Word], evidence: Agreement) -> list[Word]:
    """Sellers may each have their own word for it, so that none is agreed."""
    name = name_of(words)
    forms = [word.form for word in name]
    if all(word.form in (each.form for each in words) for word in kind):
        return words
    said = [at for at, form in enumerate(forms) if at and form in (word.form for word in kind)]
    if not said and _may_name_a_kind(forms[1:], kind[-1], evidence):
        return words
    at = said[0] if said else len(name)
    rest = [word for place, word in enumerate(words) if place >= at and place not in said]
    return [*words[:at], *(word._replace(gap=" ") for word in kind), *rest]


def _may_name_a_kind(forms: Sequence[str], noun: Word, evidence: Agreement) -> bool:
    """A noun that few listings have must not follow another: a "Ribbon" is no "Ribbon Printer"."""
    lexicon = evidence.lexicon
    if lexicon.kind_forms.intersection(forms):
        return True
    last = next((form for form in reversed(forms) if form not in lexicon.colors), "")
    return last.isalpha() and is_common(last) and evidence.count(noun.form) < len(evidence.offers) / 2


def _with_color(words: list[Word], kind: list[Word], evidence: Agreement) -> list[Word]:
    """A color that ends the title, or that it lacks, goes between a model number and the kind, or else last."""
    color = [word._replace(gap=" ") for word in evidence.color]
    forms = {word.form for word in color}
    rest = [word.form for word in dropwhile(lambda word: word.form not in forms, words)]
    # Elsewhere it may be a part of a name: "Black Edition".
    if not color or set(rest) - forms - {word.form for word in kind}:
        return words
    others = without_loose_ends(words, [word.form not in forms for word in words], evidence.lexicon)
    at = len(others) - len(kind)
    ends_in_kind = at > 0 and [word.form for word in others[at:]] == [word.form for word in kind]
    if not (ends_in_kind and has_digit(others[at - 1].form)):
        at = len(others)
    return [*others[:at], *color, *others[at:]]
