"""A database as an earlier MLflow left it."""

from alembic import command
from mlflow.store.db.utils import _get_alembic_config

# The migrations since then add tables and columns, and rebuild a table.
OLDER = "b7e2c1a4d9f3"


def downgrade(url):
    command.downgrade(_get_alembic_config(url), OLDER)
