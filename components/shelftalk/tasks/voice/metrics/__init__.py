"""How spoken titles are scored."""
