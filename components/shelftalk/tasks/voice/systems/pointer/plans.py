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
from shelftalk.tasks.voice.systems.pointer.inputs import InputWord
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Kind

_PLANNED_KINDS = (Kind.WORD, Kind.NUMBER, Kind.BRAND)
_LONGEST_EXTRA = 3  # words
_SURE_REPEAT = 0.5  # a word is said a second time only from this chance up


def is_planned(word: InputWord, parse: Parse) -> bool:
    """Units, containers of the column and linking words follow from the others, and are left to the decoder."""
    return word.token.kind in _PLANNED_KINDS and word.token.text not in parse.lexicon.function_word_set


def with_distinct_forms(example: PointerExample) -> PointerExample:
    """Beside "peppers", "pepper" has no plural. Otherwise saying one would use up the other, which a plan may need."""
    own = set(example.as_is)
    return replace(example, as_other=[NO_CHOICE if choice in own else choice for choice in example.as_other])


def chances_to_keep(words: Sequence[InputWord], assessment: Assessment, parse: Parse) -> list[float]:
    """For each word. A chance that readings or repeats share goes to the likeliest, and a fact is certain."""
    kept = [chance if is_planned(word, parse) else 0.0 for word, chance in zip(words, assessment.kept, strict=True)]
    for _, group in groupby(range(len(words)), lambda at: words[at].span_number):
        places = list(group)
        if len(words[places[0]].span.readings) > 1:
            _pool_readings(words, places, kept)
        elif any(words[at].token.text == "by" for at in places):
            _pool_sides(words, places, kept, parse)
    facts = _fact_words(parse)
    for text, places in _places_by_text(words, kept).items():
        best = _pool_repeats(places, kept)
        if text in facts:
            kept[best] = 1.0
    return kept


def _pool_readings(words: Sequence[InputWord], places: list[int], kept: list[float]) -> None:
    """In place, for the words of one span. Its likeliest reading takes over the chance of the others."""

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


def _pool_sides(words: Sequence[InputWord], places: list[int], kept: list[float], parse: Parse) -> None:
    """In place, for a span such as "120 by 40". The sides of a thing stay or go together."""
    likeliest = max(kept[at] for at in places)
    for at in places:
        kept[at] = likeliest if is_planned(words[at], parse) else 0.0


def _pool_repeats(places: list[int], kept: list[float]) -> int:
    """In place, for one word. Returns its likeliest place, which takes over the chances of the unsure ones."""
    best, *repeats = sorted(places, key=lambda at: -kept[at])
    for at in repeats:
        if kept[at] < _SURE_REPEAT:
            kept[best] = min(kept[best] + kept[at], 1.0)
            kept[at] = 0.0
    return best


def _places_by_text(words: Sequence[InputWord], kept: list[float]) -> dict[str, list[int]]:
    """Of the words that have any chance."""
    places = defaultdict(list)
    for at, word in enumerate(words):
        if kept[at]:
            places[word.token.text].append(at)
    return places


def _fact_words(parse: Parse) -> set[str]:
    """Those of dietary claims, of options and of the brand."""
    dietary = {parse.tokens[at].text for mention in parse.dietary for at in mention.span}
    options = {parse.tokens[at].text for at in parse.options}
    brand = parse.brand.split() or " ".join(likely_brand(parse)[:1]).split()
    return {*dietary, *options, *brand}


def make_plan(
    words: Sequence[InputWord], kept: Sequence[float], bought: list[float], cover: Cover, room: int
) -> list[int]:
    """The likeliest words first, for as long as there is `room`, in spoken words."""
    plan: list[int] = [Plan.FREE] * len(words)
    drop_below = cover.caution(bought).drop_below
    for at in sorted(range(len(words)), key=lambda at: -kept[at]):
        token = words[at].token
        room -= len(token.text.split()) + (token.kind == Kind.NUMBER)  # a number brings its unit
        is_certain = kept[at] >= 1
        if not kept[at] or kept[at] < drop_below or (room < 0 and not is_certain):
            break
        plan[at] = Plan.SAY
        if token.kind == Kind.NUMBER:
            as_amount = sum(chance for word, chance in zip(words, bought, strict=True) if word.token == token)
            if as_amount >= cover.amount_from:
                plan[at] = Plan.SAY_AS_AMOUNT
    return plan


def labelled(
    example: PointerExample, words: Sequence[InputWord], bought: Collection[str], parse: Parse
) -> PlannedExample:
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
    plan = [Plan.FREE if each == IGNORE else each for each in truth]
    return PlannedExample(**vars(example), plan=plan, truth=truth)


def _sources(example: PointerExample) -> list[int | None]:
    """For each target, the word that it copies. Of a word's several places, the one with the same neighbors."""
    forms = example.word_forms()
    target = example.target

    def copies(step: int, word: int) -> bool:
        return 0 <= step < len(target) and 0 <= word < len(forms) and target[step] in forms[word]

    def shared_neighbors(step: int, word: int) -> int:
        return copies(step - 1, word - 1) + copies(step + 1, word + 1)

    sources: list[int | None] = []
    for step, choice in enumerate(target):
        unused = [word for word in range(len(forms)) if choice in forms[word] and word not in sources]
        sources.append(max(unused, key=partial(shared_neighbors, step), default=None))
    return sources


def with_extra_words(example: PlannedExample, words: Sequence[InputWord], rng: random.Random) -> PlannedExample:
    """In use, a plan keeps more than a label would. This teaches where such words go: beside their neighbors."""
    groups = groupby(range(len(words)), partial(_is_plain_and_dropped, example, words))
    dropped_runs = [list(run) for is_dropped, run in groups if is_dropped]
    if not dropped_runs:
        return example
    run = rng.choice(dropped_runs)
    length = rng.randint(1, _LONGEST_EXTRA)
    sources = _sources(example)
    word_after = run[-1] + 1
    word_before = run[0] - 1
    if word_after in sources and _is_plain_and_said(example, words, word_after):
        extra = run[-length:]
        place = sources.index(word_after)
    elif word_before in sources and _is_plain_and_said(example, words, word_before):
        extra = run[:length]
        place = sources.index(word_before) + 1
    else:
        return example
    target = example.target[:place] + [example.as_is[at] for at in extra] + example.target[place:]
    plan = [Plan.SAY if at in extra else each for at, each in enumerate(example.plan)]
    return replace(example, target=target, plan=plan)


def _is_plain_and_dropped(example: PlannedExample, words: Sequence[InputWord], at: int) -> bool:
    is_plain = words[at].token.kind == Kind.WORD and len(words[at].span.readings) == 1
    return is_plain and example.truth[at] == Plan.FREE and example.as_is[at] not in example.target


def _is_plain_and_said(example: PlannedExample, words: Sequence[InputWord], at: int) -> bool:
    return words[at].token.kind == Kind.WORD and example.truth[at] == Plan.SAY
