"""The classes of spans. Each has a name, a pattern, its readings and its own examples, which the tests run.

The longest span wins, whatever its class. The order below only says whose reading is likeliest when two classes claim
the very same characters.
"""

from shelftalk.text.readings import amounts, codes, dimensions, garments, packs, words
from shelftalk.text.readings.base import SpanClass

SPAN_CLASSES = [
    value
    for module in (garments, codes, packs, dimensions, words, amounts)
    for value in vars(module).values()
    if isinstance(value, SpanClass)
]
