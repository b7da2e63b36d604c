"""Networks that write by pointing at the words of their input."""
