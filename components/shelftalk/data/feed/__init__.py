"""A supplemental feed for Google Merchant Center: the offers that it is made for, and its two formats."""
