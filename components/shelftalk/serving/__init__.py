"""The two web servers: the HTTP API, and the site on which people rate titles."""
