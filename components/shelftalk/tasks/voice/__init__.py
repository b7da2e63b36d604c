"""Spoken titles: the systems that write them, and the fact check that every one of them passes."""
