"""The systems that write product titles."""
