"""Writing one model to a folder that runs on a machine with no workspace."""
