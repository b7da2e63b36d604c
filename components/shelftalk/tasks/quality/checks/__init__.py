"""What can be told from a title with no model: a marketplace's rules, and evidence of the rubric's issues."""
