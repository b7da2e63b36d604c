"""What can be told from a title with no model: a marketplace's rules, and the rubric's issues that it shows."""
