"""Getting a BERT: from the hub or a folder for training, and from a saved model for use."""

from pathlib import Path
from typing import Any, TypeVar

import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, BertConfig, BertModel, PreTrainedModel

from shelftalk.common.errors import InputError
from shelftalk.nn.encoder.files import weight_files
from shelftalk.nn.encoder.stored import CONFIG_FILE, TOKENIZER_FILE, read_tokenizer

Bert = TypeVar("Bert", bound=PreTrainedModel)

# transformers' reports of unused or fresh heads describe what we do on purpose.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_bert(kind: type[Bert], name: str, **changes: Any) -> tuple[Bert, Tokenizer, set[str]]:
    """The model, its tokenizer, and the names of the weights that `name` lacks. `changes` are to its config."""
    options: Any = {"add_pooling_layer": False} if kind is BertModel else {}  # only pretraining uses the pooler
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False, **changes)
        if config.model_type != "bert":
            raise ValueError(f"it is a {config.model_type} model, not a BERT")
        weights = {key: value for file in weight_files(name) for key, value in load_file(file).items()}
        loaded: Any = kind.from_pretrained(
            None, config=config, state_dict=weights, output_loading_info=True, dtype="float32", **options
        )
        tokenizer = load_whole_tokenizer(name).backend_tokenizer
    except InputError:
        raise
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"cannot load the encoder '{name}': {str(error).splitlines()[0]}") from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    model, report = loaded
    return model.train(), tokenizer, set(report["missing_keys"])


def load_whole_tokenizer(name: str) -> Any:
    """With what transformers adds to it: the names of its special tokens, and the way to save it as a folder."""
    return AutoTokenizer.from_pretrained(name, trust_remote_code=False)


def load_encoder(name: str, dropout: float, layers: int | None = None) -> tuple[BertModel, Tokenizer]:
    """With at most `layers` layers, the lowest."""
    # With no dropout inside attention, torch can use its fused kernel.
    encoder, tokenizer, _ = load_bert(BertModel, name, hidden_dropout_prob=dropout, attention_probs_dropout_prob=0.0)
    encoder.encoder.layer = encoder.encoder.layer[:layers]
    encoder.config.num_hidden_layers = len(encoder.encoder.layer)
    encoder.config.name_or_path = ""  # or a version would hold a path of the machine that trained it
    return encoder, tokenizer


def save_blueprint(encoder: BertModel, tokenizer: Tokenizer, folder: Path) -> None:
    """All of an encoder but its weights, which are saved with the network around it."""
    encoder.config.to_json_file(folder / CONFIG_FILE, use_diff=False)
    tokenizer.save(str(folder / TOKENIZER_FILE))


def load_blueprint(folder: Path) -> tuple[BertModel, Tokenizer]:
    config = BertConfig.from_json_file(folder / CONFIG_FILE)
    encoder = BertModel(config, add_pooling_layer=False)
    return encoder, read_tokenizer(folder)
