"""Exports a checkpoint as two ONNX graphs with 8-bit weights, beside its vocabulary and a manifest."""

import argparse
import hashlib
import io
import json
import shutil
import warnings
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

import checkpoint
from network import Network

BLOCK = 128  # weights that share a scale
Axes = dict[str, dict[int, str]]


class Encoder(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, source: Tensor) -> list[Tensor]:
        return [*self.network.encode(source), source.float(), self.network.embed(source)]


class Step(nn.Module):
    """Holds only the generated tokens' embeddings. Any other token was copied, so the encoder has passed its row on."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.embedding = nn.Embedding.from_pretrained(network.embedding.weight[: network.config.generated].clone())  # type: ignore[no-untyped-call]

    def forward(self, *inputs: Tensor) -> list[Tensor]:
        tokens, parents, *rest, source, rows = inputs
        c = self.network.config
        matches = (tokens.float()[:, :, None] == source[:, None, :]).float()
        copied = matches @ rows / matches.sum(-1, keepdim=True).clamp(min=1)
        x = torch.where((tokens < c.generated)[..., None], self.embedding(tokens.clamp(max=c.generated - 1)), copied)
        return self.network.step(x, parents, rest[: 2 * c.decoder_layers], rest[2 * c.decoder_layers :])


def cache_axes(name: str, layers: int, rows: str, length: str) -> Axes:
    return {f"{name}_{part}_{i}": {0: rows, axis: length} for i in range(layers) for part, axis in (("keys", 3), ("values", 2))}


def trace(module: nn.Module, example: list[Tensor], inputs: Axes, outputs: Axes) -> onnx.ModelProto:
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            module.eval(),
            tuple(example),
            graph,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=inputs | outputs,
            opset_version=20,
            dynamo=False,
        )
    return onnx.load_from_string(graph.getvalue())


def graphs(network: Network) -> dict[str, onnx.ModelProto]:
    c = network.config
    memory_axes = {"mask": {0: "batch", 2: "length"}, "pointer_keys": {0: "batch", 1: "length"}}
    memory_axes |= cache_axes("source", c.decoder_layers, "batch", "length")
    memory_axes |= {"source_ids": {0: "batch", 1: "length"}, "source_rows": {0: "batch", 1: "length"}}
    inputs = {"tokens": {0: "batch", 1: "beams"}, "parents": {0: "rows"}}
    inputs |= cache_axes("past", c.decoder_layers, "past_rows", "past") | memory_axes
    outputs = {"generate": {0: "batch", 1: "beams"}, "copy": {0: "batch", 1: "beams", 2: "length"}}
    outputs |= cache_axes("present", c.decoder_layers, "rows", "present")

    source = torch.full((2, 7), 3)
    past = [torch.zeros(6, c.heads, c.head_width, 5), torch.zeros(6, c.heads, 5, c.head_width)] * c.decoder_layers
    with torch.no_grad():
        step = [torch.full((2, 3), 3), torch.arange(6), *(t.clone() for t in past), *Encoder(network).eval()(source)]
        return {
            "encoder.onnx": trace(Encoder(network), [source], {"source": {0: "batch", 1: "length"}}, memory_axes),
            "decoder.onnx": trace(Step(network), step, inputs, outputs),
        }


def to_bytes(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rounds each row to signed bytes, and returns them with the rows' scales."""
    scales = np.maximum(np.abs(weights).max(-1, keepdims=True), 1e-12) / 127
    return np.round(weights / scales).astype(np.int8), scales.astype(np.float32)


def quantize(model: onnx.ModelProto) -> None:
    """Stores matrices and embeddings in 8 bits.

    MatMulNBits has kernels for the CPU, WebGPU and CUDA. It rounds activations block by block,
    so that T5's large ones do not drown the rest and a result does not depend on its batch.
    """
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        if node.op_type == "MatMul" and (name := node.input[1]) in weights and weights[name].shape[0] % BLOCK == 0:
            rows, columns = weights[name].shape
            rounded, scales = to_bytes(weights[name].T.reshape(columns, -1, BLOCK))
            weights |= {f"{name}.bytes": (rounded.astype(np.int16) + 128).astype(np.uint8), f"{name}.scales": scales[..., 0]}
            inputs = [node.input[0], f"{name}.bytes", f"{name}.scales"]
            shape = {"K": rows, "N": columns, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
            nodes.append(helper.make_node("MatMulNBits", inputs, node.output, node.name, None, "com.microsoft", None, **shape))
        elif node.op_type == "Gather" and (name := node.input[0]).endswith("embedding.weight"):
            weights[f"{name}.bytes"], weights[f"{name}.scales"] = to_bytes(weights[name])
            out = node.output[0]
            nodes += [
                helper.make_node("Gather", [f"{name}.bytes", node.input[1]], [f"{out}.bytes"]),
                helper.make_node("Gather", [f"{name}.scales", node.input[1]], [f"{out}.scales"]),
                helper.make_node("Cast", [f"{out}.bytes"], [f"{out}.unscaled"], to=TensorProto.FLOAT),
                helper.make_node("Mul", [f"{out}.unscaled", f"{out}.scales"], [out]),
            ]
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    kept = [numpy_helper.from_array(array, name) for name, array in weights.items() if name in used]
    graph = helper.make_graph(nodes, model.graph.name, model.graph.input, model.graph.output, kept)
    model.graph.CopyFrom(graph)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def main(argv: list[str] | None = None) -> None:
    p = argparse.ArgumentParser(description=__doc__)
    p.add_argument("checkpoint", type=Path)
    p.add_argument("vocabulary", type=Path, help="the vocabulary.json that it was trained with")
    p.add_argument("out", type=Path)
    p.add_argument("--name", default="solnotice")
    p.add_argument("--float", action="store_true", help="keep 32-bit weights, to measure what rounding costs")
    args = p.parse_args(argv)

    network = checkpoint.load(args.checkpoint)[0]
    args.out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(args.vocabulary, args.out / "vocabulary.json")
    files = ["vocabulary.json"]
    for name, model in graphs(network).items():
        if not args.float:
            quantize(model)
        onnx.save(model, args.out / name)
        files.append(name)
    manifest = {
        "name": args.name,
        "parameters": sum(tensor.numel() for tensor in network.parameters()),
        "config": asdict(network.config),
        "sha256": {name: hashlib.sha256((args.out / name).read_bytes()).hexdigest() for name in files},
    }
    (args.out / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")


if __name__ == "__main__":
    main()
