"""The code file of every packaged model. MLflow copies it into each version, so its import must keep working."""

from mlflow.models import set_model

from shelftalk.registry.packaging import PackagedModel

set_model(PackagedModel())
