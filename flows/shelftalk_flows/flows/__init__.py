"""One Prefect flow in each file. A flow calls the library's stages in order, and decides nothing."""
