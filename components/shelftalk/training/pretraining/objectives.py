"""The losses of pretraining: masked words, and with a BERT the next sentence too."""

from typing import Any

from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import BertForPreTraining, PreTrainedModel

from shelftalk.nn.network import Network
from shelftalk.nn.tensors import IGNORE, Batch, accuracy


class MaskedWords(Network):
    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        masked = batch["hidden"] != IGNORE

        def keep_masked_places(encoder: nn.Module, given: object, read: Any) -> None:
            read.last_hidden_state = read.last_hidden_state[masked]

        # Scoring the vocabulary at every place would cost more than the encoder. Each family calls its head in its
        # own way, so the places are chosen on the way there.
        with self.model.base_model.register_forward_hook(keep_masked_places):
            words = self.model(input_ids=batch["pieces"], attention_mask=batch["mask"]).logits
        true_words = batch["hidden"][masked]
        return {"loss": cross_entropy(words, true_words), "masked_word_accuracy": accuracy(words, true_words)}


class MaskedWordsAndNextSentence(Network):
    def __init__(self, model: BertForPreTraining) -> None:
        super().__init__()
        self.model = model

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        read = self.model.bert(batch["pieces"], attention_mask=batch["mask"], token_type_ids=batch["segments"])
        masked = batch["hidden"] != IGNORE
        words, relations = self.model.cls(read.last_hidden_state[masked], read.pooler_output)
        true_words = batch["hidden"][masked]
        return {
            "loss": cross_entropy(words, true_words) + cross_entropy(relations, batch["relation"]),
            "masked_word_accuracy": accuracy(words, true_words),
            "next_sentence_accuracy": accuracy(relations, batch["relation"]),
        }
