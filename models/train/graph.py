"""Writes an ONNX graph node by node, over one file of weights that several graphs share."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

WEIGHTS = "weights.bin"
ALIGNMENT = 64
SMALL = 1024  # bytes of a tensor that is not worth sharing
Shape = list[int | str]


class Weights:
    """The contents of the shared file. A name is stored once."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.tensors: dict[str, TensorProto] = {}

    def tensor(self, name: str, array: np.ndarray) -> TensorProto:
        if name not in self.tensors:
            tensor = self.tensors[name] = numpy_helper.from_array(array, name)
            if array.nbytes > SMALL:
                self.data += bytes(-len(self.data) % ALIGNMENT)
                onnx.external_data_helper.set_external_data(tensor, WEIGHTS, len(self.data), array.nbytes)
                self.data += tensor.raw_data
                tensor.ClearField("raw_data")
        return self.tensors[name]


class Graph:
    """Values are known by their names."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.graph = onnx.GraphProto(name="solnotice")
        self.outputs: dict[str, list[str]] = {}
        self.renamed: dict[str, str] = {}

    def input(self, name: str, shape: Shape, kind: int = TensorProto.FLOAT) -> str:
        self.graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str, shape: Shape) -> None:
        """Renames a value, since the runtime would copy it to give it a second name."""
        self.renamed[value] = name
        self.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))

    def weight(self, name: str, array: np.ndarray) -> str:
        if all(tensor.name != name for tensor in self.graph.initializer):
            self.graph.initializer.append(self.weights.tensor(name, array))
        return name

    def constant(self, value: Any, kind: type = np.int64) -> str:
        return self.weight(f"{kind.__name__} {value}", np.array(value, kind))

    def __call__(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: str, **attributes: Any) -> list[str]:
        """Adds a node, unless the graph has the same one, and returns its outputs."""
        key = repr((operator, inputs, attributes))
        if key not in self.outputs:
            domain, _, operator = operator.rpartition(".")
            name = f"{operator}{len(self.graph.node)}"
            self.outputs[key] = [f"{name}.{i}" for i in range(count)]
            self.graph.node.append(helper.make_node(operator, inputs, self.outputs[key], name, domain=domain, **attributes))
        return self.outputs[key]

    def model(self) -> onnx.ModelProto:
        used = {name for node in self.graph.node for name in node.input} | set(self.renamed)
        for node in self.graph.node:
            node.output[:] = [name if name in used else "" for name in node.output]  # no name, no work
            for names in node.input, node.output:
                names[:] = [self.renamed.get(name, name) for name in names]
        versions = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(self.graph, opset_imports=versions, ir_version=10)
