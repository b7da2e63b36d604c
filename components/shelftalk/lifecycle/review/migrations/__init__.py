"""Alembic migrations. The newest revision's id is the format number of the reviews database."""
