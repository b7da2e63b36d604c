"""Product titles: one clean title from many sellers' listings."""
