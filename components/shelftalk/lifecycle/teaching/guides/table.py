"""The guides, by the column that they teach. So tasks that learn the same column share one."""

from shelftalk.common.errors import InputError
from shelftalk.core.task import Task
from shelftalk.lifecycle.teaching.guides.base import Guide
from shelftalk.lifecycle.teaching.guides.product import ProductGuide
from shelftalk.lifecycle.teaching.guides.quality import QualityGuide
from shelftalk.lifecycle.teaching.guides.voice import VoiceGuide

GUIDES: dict[str, Guide] = {"voice_title": VoiceGuide(), "product_title": ProductGuide(), "good": QualityGuide()}


def guide_for(task: Task) -> Guide:
    if task.label not in GUIDES:
        raise InputError(f"there is no guide by which a teacher could write {task.label}")
    return GUIDES[task.label]
