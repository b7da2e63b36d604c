"""The systems that judge titles."""
