"""The site on which people rate titles, and on which an engineer follows and corrects them."""
