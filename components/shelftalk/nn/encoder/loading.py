"""Getting an encoder: from the hub or a folder for training, and from a saved model for use."""

import copy
import inspect
import json
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from transformers import MODEL_MAPPING, AutoConfig, AutoTokenizer, PreTrainedConfig, PreTrainedModel

from shelftalk.nn.encoder import families
from shelftalk.nn.encoder.files import UnusableError, fetch_config, refusing, weight_files
from shelftalk.nn.encoder.stored import (
    CONFIG_FILE,
    SPECIAL_TOKENS_ARE_TEXT,
    TOKENIZER_FILE,
    read_config,
    read_tokenizer,
)
from shelftalk.nn.encoder.vocabulary import adapt_to_titles

# Each family's config has some of these names.
_DROPOUTS = ("hidden_dropout_prob", "dropout", "embedding_dropout", "mlp_dropout")
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")

# transformers' reports of unused or fresh heads describe what we do on purpose.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Loaded(NamedTuple):
    model: Any
    has_fresh_heads: bool  # random ones, because the files have none


def load_encoder(name: str, dropout: float, layers: int | None = None) -> tuple[PreTrainedModel, Tokenizer]:
    """With at most `layers` layers, the lowest."""
    config = load_config(name)
    _set_dropout_and_layers(config, dropout, layers)
    encoder = load_without_heads(name, config)
    encoder.config.name_or_path = ""  # or a version would hold a path of the machine that trained it
    return encoder, load_tokenizer(name)


def copy_encoder(encoder: PreTrainedModel, dropout: float, layers: int | None) -> PreTrainedModel:
    """With at most `layers` layers, the lowest."""
    config = copy.deepcopy(encoder.config)
    _set_dropout_and_layers(config, dropout, layers)
    smaller = _untrained(config)
    weights = encoder.state_dict()
    smaller.load_state_dict({name: weights[name] for name in smaller.state_dict()})
    return smaller


def _set_dropout_and_layers(config: PreTrainedConfig, dropout: float, layers: int | None) -> None:
    _set_those_it_has(config, _DROPOUTS, dropout)
    if layers and layers < config.num_hidden_layers:
        config.num_hidden_layers = layers
        if hasattr(config, "layer_types"):
            config.layer_types = config.layer_types[:layers]


def load_config(name: str) -> PreTrainedConfig:
    with refusing(name):
        _refuse_other_models(fetch_config(name))
        config: PreTrainedConfig = AutoConfig.from_pretrained(name, trust_remote_code=False, return_dict=True)
    _set_those_it_has(config, _ATTENTION_DROPOUTS, 0.0)  # so that torch can use its fused kernel
    config._attn_implementation = None  # a config can name a kernel on the hub, which is code
    return config


def _refuse_other_models(config: dict[str, Any]) -> None:
    model_type = config.get("model_type")
    if config.get("is_encoder_decoder"):
        what = f"an encoder-decoder ({model_type})"
    elif config.get("is_decoder"):
        what = f"a decoder ({model_type})"
    elif model_type not in families.FAMILIES:
        what = f"a model of the type '{model_type}'" if model_type else "a model with no model_type"
    elif config.get("quantization_config"):
        raise UnusableError("its weights are quantized, and cannot be trained. Use the model that it was made from")
    else:
        return
    raise UnusableError(f"it is {what}. Use a text encoder of one of these: {', '.join(families.FAMILIES)}")


def _set_those_it_has(config: PreTrainedConfig, names: tuple[str, ...], value: float) -> None:
    for name in names:
        if hasattr(config, name):
            setattr(config, name, value)


def load_without_heads(name: str, config: PreTrainedConfig) -> PreTrainedModel:
    kind: Any = MODEL_MAPPING[type(config)]
    encoder: PreTrainedModel = load_model(kind, name, config, **_without_pooler(kind)).model
    return encoder


def _without_pooler(kind: type[PreTrainedModel]) -> dict[str, Any]:
    """Only next-sentence pretraining uses the pooler, and some families have none."""
    has_pooler = "add_pooling_layer" in inspect.signature(kind.__init__).parameters
    return {"add_pooling_layer": False} if has_pooler else {}


def load_model(kind: Any, name: str, config: PreTrainedConfig, **options: Any) -> Loaded:
    """`kind` is a class of transformers: the bare encoder, or one with heads."""
    with refusing(name):
        model, report = kind.from_pretrained(
            None,
            config=config,
            state_dict=_read_weights(name),
            dtype="float32",
            ignore_mismatched_sizes=True,  # they are in the report
            output_loading_info=True,
            **options,
        )
        fresh = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
        prefix = "" if model.base_model is model else f"{model.base_model_prefix}."
        of_encoder = {key for key in fresh if key.startswith(prefix)}
        if lacking := sorted(key for key in of_encoder if ".pooler." not in key):
            raise UnusableError(f"its weights do not fit its config: {lacking[0]} is missing or has another size")
    return Loaded(model.train(), has_fresh_heads=fresh != of_encoder)


def _read_weights(name: str) -> dict[str, torch.Tensor]:
    try:
        return {key: value for file in weight_files(name) for key, value in load_file(file).items()}
    except SafetensorError as error:
        raise UnusableError(f"its weights are damaged, or are not safetensors: {error}") from None


def load_tokenizer(name: str) -> Tokenizer:
    tokenizer: Tokenizer = load_whole_tokenizer(name).backend_tokenizer
    adapt_to_titles(tokenizer)
    return tokenizer


def load_whole_tokenizer(name: str) -> Any:
    """With what transformers adds to it: the names of its special tokens, and the way to save it as a folder."""
    with refusing(name):
        try:
            whole = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except Exception as error:
            raise UnusableError(f"its tokenizer cannot be read: {error}") from None
        if not hasattr(whole, "backend_tokenizer"):
            raise UnusableError(f"it has no fast tokenizer, only a {type(whole).__name__}. It needs a {TOKENIZER_FILE}")
    return whole


def max_positions(encoder: PreTrainedModel) -> int:
    """The most pieces that it can read."""
    return families.max_positions(encoder.config.to_dict())


def word_embeddings(encoder: PreTrainedModel) -> torch.nn.Embedding:
    """In some families they are narrower than the layers."""
    embeddings = encoder.get_input_embeddings()
    assert isinstance(embeddings, torch.nn.Embedding)
    return embeddings


def save_blueprint(encoder: PreTrainedModel, tokenizer: Tokenizer, folder: Path) -> None:
    """All of an encoder but its weights, which are saved with the network around it."""
    config = json.loads(encoder.config.to_json_string(use_diff=False))
    config[SPECIAL_TOKENS_ARE_TEXT] = tokenizer.encode_special_tokens
    (folder / CONFIG_FILE).write_text(json.dumps(config, indent=2))
    tokenizer.save(str(folder / TOKENIZER_FILE))


def load_blueprint(folder: Path) -> tuple[PreTrainedModel, Tokenizer]:
    config = AutoConfig.for_model(**read_config(folder))
    return _untrained(config), read_tokenizer(folder)


def _untrained(config: PreTrainedConfig) -> PreTrainedModel:
    kind: Any = MODEL_MAPPING[type(config)]
    encoder: PreTrainedModel = kind(config, **_without_pooler(kind))
    return encoder
