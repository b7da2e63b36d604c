"""How fast a model would run if this machine did nothing but its multiplications."""

import os
import timeit
from unittest.mock import patch

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from torch.utils.flop_counter import FlopCounterMode

from shelftalk.core.model import Model
from shelftalk.tasks.table import TASKS

_ROWS, _INNER, _COLUMNS = 1_024, 1_536, 1_536


def describe(folder, products, rate):
    with patch.dict(os.environ, SHELFTALK_PLAIN="1"):
        system = Model.load(folder, TASKS, probe=False).system
    with FlopCounterMode(display=False) as counter:
        for row in products:  # one by one, so that no padding counts
            system.predict([row])
    needed, possible = counter.get_total_flops() / len(products), _operations_a_second()
    print(f"A title takes {needed / 1e6:.0f} million operations; the cores do {possible / 1e9:.0f} billion a second.")
    print(f"The limit is {possible / needed:,.0f} titles a second, and we reach {rate * needed / possible:.0%} of it.")


def _operations_a_second():
    """The best of many large int8 products in ONNX Runtime."""
    rng = np.random.default_rng(0)
    weights = numpy_helper.from_array(rng.integers(-63, 64, (_INNER, _COLUMNS), np.int8), "w")
    kinds = {"x": TensorProto.UINT8, "y": TensorProto.INT32}
    ends = ([helper.make_tensor_value_info(name, kind, None)] for name, kind in kinds.items())
    graph = helper.make_graph([helper.make_node("MatMulInteger", "xw", "y")], "", *ends, [weights])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    given = {"x": rng.integers(0, 256, (_ROWS, _INNER), np.uint8)}
    return 2 * _ROWS * _INNER * _COLUMNS / min(timeit.repeat(lambda: session.run(None, given), number=1, repeat=100))
