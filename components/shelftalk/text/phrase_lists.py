"""The word lists that tell where a title may be cut. They are no part of a model, unlike its lexicon."""

from functools import cache
from pathlib import Path

from shelftalk.common.settings import Settings, read_yaml

BUILT_IN = Path(__file__).with_name("phrases.yaml")


class PhraseLists(Settings):
    """The lists of phrases.yaml, which explains each."""

    nouns: frozenset[str]
    closing_nouns: frozenset[str]
    accessories: frozenset[str]
    devices: frozenset[str]
    qualifiers: frozenset[str]
    sales_talk: frozenset[str]
    descriptions: frozenset[str]
    varieties: frozenset[str]
    flavors: frozenset[str]
    audiences: frozenset[str]
    dependents: frozenset[str]
    sizes: frozenset[str]
    shades: frozenset[str]
    prefixes: frozenset[str]
    suffixes: frozenset[str]
    labels: frozenset[str]
    counted: frozenset[str]
    measured: frozenset[str]
    specs: frozenset[str]
    model_endings: frozenset[str]
    brand_endings: frozenset[str]
    unwanted: frozenset[str]
    lead_ins: frozenset[str]
    claims: frozenset[str]
    verbs: frozenset[str]
    compounds: frozenset[str]


@cache
def phrase_lists() -> PhraseLists:
    return PhraseLists.model_validate(read_yaml(BUILT_IN, as_text=True))
