"""How people review a judge. They judge the same listings, and it scores where it agrees with them."""

from shelftalk.core.question import Choice, Question
from shelftalk.tasks.quality.issues import ISSUES

QUESTION = Question(
    prompt="Is this good enough to be the product's title?",
    choices=(
        Choice(
            1, "g", "Good", "It could head the product's page unedited. Letter case and lost punctuation do not count."
        ),
        Choice(0, "b", "Bad", "It has at least one of the issues. Tick them first."),
    ),
    source_heading="Its other listings",
    lowest_pass=1,
    issues=ISSUES,
    takes_corrections=False,
)
