"""Loading a model for use, with its pins and the marks of a champion."""
