"""A store's work in one file, and back. `layout.py` describes the file."""
