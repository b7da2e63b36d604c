"""Like MLflow's own, but inside the caller's transaction. MLflow's would commit a SQLite file piece by piece."""

from alembic import context
from mlflow.store.db.base_sql_model import Base

context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata)
context.run_migrations()
