"""The manual's examples work, and its links lead somewhere. test_tutorial.py runs the tutorial."""

import re
import shlex
from pathlib import Path

import pytest

from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import load_lexicon
from shelftalk_flows.cli import main
from shelftalk_flows.cli.arguments import make_parser
from shelftalk_flows.config import load_config
from tests.helpers import read_csv, write_csv

ROOT = Path(__file__).parent.parent
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "examples/README.md", *MANUAL]
# test_design_page.py runs its examples, which extend the library.
DESIGN_PAGE = ROOT / "docs/architecture.md"


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def pages_with(language):
    return [page for page in PAGES if page != DESIGN_PAGE and blocks(page, language)]


def commands(page):
    """The arguments of each `shelftalk` command that is indented, or follows a prompt."""
    text = page.read_text().replace("\\\n", "")
    lines = re.findall(r"^(?:    |\$ )shelftalk (.*)", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links(page):
    """Each as a file and an anchor, which may be empty."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page.resolve(), anchor) for path, anchor in found]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file), file


def test_the_readme_links_to_every_page():
    linked = {file for file, _ in links(ROOT / "README.md")}
    assert [name_of(page) for page in MANUAL if page.resolve() not in linked] == []


def test_every_command_parses_with_its_settings():
    every_command = [command for page in PAGES for command in commands(page)]
    assert len(every_command) > 30
    for command in every_command:
        arguments = make_parser().parse_args(command)
        load_config("quick", arguments.set)


@pytest.mark.parametrize("page", pages_with("python"), ids=name_of)
def test_the_python_examples(page):
    for example in blocks(page, "python"):
        assert "assert" in example
        exec(example, {})


def check_settings(example):
    assert load_config(str(example)).columns == {"id": "tcin"}


def check_schedule(example):
    assert load_config(str(example)).refresh.output == "titles"


def check_smaller_pointer(example):
    assert load_config(str(example)).system_settings(VOICE, "ebert-pointer").student.encoder_layers == 3


def check_words(example):
    assert "your" in load_lexicon(example).function_words


def check_policy(example):
    write_csv(Path("products.csv"), [{"title": "Nimbo Darn Kettle"}, {"title": "Voila! Kettle"}])
    assert main(["check", "products.csv", "-o", "audit.csv", "--model", "policy", "--set", f"policy={example}"]) == 0
    assert [row["issues"] for row in read_csv(Path("audit.csv"))] == ["offensive", ""]


def check_pronunciations(example):
    write_csv(Path("products.csv"), [{"title": "Norvik Tea"}])
    command = ["generate", "voice", "products.csv", "-o", "titles.csv", "--model", "rules", "--ssml"]
    assert main([*command, "--set", f"pronunciations={example}"]) == 0
    assert '<sub alias="nor veek">' in read_csv(Path("titles.csv"))[0]["ssml"]


# A page that gains a YAML example needs a line here.
YAML_CHECKS = {
    "docs/reference/settings.md": check_settings,
    "docs/how-to/keep-titles-current.md": check_schedule,
    "docs/performance.md": check_smaller_pointer,
    "docs/how-to/add-your-own-words.md": check_words,
    "docs/how-to/audit-titles.md": check_policy,
    "docs/how-to/send-titles-back.md": check_pronunciations,
}


@pytest.mark.parametrize("page", pages_with("yaml"), ids=name_of)
def test_the_yaml_examples(page, tmp_path):
    [text] = blocks(page, "yaml")
    example = tmp_path / "example.yaml"
    example.write_text(text)
    YAML_CHECKS[name_of(page)](example)
