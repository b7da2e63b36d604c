"""Runs and versions on their way from one MLflow store to another."""
