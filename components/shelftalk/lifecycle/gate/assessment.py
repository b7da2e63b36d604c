"""Applying all of the gate's rules to an open round. It changes nothing."""

from typing import NamedTuple

from shelftalk.core.limits import Limits
from shelftalk.lifecycle.gate.findings import offence_rules
from shelftalk.lifecycle.gate.guards import Guards
from shelftalk.lifecycle.gate.rules import RoundOutcome, Rule, RuleState, conclude, confidence_after, rating_rules
from shelftalk.lifecycle.gate.tries import Try, failed_full_round
from shelftalk.lifecycle.review.rounds import progress
from shelftalk.lifecycle.review.scores import product_scores
from shelftalk.lifecycle.review.tables import Round

_COMPLETE = "Round complete"


class Assessment(NamedTuple):
    outcome: RoundOutcome
    rules: list[Rule]  # the first says whether the round is complete. If it fails, it is the only one.


def assess_round(round_: Round | None, limits: Limits, guards: Guards | None, champion: int | None) -> Assessment:
    """`champion` is the number of the version that is the champion today."""
    if round_ is None:
        rule = Rule(_COMPLETE, RuleState.FAIL, "no round is open for this version", "one, complete")
        return Assessment(RoundOutcome.WAITING, [rule])
    needs = f"{round_.raters} for each title, with today's champion"

    def not_complete(outcome: RoundOutcome, why: str) -> Assessment:
        return Assessment(outcome, [Rule(_COMPLETE, RuleState.FAIL, why, needs)])

    done = progress(round_)
    if round_.aliases.get("champion") != champion:
        return not_complete(RoundOutcome.OUTDATED, "the champion has changed since it was opened")
    if not done.complete:
        # No figures yet: they could sway the raters who are still at work.
        return not_complete(RoundOutcome.WAITING, f"{done.ratings:,} of {done.needed:,} ratings")
    if guards is None or guards.round_id != round_.id:
        return not_complete(RoundOutcome.WAITING, "it was completed only after this check began")
    if guards.changed_titles:
        why = f"the installed code writes {guards.changed_titles:,} of the challenger's titles differently"
        return not_complete(RoundOutcome.OUTDATED, why)

    scores = {role: product_scores(round_, role) for role in round_.versions}
    rules = [
        Rule(_COMPLETE, RuleState.PASS, f"all {done.needed:,} ratings", needs),
        *_earlier_try_rules(guards.tries, round_.trial, limits),
        *rating_rules(scores, limits, len(guards.tries)),
        *offence_rules(round_),
        *guards.rules,
    ]
    return Assessment(conclude(rules, can_extend=round_.can_extend), rules)


def _earlier_try_rules(tries: list[Try], trial: bool, limits: Limits) -> list[Rule]:
    if not tries:
        return []
    name = "Earlier rounds that it did not pass"
    rounds = ", ".join(f"round {each.round_id}" for each in tries)
    if trial and failed_full_round(tries):
        return [Rule(name, RuleState.FAIL, rounds, "a full round after a full round")]
    figure = f"{rounds}, so the lower bounds are at {confidence_after(len(tries), limits):.2%} confidence"
    return [Rule(name, RuleState.PASS, figure, metrics={"human_earlier_tries": len(tries)})]
