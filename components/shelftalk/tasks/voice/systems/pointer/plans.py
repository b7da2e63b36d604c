"""Which words a title must say: from the network's chances in use, and from the label in training."""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from shelftalk.nn.pointer.example import IGNORE, NO_CHOICE, Assessment, Plan, PlannedExample, PointerExample
from shelftalk.tasks.voice.brands import likely_brand
from shelftalk.tasks.voice.systems.pointer.cover import Cover
from shelftalk.tasks.voice.systems.pointer.inputs import Word
from shelftalk.text.reader import Parse
from shelftalk.text.spans import Kind

_LONGEST_EXTRA = 3  # words
_SURE_REPEAT = 0.5  # a word is said a second time only from this chance up


def is_planned(word: Word, parse: Parse) -> bool:
    """Units, containers of the column and linking words follow from the others, and are left to the decoder."""
    kinds = (Kind.WORD, Kind.NUMBER, Kind.BRAND)
    return word.token.kind in kinds and word.token.text not in parse.lexicon.function_words


def with_distinct_forms(example: PointerExample) -> PointerExample:
    """Beside "peppers", "pepper" has no plural. Otherwise saying one would use up the other, which a plan may need."""
    own = set(example.as_is)
    return replace(example, as_other=[NO_CHOICE if choice in own else choice for choice in example.as_other])


def chances_to_keep(words: Sequence[Word], assessment: Assessment, parse: Parse) -> list[float]:
    """For each word. A chance that readings or repeats share goes to the likeliest, and a fact is certain."""
    kept = [chance * is_planned(word, parse) for word, chance in zip(words, assessment.kept, strict=True)]
    for _, group in groupby(range(len(words)), lambda at: id(words[at].span)):
        places = list(group)
        if len(words[places[0]].span.readings) > 1:
            _pool_readings(words, places, kept)
        elif any(words[at].token.text == "by" for at in places):  # the sides of a thing stay or go together
            likeliest = max(kept[at] for at in places)
            for at in places:
                kept[at] = likeliest * is_planned(words[at], parse)
    by_text = defaultdict(list)
    for at, word in enumerate(words):
        if kept[at]:
            by_text[word.token.text].append(at)
    facts = {parse.tokens[at].text for mention in parse.dietary for at in mention.span}
    facts.update(parse.tokens[at].text for at in parse.options)
    facts.update(parse.brand.split() or " ".join(likely_brand(parse)[:1]).split())
    for text, places in by_text.items():
        best, *repeats = sorted(places, key=lambda at: -kept[at])
        for at in repeats:
            if kept[at] < _SURE_REPEAT:
                kept[best] = min(kept[best] + kept[at], 1.0)
                kept[at] = 0.0
        if text in facts:
            kept[best] = 1.0
    return kept


def _pool_readings(words: Sequence[Word], places: list[int], kept: list[float]) -> None:
    """In place. `places` are one span's."""

    def mean_chance(members: list[int]) -> float:
        return sum(kept[at] for at in members) / max(len(members), 1)

    readings = words[places[0]].span.readings
    members = [[at for at in places if words[at].token in reading and kept[at]] for reading in readings]
    best = max(members, key=mean_chance)
    losers = [at for at in places if at not in best]
    rival = max((kept[at] for at in losers), default=0.0)
    for at in losers:
        kept[at] = 0.0
    for at in best:
        kept[at] = min(kept[at] + rival, 1.0)


def make_plan(words: Sequence[Word], kept: Sequence[float], bought: list[float], cover: Cover, room: int) -> list[int]:
    """The likeliest words first, for as long as there is `room`, in spoken words."""
    plan: list[int] = [Plan.FREE] * len(words)
    drop_below = cover.caution(bought).drop_below
    for at in sorted(range(len(words)), key=lambda at: -kept[at]):
        token = words[at].token
        room -= len(token.text.split()) + (token.kind == Kind.NUMBER)  # a number brings its unit
        if not kept[at] or kept[at] < drop_below or (room < 0 and kept[at] < 1):
            break
        as_amount = sum(chance for word, chance in zip(words, bought, strict=True) if word.token == token)
        plan[at] = Plan.SAY_AS_AMOUNT if token.kind == Kind.NUMBER and as_amount >= cover.amount_from else Plan.SAY
    return plan


def labelled(example: PointerExample, words: Sequence[Word], bought: Collection[str], parse: Parse) -> PlannedExample:
    """With the plan that its target follows. `bought` are the numbers that the label says as the amount."""
    said = set(_sources(example))
    truth: list[int] = []
    for at, word in enumerate(words):
        if not is_planned(word, parse):
            truth.append(IGNORE)
        elif at not in said:
            truth.append(Plan.FREE)
        else:
            truth.append(Plan.SAY_AS_AMOUNT if word.token.text in bought else Plan.SAY)
    return PlannedExample(**vars(example), plan=[max(each, Plan.FREE) for each in truth], truth=truth)


def _sources(example: PointerExample) -> list[int | None]:
    """For each target, the word that it copies. Of a word's several places, the one with the same neighbors."""
    forms = [set(pair) for pair in zip(example.as_is, example.as_other, strict=True)]
    target = example.target

    def shared_neighbors(place: int, at: int) -> int:
        pairs = [(place + step, at + step) for step in (-1, 1)]
        return sum(0 <= p < len(target) and 0 <= a < len(forms) and target[p] in forms[a] for p, a in pairs)

    sources: list[int | None] = []
    for place, choice in enumerate(target):
        unused = [at for at, own in enumerate(forms) if choice in own and at not in sources]
        sources.append(max(unused, key=partial(shared_neighbors, place), default=None))
    return sources


def with_extra_words(example: PlannedExample, words: Sequence[Word], rng: random.Random) -> PlannedExample:
    """In use, a plan keeps more than a label would. This teaches where such words go: beside their neighbors."""
    by_kind = groupby(range(len(words)), lambda at: _is_plain_and_dropped(example, words, at))
    runs = [list(run) for dropped, run in by_kind if dropped]
    if not runs:
        return example
    run, length = rng.choice(runs), rng.randint(1, _LONGEST_EXTRA)
    sources = _sources(example)
    neighbors = [at for at in (run[-1] + 1, run[0] - 1) if at in sources and _is_plain_and_said(example, words, at)]
    if not neighbors:
        return example
    if neighbors[0] > run[-1]:
        extra, place = run[-length:], sources.index(neighbors[0])
    else:
        extra, place = run[:length], sources.index(neighbors[0]) + 1
    target = [*example.target[:place], *(example.as_is[at] for at in extra), *example.target[place:]]
    plan = [Plan.SAY if at in extra else each for at, each in enumerate(example.plan)]
    return replace(example, target=target, plan=plan)


def _is_plain_and_dropped(example: PlannedExample, words: Sequence[Word], at: int) -> bool:
    is_plain = words[at].token.kind == Kind.WORD and len(words[at].span.readings) == 1
    return is_plain and example.truth[at] == Plan.FREE and example.as_is[at] not in example.target


def _is_plain_and_said(example: PlannedExample, words: Sequence[Word], at: int) -> bool:
    return words[at].token.kind == Kind.WORD and example.truth[at] == Plan.SAY
