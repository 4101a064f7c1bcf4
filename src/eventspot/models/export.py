"""A network as ONNX graphs that hold no weights, so a model folder stores each weight once."""

import io
import warnings

import onnx
import torch
from torch import nn

from eventspot.features.batch import Batch
from eventspot.models.network import Tagger


def export_graphs(network: Tagger, example: Batch) -> dict[str, tuple[bytes, list[str]]]:
    """Each graph, and the names of the weights that it must be given."""
    network.eval()
    graphs = {}
    for prefix, part in network.graphs().items():
        stream = io.BytesIO()
        with torch.no_grad(), warnings.catch_warnings():
            # The tracing exporter warns of itself, but takes a tenth of the newer one's time.
            warnings.simplefilter("ignore")
            inputs = network.example_inputs(part, example)
            axes = {name: {n: f"{name}_{n}" for n in range(t.dim())} for name, t in inputs.items()}
            torch.onnx.export(
                part,
                tuple(inputs.values()),
                stream,  # type: ignore[arg-type]
                input_names=list(inputs),
                output_names=["result"],
                dynamic_axes=axes | {"result": {0: "results"}},
                opset_version=18,
                do_constant_folding=False,
                export_params=False,
                keep_initializers_as_inputs=True,  # or else equal weights would share a name
                dynamo=False,
            )
        graphs[prefix] = _with_external_weights(onnx.load_from_string(stream.getvalue()), part)
    return graphs


def _with_external_weights(model: onnx.ModelProto, part: nn.Module) -> tuple[bytes, list[str]]:
    """The exporter made them inputs, which a runtime could not prepare in advance."""
    state = part.state_dict()
    weights = [value for value in model.graph.input if value.name in state]
    for value in weights:
        model.graph.input.remove(value)
        model.graph.initializer.add(
            name=value.name,
            data_type=value.type.tensor_type.elem_type,
            dims=state[value.name].shape,
            data_location=onnx.TensorProto.EXTERNAL,
            external_data=[{"key": "location", "value": "weights"}],
        )
    for node in model.graph.node:
        node.ClearField("doc_string")  # it would name files on this machine
    return model.SerializeToString(), sorted(value.name for value in weights)
