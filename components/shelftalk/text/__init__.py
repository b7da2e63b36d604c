"""The spans of a title, their possible readings, the facts that they state, and the English word lists."""
