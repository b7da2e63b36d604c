"""The settings of all that follows a training, beside those of the training itself."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field, ValidationInfo, field_validator

from shelftalk.common.settings import refuse_unknown
from shelftalk.core.limits import Limits
from shelftalk.lifecycle.refresh.settings import Refresh
from shelftalk.lifecycle.review.settings import TRIAL_SIZE, RoundSize
from shelftalk.lifecycle.teaching.settings import TeacherSettings
from shelftalk.tasks.table import TASKS
from shelftalk.training.settings import TrainingSettings


class LifecycleSettings(TrainingSettings):
    review: dict[str, RoundSize] = {**dict.fromkeys(TASKS, RoundSize()), "trial": TRIAL_SIZE}
    gate: dict[str, Limits] = {name: task.limits for name, task in TASKS.items()}
    refresh: Refresh = Refresh()
    pronunciations: str | None = None  # a file, for SSML. No model reads it.
    teacher: TeacherSettings = TeacherSettings()
    processes: int | None = Field(default=None, ge=1)  # that write titles; one for each core by default

    @field_validator("review", "gate", mode="before")
    @classmethod
    def _known_tasks(cls, values: Any, info: ValidationInfo) -> Any:
        if isinstance(values, Mapping):
            refuse_unknown(values, cls.model_fields[str(info.field_name)].default)
        return values
