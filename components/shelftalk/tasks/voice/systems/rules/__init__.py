"""`rules`: spoken titles with no training. It drops and moves only what it understands."""
