"""An encoder in the form that is traced. It is for examples with no padding."""

from typing import Any

from torch import Tensor, nn
from transformers import BertModel, PreTrainedModel


def for_tracing(encoder: PreTrainedModel) -> nn.Module:
    """It changes `encoder`."""
    encoder.get_input_embeddings().half()  # they are most of the file, and of the time that it takes to load
    return _Bert(encoder) if isinstance(encoder, BertModel) else _AnyEncoder(encoder)


class _AnyEncoder(nn.Module):
    """transformers' own code, which knows each family's positions and windows."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        encoder.set_attn_implementation("eager")  # plain products make the simplest graph
        self.words = encoder.get_input_embeddings()
        # transformers makes its masks in the type of its first weights, which must not be these half ones.
        encoder.set_input_embeddings(nn.Embedding(1, 1))
        self.encoder = encoder

    def get_input_embeddings(self) -> nn.Module:
        return self.words

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        # With no mask, transformers leaves out a sliding window for a short example, and the graph would lack it.
        return (self.encoder(inputs_embeds=inputs_embeds, attention_mask=attention_mask).last_hidden_state,)


class _Bert(nn.Module):
    """BERT's own layers, called plainly and with no mask. That makes the default encoder's graph smaller and faster."""

    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.embeddings = bert.embeddings
        self.layers = bert.encoder.layer
        # Attention divides its scores by this root. Dividing the queries' weights once saves that work.
        for layer in self.layers:
            attention = layer.attention.self
            for weights in attention.query.parameters():
                weights *= attention.attention_head_size**-0.5

    def get_input_embeddings(self) -> nn.Module:
        words: nn.Module = self.embeddings.word_embeddings
        return words

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        states = inputs_embeds + self.embeddings.token_type_embeddings.weight[0]
        states = self.embeddings.LayerNorm(states + self.embeddings.position_embeddings.weight[: states.size(1)])
        for layer in self.layers:
            attention = layer.attention.self
            by_head = (states.size(0), -1, attention.num_attention_heads, attention.attention_head_size)
            query = attention.query(states).view(by_head)
            key = attention.key(states).view(by_head)
            value = attention.value(states).view(by_head)
            scores = query.transpose(1, 2) @ key.permute(0, 2, 3, 1)
            mixed = (scores.softmax(-1) @ value.transpose(1, 2)).transpose(1, 2).reshape_as(states)
            states = layer.attention.output(mixed, states)
            states = layer.output(layer.intermediate(states), states)
        return (states,)
