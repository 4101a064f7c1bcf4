"""Rewrites an exported encoder so that its weight products run on 8-bit integers."""

import onnx
from onnx import NodeProto, TensorProto, helper

# Inputs have a scale for each piece, so one outlier costs no other piece its precision. Weights
# have one for each output, and are rounded once, when the graph is loaded. They keep to 7 bits,
# as CPUs without VNNI would overflow on 8.
_PRODUCT = """
<ir_version: 8, opset_import: ["" : 18]>
product (float[] x, float[] w) => (float[] y) {
    last = Constant <value_ints = [-1]> ()
    first = Constant <value_ints = [0]> ()
    one = Constant <value_float = 1.0> ()
    least = Constant <value_float = 1e-20> ()
    middle = Constant <value = uint8 {128}> ()
    nought = Constant <value = int8 {0}> ()
    x_range = Constant <value_float = 127.0> ()
    w_range = Constant <value_float = 63.0> ()

    w_size = Abs (w)
    w_top = ReduceMax <keepdims = 0> (w_size, first)
    w_safe = Add (w_top, least)
    w_scale = Div (w_safe, w_range)
    w_scaled = Div (w, w_scale)
    w_codes = QuantizeLinear (w_scaled, one, nought)

    x_size = Abs (x)
    x_top = ReduceMax (x_size, last)
    x_safe = Add (x_top, least)
    x_gain = Div (x_range, x_safe)
    x_scaled = Mul (x, x_gain)
    x_codes = QuantizeLinear (x_scaled, one, middle)

    sums = MatMulInteger (x_codes, w_codes, middle)
    floats = Cast <to = 1> (sums)
    weighted = Mul (floats, w_scale)
    x_scale = Reciprocal (x_gain)
    y = Mul (weighted, x_scale)
}
"""


def in_int8(graph: bytes) -> bytes:
    model = onnx.load_from_string(graph)
    weights = {t.name for t in model.graph.initializer if t.data_type == TensorProto.FLOAT}
    template = onnx.parser.parse_model(_PRODUCT).graph.node
    nodes: list[NodeProto] = []
    for node in model.graph.node:
        if node.op_type == "Transpose" and node.input[0] in weights:
            weights.add(node.output[0])
        if node.op_type == "MatMul" and node.input[1] in weights:
            ends = dict(zip("xwy", (*node.input, *node.output), strict=True))
            nodes += [_placed(step, ends) for step in template]
        else:
            nodes.append(node)
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    return model.SerializeToString()


def _placed(step: NodeProto, ends: dict[str, str]) -> NodeProto:
    inputs, outputs = (
        [ends.get(name, f"{ends['y']}/{name}") for name in names]
        for names in (step.input, step.output)
    )
    node = helper.make_node(step.op_type, inputs, outputs)
    node.attribute.extend(step.attribute)
    return node
