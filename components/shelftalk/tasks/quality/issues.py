"""What can be wrong with a title. docs/reference/rubric.md says it in full."""

ISSUES = {
    "brand": "lacks the brand, or misspells it",
    "model": "lacks, misspells or contradicts the model or the main feature",
    "type": "does not say what the thing is, and its name does not either",
    "condition": "speaks of this item's state or packaging: new, used, boxed",
    "seller": "holds a price, shipping, a shop's name or stock number, or marketing",
    "bundle": "holds a lot size, or extras that the seller added",
    "repeat": "says a word, model number or fact twice",
    "encoding": "has garbled characters, markup or broken words",
    "grammar": "is cut short, is a pile of keywords, or is not English",
    "offensive": "has offensive wording",
}
