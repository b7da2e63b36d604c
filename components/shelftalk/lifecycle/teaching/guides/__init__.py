"""For each kind of label: what the teacher is told, what it is shown of a product, and which drafts are accepted."""
