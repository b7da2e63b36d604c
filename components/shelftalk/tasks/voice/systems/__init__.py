"""The systems that write spoken titles."""
