"""The network of network.py as ONNX graphs: one reads a batch of sources, one writes a token, one drops finished sources.

They are written by hand, because a traced graph spends most of a step on nodes that only work out shapes.
Between products, values are matrices with one row for each token.
"""

import numpy as np
import onnx
from onnx import TensorProto
from torch import Tensor, nn

from graph import Graph, Shape, Weights
from network import FARTHEST, MASKED, PAD, UNKNOWN, Attention, Config, FeedForward, Network, Norm, Positions

TINY = 1e-20  # keeps a row of zeros from being divided by zero


def source_state(c: Config) -> dict[str, Shape]:
    """What the encoder leaves for every step."""
    shapes: dict[str, Shape] = {"mask": ["batch", 1, 1, "length"], "pointer_keys": ["batch", "length", c.width // 2]}
    for i in range(c.decoder_layers):
        shapes[f"source_keys_{i}"] = ["batch", c.heads, c.head_width, "length"]
        shapes[f"source_values_{i}"] = ["batch", c.heads, "length", c.head_width]
    return shapes


def cache_state(c: Config, entries: str) -> dict[str, Shape]:
    """The keys and values of all tokens fed so far, whichever beam they were on, so that beams never have to be reordered."""
    return {f"{part}_{i}": ["batch", c.heads, entries, c.head_width] for i in range(c.decoder_layers) for part in ("keys", "values")}


class Floats:
    """Computes in 32-bit floats, which every device can. 8-bit weights are widened once, as the graph loads."""

    def __init__(self, network: Network, weights: Weights, rounded: bool) -> None:
        self.network, self.c, self.g, self.rounded = network, network.config, Graph(weights), rounded
        self.names = {parameter: name for name, parameter in network.named_parameters()}

    def exact(self, parameter: Tensor) -> str:
        return self.g.weight(self.names[parameter], parameter.numpy(force=True))  # type: ignore[index]

    def signed_bytes(self, parameter: Tensor, transposed: bool) -> tuple[str, str]:
        """Rounds each row to bytes, and returns them with the rows' scales."""
        name, array = self.names[parameter], parameter.numpy(force=True)  # type: ignore[index]
        scales = np.maximum(np.abs(array).max(1, keepdims=True), TINY) / 127
        array = np.round(array / scales).astype(np.int8)
        if transposed:
            array, scales = array.T, scales[:, 0]
        return self.g.weight(f"{name}.bytes", array), self.g.weight(f"{name}.scales", scales)

    def widen(self, rounded: str, scales: str) -> str:
        return self.g("Mul", self.g("Cast", rounded, to=TensorProto.FLOAT), scales)

    def embed(self, tokens: str) -> str:
        g, table = self.g, self.network.embedding.weight
        tokens = g("Reshape", tokens, g.constant([-1]))
        tokens = g("Where", g("Less", tokens, g.constant(self.c.vocabulary, np.int32)), tokens, g.constant(UNKNOWN, np.int32))
        return self.rows(table, tokens)

    def rows(self, table: Tensor, tokens: str) -> str:
        return self.g("Gather", self.widen(*self.signed_bytes(table, False)) if self.rounded else self.exact(table), tokens)

    def linear(self, x: str, layer: nn.Linear) -> str:
        g = self.g
        matrix = self.widen(*self.signed_bytes(layer.weight, True)) if self.rounded else g("Transpose", self.exact(layer.weight))
        return g("MatMul", x, matrix)

    def rectified_linear(self, x: str, layer: nn.Linear) -> str:
        return self.linear(self.g("Relu", x), layer)

    def norm(self, x: str, norm: Norm) -> str:
        return self.g("SimplifiedLayerNormalization", x, self.exact(norm.weight), axis=-1, epsilon=1e-6, stash_type=1)

    def feed_forward(self, x: str, layer: FeedForward) -> str:
        g, normed = self.g, self.norm(x, layer.norm)
        up = self.linear(normed, layer.up)
        if layer.gate:
            return g("Add", x, self.linear(g("Mul", g("Gelu", self.linear(normed, layer.gate)), up), layer.down))
        return g("Add", x, self.rectified_linear(up, layer.down))

    def shape(self, tokens: str, *rest: int) -> str:
        """The shape [batch, count, *rest], from that of the tokens."""
        return self.g("Concat", self.g("Shape", tokens), self.g.constant(list(rest)), axis=0)

    def heads(self, x: str, layer: nn.Linear, tokens: str, order: tuple[int, ...] = (0, 2, 1, 3)) -> str:
        split = self.g("Reshape", self.linear(x, layer), self.shape(tokens, self.c.heads, self.c.head_width))
        return self.g("Transpose", split, perm=order)

    def attend(self, x: str, layer: Attention, tokens: str, keys: str, values: str, bias: str) -> str:
        """Takes keys [batch, heads, width, length] and values [batch, heads, length, width]."""
        g = self.g
        scores = g("MatMul", self.heads(self.norm(x, layer.norm), layer.q, tokens), keys)
        mixed = g("Transpose", g("MatMul", g("Softmax", g("Add", scores, bias)), values), perm=(0, 2, 1, 3))
        return g("Add", x, self.linear(g("Reshape", mixed, g.constant([-1, self.c.heads * self.c.head_width])), layer.o))

    def biases(self, positions: Positions) -> str:
        """The bias [offsets, heads] for each offset from -FARTHEST to FARTHEST."""
        buckets = self.g.weight(f"{self.names[positions.bias.weight]}.buckets", positions.buckets.numpy())
        return self.g("Gather", self.exact(positions.bias.weight), buckets)

    def encoder(self) -> onnx.ModelProto:
        g, n = self.g, self.network
        source = g.input("source", ["batch", "length"], TensorProto.INT32)
        padding = g("Cast", g("Equal", source, g.constant(PAD, np.int32)), to=TensorProto.FLOAT)
        mask = g("Unsqueeze", g("Mul", padding, g.constant(MASKED, np.float32)), g.constant([1, 2]))
        at = g("Range", g.constant(0), g("Gather", g("Shape", source), g.constant(1)), g.constant(1))
        offsets = g("Clip", g("Sub", at, g("Unsqueeze", at, g.constant([1]))), g.constant(-FARTHEST), g.constant(FARTHEST))
        bias = g("Gather", self.biases(n.encoder_positions), g("Add", offsets, g.constant(FARTHEST)))
        bias = g("Add", g("Transpose", bias, perm=(2, 0, 1)), mask)

        def remember(x: str, layer: Attention) -> tuple[str, str]:
            return self.heads(x, layer.k, source, (0, 2, 3, 1)), self.heads(x, layer.v, source)

        x = self.embed(source)
        for layer in n.encoder:
            x = self.attend(x, layer.attention, source, *remember(self.norm(x, layer.attention.norm), layer.attention), bias)
            x = self.feed_forward(x, layer.feed_forward)
        x = self.norm(x, n.encoder_norm)
        keys = g("Reshape", self.linear(x, n.pointer_key), self.shape(source, -1))
        values = [mask, keys, *(value for layer in n.decoder for value in remember(x, layer.cross))]
        for (name, shape), value in zip(source_state(self.c).items(), values, strict=True):
            g.output(f"next_{name}", value, shape)
        # The cache starts with an entry that no beam sees, because not every device takes an empty tensor.
        first = g("Slice", values[-1], g.constant([0]), g.constant([1]), g.constant([2]))
        for i, (name, shape) in enumerate(cache_state(self.c, "one").items()):
            g.output(f"next_{name}", g("Mul", first, g.constant(i, np.float32)), shape)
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

        x = self.embed(tokens)
        for i, layer in enumerate(n.decoder):
            normed, cache = self.norm(x, layer.attention.norm), []
            for name, projection in (f"keys_{i}", layer.attention.k), (f"values_{i}", layer.attention.v):
                cache.append(g("Concat", name, self.heads(normed, projection, tokens), axis=2))
                g.output(f"next_{name}", cache[-1], cache_state(c, "entries")[name])
            x = self.attend(x, layer.attention, tokens, g("Transpose", cache[0], perm=(0, 1, 3, 2)), cache[1], bias)
            x = self.attend(x, layer.cross, tokens, f"source_keys_{i}", f"source_values_{i}", "mask")
            x = self.feed_forward(x, layer.feed_forward)
        generate, copy = self.choose(self.norm(x, n.decoder_norm), tokens)
        g.output("generate", generate, ["batch", "beams", c.generated])
        g.output("copy", copy, ["batch", "beams", "length"])
        return g.model()

    def choose(self, x: str, tokens: str) -> tuple[str, str]:
        g, n = self.g, self.network
        by_beam = self.shape(tokens, -1)
        generate = g("Softmax", g("Reshape", self.linear(x, n.generator), by_beam))
        scores = g("MatMul", g("Reshape", self.linear(x, n.pointer_query), by_beam), g("Transpose", "pointer_keys", perm=(0, 2, 1)))
        scores = g("Mul", scores, g.constant((self.c.width // 2) ** -0.5, np.float32))
        copy = g("Softmax", g("Add", scores, g("Squeeze", "mask", g.constant([1]))))
        if not self.c.pointer:
            return generate, g("Mul", copy, g.constant(0, np.float32))
        context = g("MatMul", copy, "pointer_keys")
        terms = g("Mul", g("Concat", g("Reshape", x, by_beam), context, axis=2), self.exact(n.switch.weight))
        share = g("Sigmoid", g("Add", g("ReduceSum", terms, g.constant([2])), self.exact(n.switch.bias)))
        return g("Mul", generate, share), g("Mul", copy, g("Sub", g.constant(1, np.float32), share))


class Bytes(Floats):
    """Multiplies bytes by bytes, as CPUs do fastest. Each row has its own scale, so that none depends on its batch."""

    def rows(self, table: Tensor, tokens: str) -> str:
        rounded, scales = (self.g("Gather", part, tokens) for part in self.signed_bytes(table, False))
        self.column = self.g("Shape", scales)  # one value for each token
        return self.widen(rounded, scales)

    def linear(self, x: str, layer: nn.Linear) -> str:
        return self.product(x, self.g("Abs", x), 128, layer)

    def rectified_linear(self, x: str, layer: nn.Linear) -> str:
        return self.product(x, x, 0, layer)  # rounding to unsigned bytes rectifies

    def product(self, x: str, sizes: str, zero: int, layer: nn.Linear) -> str:
        g = self.g
        scale = g("Mul", g("ReduceMax", sizes, g.constant([1])), g.constant(1 / (255 - zero), np.float32))
        scale = g("Max", scale, g.constant(TINY, np.float32))
        rows = self.column
        zeros = [g("Expand", g.constant(zero, np.uint8), rows)] if zero else []
        rounded = g("QuantizeLinear", x, scale, *zeros, axis=1, block_size=layer.in_features)
        matrix, scales = self.signed_bytes(layer.weight, True)
        one, zero_points = g.constant(1, np.float32), (g.constant(zero, np.uint8), g.weight(f"{matrix}.zero", np.array(0, np.int8)))
        # Given the rows' scales, the operator would round a lone row in another way than a row among others.
        return g("Mul", g("com.microsoft.MatMulIntegerToFloat", rounded, matrix, one, scales, *zero_points), scale)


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
