import copy

import pytest
import torch
from transformers import BertConfig, BertModel, ModernBertConfig, ModernBertModel

from shelftalk.nn.encoder.pruning import narrow


@pytest.fixture
def encoder():
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    return BertModel(BertConfig(vocab_size=50, initializer_range=0.3, **sizes), add_pooling_layer=False)


def batch(seed):
    return {"pieces": torch.randint(50, (30, 10), generator=torch.Generator().manual_seed(seed))}


@torch.no_grad()
def test_neurons_that_are_constant_or_repeat_others_go_without_a_loss(encoder):
    for layer in encoder.encoder.layer:
        into, out = layer.intermediate.dense, layer.output.dense
        into.weight[:8], into.bias[:8] = 0, 2
        into.weight[8:16] = into.weight[16:24]
        out.weight[:, 8:16] = out.weight[:, 16:24] / 4
    whole = copy.deepcopy(encoder).eval()
    narrow(encoder, 16, [batch(0)])
    again = BertModel(encoder.config, add_pooling_layer=False).eval()
    again.load_state_dict(encoder.state_dict())
    assert again.encoder.layer[1].intermediate.dense.out_features == 16
    unseen = batch(1)["pieces"]
    torch.testing.assert_close(again(unseen)[0], whole(unseen)[0], atol=0.02, rtol=0)


@torch.no_grad()
def test_a_gated_layer_with_no_bias_loses_its_repeated_neurons_with_their_gates():
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    encoder = ModernBertModel(ModernBertConfig(vocab_size=50, pad_token_id=0, initializer_range=0.3, **sizes))
    for layer in encoder.layers:
        for half in layer.mlp.Wi.weight.chunk(2):
            half[:16] = half[16:]
    whole = copy.deepcopy(encoder).eval()
    narrow(encoder, 16, [batch(0)])
    again = ModernBertModel(encoder.config).eval()
    again.load_state_dict(encoder.state_dict())
    assert again.layers[1].mlp.Wo.in_features == 16
    unseen = batch(1)["pieces"]
    torch.testing.assert_close(again(unseen)[0], whole(unseen)[0], atol=0.02, rtol=0)


@pytest.mark.parametrize("width", [None, 32, 64])
def test_an_encoder_that_is_no_wider_is_left_alone(encoder, width):
    before = copy.deepcopy(encoder.state_dict())
    narrow(encoder, width, [batch(0)])
    torch.testing.assert_close(encoder.state_dict(), before, atol=0, rtol=0)
