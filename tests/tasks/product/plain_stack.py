"""The stack decoder, written to be read: it works out everything afresh from the titles. An oracle."""

import math
from itertools import pairwise
from statistics import fmean

from shelftalk.data.listings.tokens import key
from shelftalk.tasks.product.systems.stack.statistics import word_class


def features(words, titles, slots, language_model, terms):
    started = [["<s>", *title] for title in titles]
    length, mean_length = len(words), fmean(map(len, titles))
    bigram = sum(
        sum(pair == (before, word) for title in started for pair in pairwise(title))
        / sum(title.count(before) for title in started)
        for before, word in pairwise(["<s>", *words])
    )
    position = sum(fmean(title[at : at + 1] == [word] for title in titles) for at, word in enumerate(words))
    stretches = [tuple(words[start:end]) for start in range(length) for end in range(start + 1, length + 1)]
    matches = sum(stretch in terms for stretch in stretches)
    uncovered = [slot.importance for slot in slots if key(slot.value) not in {key(" ".join(s)) for s in stretches}]
    padded = ["<s>"] * 3 + [word_class(word) for word in words] + ["</s>"]
    fluency = fmean(
        math.log(language_model.probability(padded[at], tuple(padded[at - 3 : at]))) for at in range(3, len(padded))
    )
    gap = abs(mean_length - length) / mean_length
    return [
        len(titles),
        mean_length,
        bigram,
        position,
        math.log(len(titles) / sum(words[-1] in title for title in titles)),
        length / mean_length,
        length,
        matches,
        fmean(uncovered or [0]),
        fluency,
        len(slots) - len(uncovered),
        gap,
        math.sqrt(bigram / length * position / length) * math.exp(fluency - matches - 0.1 * gap),
    ]


def search(titles, score, beam):
    bigrams = {pair for title in titles for pair in pairwise(["<s>", *title])}

    def best_first(hypotheses):
        return sorted(hypotheses, key=lambda words: (-round(score(words), 9), words))

    stack, kept = [()], []
    for _ in range(min(25, max(map(len, titles)))):
        grown = [
            (*words, word)
            for words in stack
            for before, word in bigrams
            if before == ("<s>", *words)[-1] and (before, word) not in pairwise(words)
        ]
        stack = best_first(grown)[:beam]
        kept += stack
    return best_first(kept)
