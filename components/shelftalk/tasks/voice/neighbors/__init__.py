"""Different products get different titles: the words that tell them apart are put back."""
