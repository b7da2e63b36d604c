"""Deployments on a work pool of the user's own Prefect server, whose workers know nothing of the command's shell."""
