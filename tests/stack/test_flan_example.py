"""examples/flan-t5, installed by pip, from a training to the HTTP API. Its T5 is tiny, and the ratings are made up."""

import ast
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from fastapi.testclient import TestClient
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

import shelftalk
from shelftalk.serving.api.app import make_app
from shelftalk.serving.api.models import Models
from shelftalk.serving.api.settings import Serving
from shelftalk.storage.distributions import is_installed
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli import main
from tests.helpers import read_csv, write_csv
from tests.plugins import on_the_path

EXAMPLE = Path(__file__).parents[2] / "examples" / "flan-t5"
BRANDS = ["acme", "nimbo", "ferrum", "harrow", "zorbix", "dewdrop", "tarn", "quill", "vexa", "lumo", "brisk", "odra"]
KINDS = ["tea", "rice", "salsa", "soap", "jam", "oats", "honey", "pasta", "cocoa", "flour", "sugar", "salt"]
# Some titles are longer, so that the system's batches have another order than the rows.
CATALOG = [
    {"title": f"{brand} {'very ' * (len(kind) % 3)}delicious {kind}".title(), "voice_title": f"{brand} {kind}"}
    for brand in BRANDS
    for kind in KINDS
]
CONFIG = """
extends: smoke
bundled_products: 0
split: {val: 0.2, test: 0}
review: {voice: {products: 6, raters: 2}}
gate: {voice: {max_fallback: 0.5}}  # how well it learns differs between processors
train: {voice: [flan-t5]}
systems:
  flan-t5: {model: tiny-t5, rate: 0.005, training: {epochs: null, steps: 300, examples_per_batch: 32}}
"""


def save_tiny_t5(folder):
    words = ["<pad>", "</s>", "<unk>", "very", "delicious", *BRANDS, *KINDS]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    torch.manual_seed(0)
    size = {"d_model": 64, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    T5ForConditionalGeneration(T5Config(vocab_size=len(words), decoder_start_token_id=0, **size)).save_pretrained(
        folder
    )


def pip_install(site, *packages):
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site.folder, *packages], check=True)
    site.forget()


def uninstall_all(site):
    shutil.rmtree(site.folder)
    site.folder.mkdir()
    site.forget()


@pytest.fixture
def site(tmp_path):
    if is_installed("shelftalk-flan-t5"):
        pytest.skip("it installs and removes the example, which is installed here for good")
    with on_the_path(tmp_path / "site") as site:
        pip_install(site, shutil.copytree(EXAMPLE, tmp_path / "source"))  # a build writes beside the source
        yield site


@pytest.fixture
def run(capsys):
    Path("shop.yaml").write_text(CONFIG)

    def run(command, code=0):
        capsys.readouterr()
        assert main([*shlex.split(command), "--config", "shop.yaml"]) == code, capsys.readouterr()
        return capsys.readouterr()

    return run


def rate(run):
    run("review export voice -o sheet.csv")
    rows = read_csv(Path("sheet.csv"))
    for row in rows:
        is_planted = "pack" in row["title"].split()
        row["score"] = "1" if is_planted else "5"
    write_csv(Path("sheet.csv"), rows)
    for name in ("Ann", "Bo"):
        run(f"review import voice sheet.csv --rater {name} --not-a-copy")


def test_it_is_trained_reviewed_gated_and_served_and_says_what_to_install_once_missing(site, run, quick_reports):
    save_tiny_t5("tiny-t5")
    write_csv(Path("catalog.csv"), CATALOG)
    assert "version 1 (flan-t5)" in run("train voice --data catalog.csv").out
    run("review open voice")
    rate(run)
    assert run("promote voice --by Cy").out.startswith("Promoted: flan-t5:1")

    served = Models(Workspace.at(), "champion", {})
    served.load()
    api = TestClient(make_app(served, Serving(), None), "http://127.0.0.1")
    reply = api.post("/v1/voice/batch", json={"items": [{"title": row["title"]} for row in CATALOG]}).json()
    assert reply["model"] == "flan-t5:1"
    learned = [item["voice_title"] == row["voice_title"] for item, row in zip(reply["items"], CATALOG, strict=True)]
    assert sum(learned) > len(CATALOG) / 2  # the fallback would keep "delicious"
    with_an_amount = api.post("/v1/voice", json={"title": "Acme Delicious Tea 2 oz"}).json()  # it knows no numbers
    assert with_an_amount["status"] == "fallback"
    assert with_an_amount["voice_title"].startswith("2 ounces of acme")
    said = run("say 'Acme Delicious Tea'").out

    uninstall_all(site)
    message = run("say 'Acme Delicious Tea'", code=2).err
    assert "the package shelftalk-flan-t5 0.1.0" in message
    voice = json.loads(run("status --json").out)["tasks"]["voice"]
    assert [version["system"] for version in voice["versions"]] == ["flan-t5"]
    assert "shelftalk-flan-t5" in voice["warning"]
    assert "version 2 (rules)" in run("train voice --data catalog.csv --system rules").out

    pip_install(site, *shlex.split(re.search("`pip install (.*)`", message)[1]))
    assert run("say 'Acme Delicious Tea'").out == said
    assert "Reusing flan-t5, version 1" in run("train voice --data catalog.csv").err


def test_it_uses_only_the_public_names():
    tree = ast.parse((EXAMPLE / "shelftalk_flan_t5.py").read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    [ours] = [node for node in imports if "shelftalk" in ast.unparse(node)]
    assert ours.module == "shelftalk"
    assert {alias.name for alias in ours.names} <= set(shelftalk.__all__)
