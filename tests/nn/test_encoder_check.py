"""An encoder that a training would fail on is refused, with the reason."""

import json
import shutil
from pathlib import Path

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from shelftalk.common.errors import InputError
from shelftalk.nn.encoder.checking import check_encoder
from shelftalk.nn.encoder.loading import load_blueprint, load_encoder, save_blueprint
from shelftalk.nn.encoder.stored import CONFIG_FILE, SPECIAL_TOKENS_ARE_TEXT
from shelftalk.tasks.table import TASKS
from shelftalk.training.encoders import check_encoder_of
from shelftalk.training.settings import TrainingSettings
from tests.tiny_encoders import save_tiny_encoder, save_tokenizer


@pytest.fixture(scope="module")
def roberta(tmp_path_factory, sample):
    return save_tiny_encoder("roberta", tmp_path_factory.mktemp("roberta"), sample)


@pytest.fixture
def folder(roberta, tmp_path):
    return Path(shutil.copytree(roberta, tmp_path / "encoder"))


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def refusal(folder):
    with pytest.raises(InputError, match="cannot load the encoder") as refused:
        check_encoder(str(folder), for_pretraining=True)
    return str(refused.value)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"model_type": "gpt2"}, "type 'gpt2'. Use a text encoder"),
        ({"model_type": "vit"}, "type 'vit'"),
        ({"model_type": None}, "no model_type"),
        ({"model_type": "t5", "is_encoder_decoder": True}, "an encoder-decoder"),
        ({"is_decoder": True}, "a decoder"),
        ({"quantization_config": {"quant_method": "gptq"}}, "quantized"),
        ({"max_position_embeddings": 33}, "only 31 pieces"),
        ({"num_hidden_layers": 4}, "weights do not fit its config: encoder.layer.3"),
        ({"intermediate_size": 64}, "weights do not fit its config"),
        ({"hidden_size": "wide"}, "hidden_size"),
    ],
)
def test_by_its_config(folder, changes, reason):
    edit(folder / "config.json", **changes)
    assert reason in refusal(folder)


@pytest.mark.parametrize(
    ("file", "reason"),
    [("config.json", "not a JSON object"), ("model.safetensors", "damaged"), ("tokenizer.json", "tokenizer cannot")],
)
def test_a_file_that_is_cut_short(folder, file, reason):
    (folder / file).write_bytes((folder / file).read_bytes()[:200])
    assert reason in refusal(folder)


@pytest.mark.parametrize(("files", "reason"), [("config.json", "no config.json"), ("tokenizer*", "has no tokenizer")])
def test_a_missing_file(folder, files, reason):
    for file in folder.glob(files):
        file.unlink()
    assert reason in refusal(folder)


@pytest.mark.parametrize("name", ["", "config.json/", "a b"])
def test_a_name_that_can_be_nothing(name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert "neither a folder nor" in refusal(name)


@pytest.mark.parametrize("embeddings", [400, 5000])
def test_the_tokenizer_of_another_model(embeddings, tmp_path, sample):
    assert "tokenizer does not fit" in refusal(save_tiny_encoder("roberta", tmp_path, sample, vocab_size=embeddings))


def test_a_tokenizer_that_is_not_fast(folder):
    (folder / "tokenizer.json").unlink()
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "ByT5Tokenizer"}))
    assert "no fast tokenizer" in refusal(folder)


def test_a_tokenizer_with_no_start_and_end(folder):
    edit(folder / "tokenizer.json", post_processor=None)
    assert "one token before a text" in refusal(folder)


def test_a_tokenizer_that_loses_the_words(folder):
    letters = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *map(chr, range(33, 500))]
    tokenizer = Tokenizer(models.BPE({letter: at for at, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    save_tokenizer(tokenizer, folder)
    assert "where words begin" in refusal(folder)


def test_only_the_systems_that_need_it_are_refused(folder):
    edit(folder / "tokenizer_config.json", mask_token=None)
    settings = TrainingSettings(encoder=str(folder))
    with pytest.raises(InputError, match="no mask token"):
        check_encoder_of(settings, TASKS["voice"], ["ebert-pointer"])
    check_encoder_of(settings, TASKS["voice"], ["bert"])
    check_encoder_of(TrainingSettings(encoder=str(folder), pretraining={"steps": 0}), TASKS["voice"], ["ebert-pointer"])
    check_encoder_of(TrainingSettings(encoder="./no/such/folder"), TASKS["voice"], ["rules"])


def test_no_code_that_an_encoder_names_is_run(folder):
    (folder / "own.py").write_text("raise SystemExit('its code was run')")
    own = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    edit(folder / "config.json", auto_map=own, attn_implementation="acme/kernel", _attn_implementation="acme/kernel")
    check_encoder(str(folder))
    assert load_encoder(str(folder), 0)[0].config._attn_implementation == "sdpa"
    edit(folder / "config.json", model_type="own")
    assert "type 'own'" in refusal(folder)


def test_a_version_reads_special_tokens_as_it_did_in_training(tiny_bert, tmp_path):
    save_blueprint(*load_encoder(tiny_bert, 0), tmp_path)
    assert "[MASK]" not in load_blueprint(tmp_path)[1].encode("a [MASK]").tokens
    config = json.loads((tmp_path / CONFIG_FILE).read_text())
    del config[SPECIAL_TOKENS_ARE_TEXT]
    (tmp_path / CONFIG_FILE).write_text(json.dumps(config))
    assert "[MASK]" in load_blueprint(tmp_path)[1].encode("a [MASK]").tokens
