import random
from collections import Counter

from shelftalk.text.clean import plain
from shelftalk.text.rewrites import compile_rewrites, compiled
from shelftalk.text.unit_patterns import UnitPatterns
from tests.helpers import messy_title

SHORTHAND = """Acme(TM) "Big 5"|w/o Salt w/ Lime|No. 2 #3 $1.99|Net Wt. 2 lb per lb|Lime, each|Lime 1 ea
|2-in-1|32W x 30L|2x4x8|M15 x 1.5
|1ct Diamond|SPF30|Stage 2-4 oz|Chips-12oz|Coffee16oz|180Tablets|8oz4ct|1 000 g|24/box|box/100|Case 6 - 12 oz|Tea 80s
|21/25 ct|2.4 - 5.0 lb|Case of 3/4 oz|case of 6/1/2 gal|8 x 330ml|(2) 25 oz|2-12oz cans|330ml x 8|Eggs x12"""


def test_a_hint_is_in_every_text_that_its_pattern_matches(lexicon):
    rewrites = [each for part in compile_rewrites(lexicon, UnitPatterns(lexicon)) for each in part]
    rng, used = random.Random(0), Counter()
    for _ in range(6_000):
        signs = list(rng.choice([*SHORTHAND.split("|"), messy_title(rng)]))
        for _ in range(rng.randint(0, 2)):
            signs[(at := rng.randrange(len(signs) + 1)) : at + rng.randint(0, 1)] = rng.choice(["", *" -./,*x1'é"])
        text = plain(rng.choice([str, str.upper, str.title])("".join(signs)))
        for hint, pattern, new in rewrites:
            if compiled(pattern).search(text):
                assert hint.search(text.lower()), (text, pattern)
                used[pattern] += 1
                text = compiled(pattern).sub(new, text)
    assert len(used) == len(rewrites)
