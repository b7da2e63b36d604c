"""The tutorial's commands, taken from the page, print what the page shows. The teacher and ratings are made up."""

import io
import re
import shlex
import shutil
import subprocess
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest

from shelftalk.data.bundled import bundled_products
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli import main
from shelftalk_flows.cli.arguments import make_parser
from shelftalk_flows.config import load_config
from tests.helpers import read_csv
from tests.lifecycle.review.helpers import served, shown
from tests.mock_teacher import MockTeacher, by_the_labels

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs/tutorial.md").read_text()
CUT = "..."
NOT_PROMOTED = 3
TEACHER_URL = re.search(r"teacher\.url=(\S+)", PAGE)[1]


# The page shows a model of the quick profile, and the test trains a tiny one. These parts of the output may differ.
DEPENDS_ON_THE_MODEL = re.compile(
    r"""(?<=,\.\.\.,).*(?=,ebert-pointer:2\b)  # a title of the champion, with its confidence and status
    | ebert-pointer:2                        # `rules` may beat the tiny model
    | (?<=is\ version\ )2\ \(ebert-pointer\)
    | (?<=champion\ )2 | (?<=challenger\ )2 | (?<=none\ ->\ )2
    | \d+\ ok,\ \d+\ fallback, | (?<=pinned);\ \d+
    | "(?=<speak>) | (?<=<speak>).*(?=</speak>) | (?<=</speak>)"
    | (?<=Tokens:\ ).* | (?<=Drafts:\ ).*(?=\ set\ aside)  # the teacher is a mock
    | (?<=\ )[01]\.\d{3}\b                   # a score
    | [\d,]+(?=\ (?:held-out\ )?bundled) | [\d,]+\ of\ the\ [\d,]+  # the smoke profile takes fewer products
    | sentence-transformers/\S+
    """,
    re.VERBOSE,
)


class Step(NamedTuple):
    command: str
    output: list[str]  # as the page shows it


def read_steps():
    steps = []
    for block in re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL):
        for line in block.splitlines():
            if line.startswith("$ "):
                steps.append(Step(line.removeprefix("$ "), []))
            else:
                steps[-1].output.append(line)
    return steps


def split_at(steps, command):
    """The steps before the first that starts with this command, that step, and those after it."""
    at = next(at for at, step in enumerate(steps) if step.command.startswith(command))
    return steps[:at], steps[at], steps[at + 1 :]


# After opening a round, a reader either rates it and promotes, or overrides the gate. Both then use the champion.
OPENING, SERVING, _LATER = split_at(read_steps(), "shelftalk review serve")
[PROMOTION], OVERRIDE, USING = split_at(_LATER, "shelftalk promote voice --override")


def squeezed(line):
    """A table's columns are as wide as its cells."""
    return " ".join(line.split())


def assert_shows(step, output):
    """Each line of the page is in the output, in the same order."""
    remaining = map(squeezed, output.splitlines())
    for line in map(squeezed, step.output):
        if line in ("", CUT):
            continue
        fixed_parts = DEPENDS_ON_THE_MODEL.sub(CUT, line).split(CUT)
        pattern = re.compile(".*".join(map(re.escape, fixed_parts)))
        assert any(map(pattern.fullmatch, remaining)), f"`{step.command}` did not print:\n{line}\nIt printed:\n{output}"


class Terminal(NamedTuple):
    """Runs the page's commands in the current folder."""

    flags: list[str]
    teacher: MockTeacher

    def run(self, command, exit_code=0):
        program, *arguments = shlex.split(command.replace(TEACHER_URL, self.teacher.url))
        if program != "shelftalk":
            return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            code = main([*arguments, *self.flags])
        assert code == exit_code, printed.getvalue()
        return printed.getvalue()

    def follow(self, steps):
        for step in steps:
            refused = any(line.startswith("Not promoted") for line in step.output)
            assert_shows(step, self.run(step.command, NOT_PROMOTED if refused else 0))


@pytest.fixture(scope="module")
def terminal(tiny_bert):
    quick = load_config("quick")
    systems = ", ".join(quick.train["voice"])
    # The tiny model's titles mostly fail the fact check, which the gate would refuse.
    settings = [f"encoder={tiny_bert}", f"train.voice=[{systems}]", "gate.voice.max_fallback=1"]
    settings.append(f"pretraining.titles={quick.pretraining.titles}")
    products = bundled_products(set())  # the example's are among them
    with MockTeacher(by_the_labels([*products.train, *products.val])) as teacher:
        yield Terminal(["--config=smoke", *(f"--set={setting}" for setting in settings)], teacher)


@pytest.fixture(scope="module")
def shop_with_open_round(tmp_path_factory, terminal):
    folder = tmp_path_factory.mktemp("my-shop")
    export = re.search(r"^    cp (\S+) \.\./my-shop$", PAGE, re.MULTILINE)[1]
    shutil.copy(ROOT / export, folder)
    with chdir(folder):
        terminal.follow(OPENING)
    return folder


@pytest.fixture
def shop(shop_with_open_round, tmp_path):
    """A copy for each test. Its versions point to the files of the original, which stays."""
    return shutil.copytree(shop_with_open_round, tmp_path, dirs_exist_ok=True)


def rate_every_title(workspace, url):
    """As a rater who likes the model's titles, and notices the planted ones. Returns the last page."""
    with Reviews(Workspace.at(workspace)).transaction() as session:
        planted = {item.code for item in open_round(session, "voice").items if item.planted}
    with httpx.Client(base_url=url, follow_redirects=True, trust_env=False, timeout=60) as browser:
        page = browser.post("/name", data={"name": "Ann"})
        while item := shown(page):
            code, _ = item
            page = browser.post("/rate/voice", data={"item": code, "score": 2 if code in planted else 5})
    return page.text


def test_a_reader_who_rates_gets_a_provisional_champion(shop, terminal):
    with served(shop / ".shelftalk") as server:  # on a free port, as the page's may be taken
        assert "The round is complete" in rate_every_title(shop / ".shelftalk", server.url)

    assert re.search(r"^Promoted: \S+ is the provisional champion", terminal.run(PROMOTION.command), re.MULTILINE)
    using_the_titles, _, _ = split_at(USING, "shelftalk status")  # whose history is that of an override
    terminal.follow(using_the_titles)
    assert "(provisional)" in (shop / "titles.csv").read_text()


def test_a_reader_who_overrides_the_gate_sees_the_rest_of_the_page(shop, terminal):
    terminal.follow([OVERRIDE, *USING])


def test_a_reader_with_a_good_teacher_trains_on_its_drafts(shop, terminal):
    _, training, _ = split_at(OPENING, "shelftalk train")
    flag = re.search(r"`(--labels \S+)`", PAGE)[1]
    drafts = [row for row in read_csv(shop / "labels.csv") if row["id"] != "jlt-industrial-tools"]
    assert len(drafts) > 20
    printed = terminal.run(f"{training.command} {flag} --system rules")
    assert f"200 rows, {len(drafts) + 1} labelled" in printed  # with the pin


def test_the_review_page_is_at_the_address_shown():
    port = make_parser().parse_args(shlex.split(SERVING.command)[1:]).port
    assert f"http://127.0.0.1:{port}/" in SERVING.output[0]
