"""Runs an exported part of a network in ONNX Runtime, which must report to nobody."""

import os
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from eventspot.features.batch import Batch
from eventspot.kernels.jit import Floats
from eventspot.lexicon.arrays import Arrays

# Without this, the import stores an id for the machine and starts an uploader.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

Graphs = Callable[[str], tuple[bytes, list[str]]]  # by prefix, with the names of its weights


class Graph:
    """It runs on the calling thread."""

    def __init__(self, graphs: Graphs, weights: Arrays, prefix: str = "") -> None:
        onnxruntime.disable_telemetry_events()  # Windows has a kind of its own
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        options.log_severity_level = 4
        graph, names = graphs(prefix)
        self._weights = [
            onnxruntime.OrtValue.ortvalue_from_numpy(weights[prefix + n]) for n in names
        ]
        options.add_external_initializers(names, self._weights)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [value.name for value in self._session.get_inputs()]

    def __call__(self, batch: Batch, **given: Any) -> Floats:
        feed = {
            name: given[name] if name in given else attrgetter(name)(batch) for name in self._inputs
        }
        return self._session.run(None, feed)[0]
