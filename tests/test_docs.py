"""The examples in the manual work."""

import re
import shlex
from pathlib import Path

import pytest

from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import load_lexicon
from shelftalk_flows.cli.arguments import make_parser
from shelftalk_flows.config import load_config

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_python_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [example] = blocks("docs/interface.md", "python")
    assert "assert" in example
    exec(example, {})


def test_the_yaml_examples(tmp_path):
    for name, text in zip(("config.yaml", "words.yaml"), blocks("docs/reference/settings.md", "yaml"), strict=True):
        (tmp_path / name).write_text(text)
    assert load_config(str(tmp_path / "config.yaml")).columns == {"id": "tcin"}
    assert "your" in load_lexicon(tmp_path / "words.yaml").function_words
    (tmp_path / "shop.yaml").write_text(*blocks("docs/reference/refresh.md", "yaml"))
    assert load_config(str(tmp_path / "shop.yaml")).refresh.output == "titles"
    (tmp_path / "small.yaml").write_text(*blocks("docs/performance.md", "yaml"))
    assert load_config(str(tmp_path / "small.yaml")).system_settings(VOICE, "ebert-pointer").encoder_layers == 2


def test_every_command_parses():
    text = "".join(page.read_text() for page in PAGES).replace("\\\n", "")
    commands = re.findall(r"^    shelftalk (.*)", text, re.MULTILINE)
    assert len(commands) > 3
    for command in commands:
        make_parser().parse_args(shlex.split(command, comments=True))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
