"""The network of network.py as ONNX graphs: one reads a batch of sources, one writes a token, one drops finished sources.

They are written by hand, with few nodes: in a step, calling a node costs more than most nodes' sums do.
"""

import numpy as np
import onnx
from onnx import TensorProto
from torch import Tensor, nn

from graph import Graph, Shape, Weights
from network import FARTHEST, MASKED, PAD, UNKNOWN, Attention, Config, FeedForward, Network, Norm, Positions

Terms = list[str]  # one value, or two that the next norm adds


def layered(c: Config, prefix: str, length: str) -> dict[str, Shape]:
    names = (f"{prefix}{part}_{i}" for i in range(c.decoder_layers) for part in ("keys", "values"))
    return {name: ["batch", c.heads, length, c.head_width] for name in names}


def source_state(c: Config) -> dict[str, Shape]:
    """What the encoder leaves for every step."""
    shapes: dict[str, Shape] = {"mask": ["batch", 1, "length"], "pointer_keys": ["batch", "length", c.width // 2]}
    return shapes | layered(c, "source_", "length")


def cache_state(c: Config, entries: str) -> dict[str, Shape]:
    """The keys and values of all tokens fed so far, on whichever beam, so that beams never have to be reordered."""
    return layered(c, "", entries)


class Floats:
    """Computes in 32-bit floats, which every device can. 8-bit weights are widened once, as the graph loads."""

    def __init__(self, network: Network, weights: Weights, rounded: bool) -> None:
        self.network, self.c, self.g, self.rounded = network, network.config, Graph(weights), rounded
        self.names: dict[Tensor, str] = {parameter: name for name, parameter in network.named_parameters()}

    def exact(self, parameter: Tensor) -> str:
        return self.g.weight(self.names[parameter], parameter.numpy(force=True))

    def signed_bytes(self, parameter: Tensor, transposed: bool) -> tuple[str, str]:
        """Rounds each row to bytes, and returns them with the rows' scales."""
        name, array = self.names[parameter], parameter.numpy(force=True)
        scales = np.maximum(np.abs(array).max(1, keepdims=True), 1e-20) / 127
        array = np.round(array / scales).astype(np.int8)
        if transposed:
            array, scales = array.T, scales[:, 0]
        return self.g.weight(f"{name}.bytes", array), self.g.weight(f"{name}.scales", scales)

    def widen(self, rounded: str, scales: str) -> str:
        return self.g("Mul", self.g("Cast", rounded, to=TensorProto.FLOAT), scales)

    def embed(self, tokens: str) -> str:
        g = self.g
        known = g("Less", tokens, g.constant(self.c.vocabulary, np.int32))
        return self.rows(self.network.embedding.weight, g("Where", known, tokens, g.constant(UNKNOWN, np.int32)))

    def rows(self, table: Tensor, tokens: str) -> str:
        return self.g("Gather", self.widen(*self.signed_bytes(table, False)) if self.rounded else self.exact(table), tokens)

    def linear(self, x: str, layer: nn.Linear) -> str:
        if self.rounded:
            return self.g("MatMul", x, self.widen(*self.signed_bytes(layer.weight, True)))
        return self.g("MatMul", x, self.g("Transpose", self.exact(layer.weight)))

    def rectified_linear(self, x: str, layer: nn.Linear) -> str:
        return self.linear(self.g("Relu", x), layer)

    def norm(self, x: Terms, norm: Norm) -> tuple[str, str]:
        """Returns the sum of x, and its norm. One node makes both."""
        g, weight = self.g, self.exact(norm.weight)
        if len(x) == 1:
            return x[0], g("SimplifiedLayerNormalization", *x, weight, axis=-1, epsilon=1e-6, stash_type=1)
        normed, _, _, total = g.several(4, "com.microsoft.SkipSimplifiedLayerNormalization", *x, weight, epsilon=1e-6)
        return total, normed

    def feed_forward(self, x: Terms, layer: FeedForward) -> Terms:
        g, (total, normed) = self.g, self.norm(x, layer.norm)
        up = self.linear(normed, layer.up)
        if layer.gate:
            return [total, self.linear(g("Mul", g("Gelu", self.linear(normed, layer.gate)), up), layer.down)]
        return [total, self.rectified_linear(up, layer.down)]

    def attend(self, x: Terms, layer: Attention, bias: str, source: list[str], past: list[str]) -> tuple[Terms, list[str]]:
        """Attends to a source's keys and values, or else to x's own after those of the past, and returns those too."""
        total, normed = self.norm(x, layer.norm)
        keys, values = source or [self.linear(normed, layer.k), self.linear(normed, layer.v)]
        inputs = self.linear(normed, layer.q), keys, values, "", "", bias, *past
        mixed, *present = self.g.several(
            1 + len(past), "com.microsoft.MultiHeadAttention", *inputs, num_heads=self.c.heads, scale=1.0
        )
        return [total, self.linear(mixed, layer.o)], present

    def biases(self, positions: Positions) -> str:
        """The bias [offsets, heads] for each offset from -FARTHEST to FARTHEST."""
        buckets = self.g.weight(f"{self.names[positions.bias.weight]}.buckets", positions.buckets.numpy())
        return self.g("Gather", self.exact(positions.bias.weight), buckets)

    def encoder(self) -> onnx.ModelProto:
        g, n, c = self.g, self.network, self.c
        source, second = g.input("source", ["batch", "length"], TensorProto.INT32), g.constant([1])
        padding = g("Cast", g("Equal", source, g.constant(PAD, np.int32)), to=TensorProto.FLOAT)
        mask = g("Mul", g("Unsqueeze", padding, second), g.constant(MASKED, np.float32))
        at = g("Range", g.constant(0), g("Gather", g("Shape", source), g.constant(1)), g.constant(1))
        offsets = g("Clip", g("Sub", at, g("Unsqueeze", at, second)), g.constant(-FARTHEST), g.constant(FARTHEST))
        bias = g("Gather", self.biases(n.encoder_positions), g("Add", offsets, g.constant(FARTHEST)))
        bias = g("Add", g("Transpose", bias, perm=(2, 0, 1)), g("Unsqueeze", mask, second))

        x = [self.embed(source)]
        for layer in n.encoder:
            x = self.feed_forward(self.attend(x, layer.attention, bias, [], [])[0], layer.feed_forward)
        _, encoded = self.norm(x, n.encoder_norm)
        values = [mask, self.linear(encoded, n.pointer_key)]
        for projection in (projection for layer in n.decoder for projection in (layer.cross.k, layer.cross.v)):
            by_head = g("Reshape", self.linear(encoded, projection), g.constant([0, 0, c.heads, c.head_width]))
            values.append(g("Transpose", by_head, perm=(0, 2, 1, 3)))
        # The cache starts with an entry that no beam sees, because not every device takes an empty tensor.
        values += [g("Slice", value, g.constant([0]), second, g.constant([2])) for value in values[2:]]
        for (name, shape), value in zip((source_state(c) | cache_state(c, "one")).items(), values, strict=True):
            g.output(f"next_{name}", value, shape)
        return g.model()

    def decoder(self) -> onnx.ModelProto:
        """`ages` says, for each beam and cache entry, how many tokens ago the beam wrote it. -1 is another beam's entry."""
        g, n, c = self.g, self.network, self.c
        tokens = g.input("tokens", ["batch", "beams"], TensorProto.INT32)
        ages = g.input("ages", ["batch", "beams", "entries"], TensorProto.INT32)
        for name, shape in (source_state(c) | cache_state(c, "past")).items():
            g.input(name, shape)
        by_age = g("Gather", self.biases(n.decoder_positions), g.weight("ages.offsets", np.arange(FARTHEST, -1, -1)))
        by_age = g("Concat", by_age, g.constant([[MASKED] * c.heads], np.float32), axis=0)
        bias = g("Transpose", g("Gather", by_age, ages), perm=(0, 3, 1, 2))
        mask = g("Expand", "mask", g("Concat", g("Shape", tokens), g.constant([1]), axis=0))
        mask = g("Unsqueeze", mask, g.constant([1]))

        x = [self.embed(tokens)]
        cache: list[str] = []
        for i, layer in enumerate(n.decoder):
            x, present = self.attend(x, layer.attention, bias, [], [f"keys_{i}", f"values_{i}"])
            x, _ = self.attend(x, layer.cross, mask, [f"source_keys_{i}", f"source_values_{i}"], [])
            x, cache = self.feed_forward(x, layer.feed_forward), cache + present
        for (name, shape), value in zip(cache_state(c, "entries").items(), cache, strict=True):
            g.output(f"next_{name}", value, shape)
        generate, copy = self.choose(self.norm(x, n.decoder_norm)[1])
        g.output("generate", generate, ["batch", "beams", c.generated])
        g.output("copy", copy, ["batch", "beams", "length"])
        return g.model()

    def choose(self, x: str) -> tuple[str, str]:
        g, n = self.g, self.network
        generate = g("Softmax", self.linear(x, n.generator))
        scores = g("MatMul", self.linear(x, n.pointer_query), g("Transpose", "pointer_keys", perm=(0, 2, 1)))
        copy = g("Softmax", g("Add", g("Mul", scores, g.constant((self.c.width // 2) ** -0.5, np.float32)), "mask"))
        if not self.c.pointer:
            return generate, g("Mul", copy, g.constant(0, np.float32))
        terms = g("Mul", g("Concat", x, g("MatMul", copy, "pointer_keys"), axis=2), self.exact(n.switch.weight))
        share = g("Sigmoid", g("Add", g("ReduceSum", terms, g.constant([2])), self.exact(n.switch.bias)))
        return g("Mul", generate, share), g("Mul", copy, g("Sub", g.constant(1, np.float32), share))


class Bytes(Floats):
    """Multiplies bytes by bytes, as CPUs do fastest. Each token has its own scale, so that none depends on its batch."""

    def rows(self, table: Tensor, tokens: str) -> str:
        rounded, scales = (self.g("Gather", part, tokens) for part in self.signed_bytes(table, False))
        self.midpoints = self.g("Expand", self.g.constant(128, np.uint8), self.g("Shape", scales))  # one for each token
        return self.widen(rounded, scales)

    def linear(self, x: str, layer: nn.Linear) -> str:
        return self.product(x, self.g("Abs", x), 128, layer)

    def rectified_linear(self, x: str, layer: nn.Linear) -> str:
        return self.product(x, x, 0, layer)  # rounding to unsigned bytes rectifies

    def product(self, x: str, sizes: str, zero: int, layer: nn.Linear) -> str:
        g = self.g
        # max(size, 0) / range, in one node. A scale of zero makes the product zero, whatever the rounding gives.
        scale = g("Selu", g("ReduceMax", sizes, g.constant([2])), alpha=0.0, gamma=1 / (255 - zero))
        rounded = g("QuantizeLinear", x, scale, *([self.midpoints] if zero else []), axis=2, block_size=layer.in_features)
        matrix, scales = self.signed_bytes(layer.weight, True)
        zeros = g.constant(zero, np.uint8), g.weight(f"{matrix}.zero", np.array(0, np.int8))
        return g("com.microsoft.MatMulIntegerToFloat", rounded, matrix, scale, scales, *zeros)


def keeper(c: Config, weights: Weights) -> onnx.ModelProto:
    g = Graph(weights)
    kept = g.input("kept", ["fewer"], TensorProto.INT32)
    for name, shape in (source_state(c) | cache_state(c, "entries")).items():
        g.output(f"next_{name}", g("Gather", g.input(name, shape), kept), ["fewer", *shape[1:]])
    return g.model()


def graphs(network: Network, weights: Weights, rounded: bool) -> dict[str, onnx.ModelProto]:
    models = {"keeper.onnx": keeper(network.config, weights)}
    for device, kind in {"cpu": Bytes if rounded else Floats, "gpu": Floats}.items():
        models[f"encoder.{device}.onnx"] = kind(network, weights, rounded).encoder()
        models[f"decoder.{device}.onnx"] = kind(network, weights, rounded).decoder()
    return models
