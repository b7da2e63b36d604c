"""The page on which people rate titles."""
