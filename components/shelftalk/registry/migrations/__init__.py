"""Runs the migrations of MLflow, which has the revisions."""
