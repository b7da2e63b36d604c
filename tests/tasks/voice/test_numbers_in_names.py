"""Numbers that look like an amount, and are part of a name or a feature."""

import pytest

from shelftalk.core.model import Model
from shelftalk.tasks.voice.task import VOICE


@pytest.mark.parametrize(
    ("title", "phrase"),
    [
        ("Acme JB-220G Blender", "an acme jb-220g blender"),
        ("Acme Home 12-Speed Blender (Lime Green)", "12 speed"),
        ("Acme 4.2L 23 Cups Rice Cooker", "23 cups rice cooker"),
    ],
)
def test_they_stay_where_they_belong(lexicon, title, phrase):
    [output] = Model.untrained(VOICE, "rules", lexicon).predict([{"title": title}])
    assert output["status"] == "ok"
    assert phrase in output["voice_title"]
    assert "pack of" not in output["voice_title"]
