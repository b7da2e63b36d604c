"""An encoder's weights come from safetensors alone, in a folder or on a hub. The hub here is a stand-in on loopback."""

import hashlib
import json
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file
from transformers import BertModel

from shelftalk.common.errors import InputError
from shelftalk.nn.encoder.checking import check_encoder
from shelftalk.nn.encoder.loading import load_encoder

NAME = "acme/bert"


@pytest.fixture
def folder(tiny_bert, tmp_path, monkeypatch):
    """An encoder that has its weights as a pickle too, which nothing may load."""
    folder = Path(shutil.copytree(tiny_bert, tmp_path / "bert"))
    (folder / "pytorch_model.bin").write_bytes(b"stands for a pickle")
    monkeypatch.setattr(torch, "load", lambda *_, **__: pytest.fail("a pickle was loaded"))
    return folder


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        file = self.server.folder / self.path.partition("?")[0].rpartition("/")[2]
        self.server.requests.append((self.command, file.name))
        content = file.read_bytes() if file.is_file() else b""
        if NAME not in self.path:
            self.send_error(401)  # as the real hub does
            return
        self.send_response(200 if content else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        if not content:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET


@pytest.fixture(scope="module")
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def requests(hub, folder, tmp_path, monkeypatch):
    """Serves `folder` as NAME, and gives each request's method and file name."""

    def loopback_only(host, *rest, look_up=socket.getaddrinfo):
        if host != "127.0.0.1":
            pytest.fail(f"{host} was called")
        return look_up(host, *rest)

    address = f"http://127.0.0.1:{hub.server_port}"
    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", address)
    monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # it remembers the address of an earlier test
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(
        "transformers.modeling_utils.auto_conversion", lambda *_, **__: pytest.fail("a conversion was asked for")
    )
    hub.folder = folder
    hub.requests = []
    return hub.requests


@pytest.mark.parametrize("in_shards", [False, True])
def test_safetensors_load_from_a_folder_the_hub_and_its_cache(in_shards, tiny_bert, folder, requests, monkeypatch):
    if in_shards:
        (folder / "model.safetensors").unlink()
        BertModel.from_pretrained(tiny_bert).save_pretrained(folder, max_shard_size="50KB")
        assert len(list(folder.glob("*.safetensors"))) > 1
    check_encoder(NAME)
    assert not [file for method, file in requests if method == "GET" and "safetensors" in file]

    encoders = [load_encoder(name, 0.25)[0] for name in (str(folder), NAME)]
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    encoders.append(load_encoder(NAME, 0.25)[0])
    stored = load_file(Path(tiny_bert, "model.safetensors"))
    for encoder in encoders:
        torch.testing.assert_close(encoder.state_dict(), {k: v for k, v in stored.items() if "pooler" not in k})
        assert encoder.embeddings.dropout.p == 0.25


def test_an_encoder_with_only_a_pickle_is_refused(folder, requests):
    (folder / "model.safetensors").unlink()
    for name in (NAME, str(folder)):
        with pytest.raises(InputError, match=r"it has no model\.safetensors"):
            load_encoder(name, 0.1)
        with pytest.raises(InputError, match=r"it has no model\.safetensors"):
            check_encoder(name)
    assert "pytorch_model.bin" not in {file for _, file in requests}


def test_a_pickle_that_the_config_names_is_not_loaded(folder):
    (folder / "pytorch_model.bin").rename(folder / "adapter_model.bin")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"transformers_weights": "adapter_model.bin"}))
    words = load_encoder(str(folder), 0.1)[0].embeddings.word_embeddings.weight
    assert words.equal(load_file(folder / "model.safetensors")["embeddings.word_embeddings.weight"])


def test_a_pickle_that_the_index_names_is_refused(folder):
    (folder / "model.safetensors").unlink()
    index = {"metadata": {}, "weight_map": {"embeddings.word_embeddings.weight": "pytorch_model.bin"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(InputError, match="cannot load the encoder"):
        load_encoder(str(folder), 0.1)


def test_a_mistyped_folder_is_refused():
    with pytest.raises(InputError, match="neither a folder nor"):
        check_encoder("./no/such/folder")


def test_a_name_that_the_hub_lacks_is_refused(requests):
    with pytest.raises(InputError, match=r"'acme/brt'.*no such model"):
        check_encoder("acme/brt")


def test_a_hub_that_cannot_be_asked_is_left_for_loading_to_report(requests, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    check_encoder(NAME)
    with pytest.raises(InputError, match="cannot load the encoder"):
        load_encoder(NAME, 0.1)
