"""The Titles page, on which an engineer searches the current output, and accepts or corrects its titles."""
