"""Getting a BERT: from the hub or a folder for training, and from a saved model for use."""

from pathlib import Path
from typing import Any, TypeVar

import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, BertConfig, BertModel, PreTrainedModel

from shelftalk.errors import InputError

Bert = TypeVar("Bert", bound=PreTrainedModel)

# Its reports of unused or fresh heads describe what we do on purpose.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_bert(kind: type[Bert], name: str, **options: Any) -> tuple[Bert, Tokenizer, set[str]]:
    """The model, its tokenizer, and the names of the weights that `name` lacks."""
    try:
        model_type = AutoConfig.from_pretrained(name).model_type
        if model_type != "bert":
            raise ValueError(f"it is a {model_type} model, not a BERT")
        # safetensors only: the other format is a pickle.
        loaded: Any = kind.from_pretrained(
            name, use_safetensors=True, output_loading_info=True, dtype="float32", **options
        )
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder '{name}': {str(error).splitlines()[0]}") from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    model, report = loaded
    return model.train(), tokenizer, set(report["missing_keys"])


def load_encoder(name: str, dropout: float, layers: int | None = None) -> tuple[BertModel, Tokenizer]:
    """With at most `layers` layers, the lowest."""
    # With no dropout inside attention, torch can use its fused kernel.
    encoder, tokenizer, _ = load_bert(
        BertModel, name, add_pooling_layer=False, hidden_dropout_prob=dropout, attention_probs_dropout_prob=0.0
    )
    encoder.encoder.layer = encoder.encoder.layer[:layers]
    encoder.config.num_hidden_layers = len(encoder.encoder.layer)
    encoder.config.name_or_path = ""  # or a version would hold a path of the machine that trained it
    return encoder, tokenizer


def save_blueprint(encoder: BertModel, tokenizer: Tokenizer, folder: Path) -> None:
    """All of an encoder but its weights, which are saved with the network around it."""
    encoder.config.to_json_file(folder / "encoder.json", use_diff=False)
    tokenizer.save(str(folder / "tokenizer.json"))


def load_blueprint(folder: Path) -> tuple[BertModel, Tokenizer]:
    config = BertConfig.from_json_file(folder / "encoder.json")
    encoder = BertModel(config, add_pooling_layer=False)
    return encoder, Tokenizer.from_file(str(folder / "tokenizer.json"))
