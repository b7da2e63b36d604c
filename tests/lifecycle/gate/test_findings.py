"""Issues that raters tick. All ratings here are made up."""

from shelftalk.core.question import Answer
from shelftalk.lifecycle.gate.findings import offence_rules, read_findings
from shelftalk.lifecycle.review.ratings import rate
from shelftalk.lifecycle.review.tables import Item, Product, Round
from shelftalk.registry.version import Version

VERSION = Version.from_tags(2, "", "", {"system": "stack"})


def product(challenger, champion, *ticks):
    items = [Item(code=title, title=title, planted=False) for title in dict.fromkeys((challenger, champion))]
    for item in items:
        for rater, issues in enumerate(ticks):
            rate(item, str(rater), Answer(int(not issues), issues))
    return Product(
        reserve=False, source=["listing"], outputs={"challenger": challenger, "champion": champion}, items=items
    )


def round_of(*products):
    return Round(task="product", versions={"challenger": 2, "champion": 1}, drawn=list(products))


def test_ticked_issues_are_counted_by_title_and_offensive_ones_are_named():
    round_ = round_of(
        product("Damn Kettle", "Kettle", ("offensive", "brand"), ("brand",), ()),
        product("Toaster", "Toaster", ("brand",), (), ()),
    )
    findings = read_findings(round_, VERSION, {})
    assert (findings.metrics["human_issue_brand"], findings.metrics["human_issue_offensive"]) == (2, 1)
    assert "  Called offensive: Damn Kettle" in findings.lines
    assert [rule.state for rule in offence_rules(round_)] == ["pass"]  # one rater of three


def test_a_new_title_that_most_call_offensive_fails():
    ticks = [("offensive",), ("offensive",), ()]
    assert [rule.state for rule in offence_rules(round_of(product("Damn Kettle", "Kettle", *ticks)))] == ["FAIL"]
    assert [rule.state for rule in offence_rules(round_of(product("Damn Kettle", "Damn Kettle", *ticks)))] == ["pass"]
