"""Turns an ONNX graph's linear layers to int8. Each row gets a scale of its own.

ONNX Runtime's own quantizer takes one scale for a whole batch, so a title would depend on its neighbours.
"""

import numpy as np
from onnx import ModelProto, NodeProto, helper, numpy_helper

# With all 8 bits, a CPU without VNNI would overflow its 16-bit sums, and write other titles.
_LARGEST_WEIGHT = 63
_RUNTIME = "com.microsoft"


def quantize(model: ModelProto) -> None:
    graph = model.graph
    constants = {each.name: each for each in graph.initializer}
    shared = {"axis": np.array([-1]), "least": np.float32(1e-9), "step": np.float32(1 / 127), "zero": np.uint8(128)}
    added = {f"int8.{name}": np.asarray(value) for name, value in shared.items()}
    nodes: list[NodeProto] = []
    done: set[str] = set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in constants:
            nodes.append(node)
            continue
        (rows, name), [output] = node.input, node.output
        weights = numpy_helper.to_array(constants[name])
        scales = np.maximum(np.abs(weights).max(axis=0), 1e-9) / _LARGEST_WEIGHT
        added |= {f"{name}.int8": np.rint(weights / scales).astype(np.int8), f"{name}.scales": scales}
        if rows not in done:  # queries, keys and values share theirs
            nodes += _quantized_rows(rows)
            done.add(rows)
        factors = [f"{rows}.int8", f"{name}.int8", "int8.step", f"{name}.scales", "int8.zero"]
        nodes.append(helper.make_node("MatMulIntegerToFloat", factors, [f"{output}.unscaled"], domain=_RUNTIME))
        nodes.append(helper.make_node("Mul", [f"{output}.unscaled", f"{rows}.scale"], [output]))
    read = {name for node in nodes for name in node.input}
    kept = [each for each in graph.initializer if each.name in read]
    graph.ClearField("node")
    graph.ClearField("initializer")
    graph.node.extend(nodes)
    graph.initializer.extend([*kept, *(numpy_helper.from_array(value, name) for name, value in added.items())])
    model.opset_import.append(helper.make_opsetid(_RUNTIME, 1))


def _quantized_rows(rows: str) -> list[NodeProto]:
    steps = [
        ("Abs", [rows], "size"),
        ("ReduceMax", [f"{rows}.size", "int8.axis"], "largest"),
        ("Max", [f"{rows}.largest", "int8.least"], "scale"),
        ("Div", [rows, f"{rows}.scale"], "scaled"),
        ("QuantizeLinear", [f"{rows}.scaled", "int8.step", "int8.zero"], "int8"),
    ]
    return [helper.make_node(kind, inputs, [f"{rows}.{name}"]) for kind, inputs, name in steps]
