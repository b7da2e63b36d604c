"""Where things are kept: the workspace, atomic files, the cache of stages, S3 and PostgreSQL."""
