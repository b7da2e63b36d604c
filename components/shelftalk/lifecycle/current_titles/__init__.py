"""The titles that `refresh` and `generate` last wrote, kept so that the Titles page can search them and pin them."""
