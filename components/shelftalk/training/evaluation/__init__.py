"""Metrics, their intervals, and the report on a model."""
