"""The SmartDoc network: a Transformer encoder and decoder with a pointer-generator.

The layers have T5's shape (pre-norm, relative positions, no biases), so that they can start from its weights.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

PAD = 0  # also the decoder's first input
END = 1
UNKNOWN = 2
MASKED = -1e9
BUCKETS = 32
FARTHEST = 128


@dataclass(frozen=True)
class Config:
    vocabulary: int
    generated: int  # the first tokens, which the generator can write; the rest can only be copied
    width: int = 256
    heads: int = 4
    head_width: int = 64
    feed_forward: int = 512
    encoder_layers: int = 3
    decoder_layers: int = 3
    gated: bool = False
    pointer: bool = True
    dropout: float = 0.0


class Norm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + 1e-6) * self.weight


class Positions(nn.Module):
    """A learned attention bias for each distance: exact nearby, logarithmic further off."""

    buckets: Tensor

    def __init__(self, heads: int, causal: bool) -> None:
        super().__init__()
        self.bias = nn.Embedding(BUCKETS, heads)
        offsets = torch.arange(-FARTHEST, FARTHEST + 1)
        count = BUCKETS if causal else BUCKETS // 2
        distance = (-offsets).clamp(min=0) if causal else offsets.abs()
        exact = count // 2
        far = exact + (torch.log(distance.clamp(min=1) / exact) / math.log(FARTHEST / exact) * exact).long()
        buckets = torch.where(distance < exact, distance, far.clamp(max=count - 1))
        self.register_buffer("buckets", buckets if causal else buckets + count * (offsets > 0), persistent=False)

    def forward(self, offsets: Tensor) -> Tensor:
        """Maps key minus query positions [queries, keys] to a bias [heads, queries, keys]."""
        bias: Tensor = self.bias(self.buckets)[offsets.clamp(-FARTHEST, FARTHEST) + FARTHEST]
        return bias.permute(2, 0, 1)


class Attention(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()
        self.heads, self.head_width = c.heads, c.head_width
        inner = c.heads * c.head_width
        self.norm = Norm(c.width)
        self.q, self.k, self.v = (nn.Linear(c.width, inner, bias=False) for _ in range(3))
        self.o = nn.Linear(inner, c.width, bias=False)
        # Scores are not divided by the head's width, so the queries start small.
        nn.init.normal_(self.q.weight, std=(c.width * c.head_width) ** -0.5)

    def split(self, x: Tensor) -> Tensor:
        return x.reshape(x.shape[0], -1, self.heads, self.head_width).transpose(1, 2)

    def remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Returns keys [batch, heads, width, length] and values [batch, heads, length, width]."""
        return self.split(self.k(x)).transpose(2, 3), self.split(self.v(x))

    def forward(self, x: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        weights = (self.split(self.q(x)) @ keys + bias).softmax(-1)
        mixed: Tensor = self.o((weights @ values).transpose(1, 2).flatten(2))
        return mixed


class FeedForward(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()
        self.norm = Norm(c.width)
        self.gate = nn.Linear(c.width, c.feed_forward, bias=False) if c.gated else None
        self.up = nn.Linear(c.width, c.feed_forward, bias=False)
        self.down = nn.Linear(c.feed_forward, c.width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(x)
        out: Tensor = self.down(F.gelu(self.gate(x)) * self.up(x) if self.gate else F.relu(self.up(x)))
        return out


class Layer(nn.Module):
    """An encoder layer."""

    def __init__(self, c: Config) -> None:
        super().__init__()
        self.attention = Attention(c)
        self.feed_forward = FeedForward(c)


class DecoderLayer(Layer):
    def __init__(self, c: Config) -> None:
        super().__init__(c)
        self.cross = Attention(c)


class Network(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()
        self.config = c
        self.embedding = nn.Embedding(c.vocabulary, c.width)
        self.encoder_positions = Positions(c.heads, causal=False)
        self.decoder_positions = Positions(c.heads, causal=True)
        self.encoder = [Layer(c) for _ in range(c.encoder_layers)]
        self.decoder = [DecoderLayer(c) for _ in range(c.decoder_layers)]
        self.layers = nn.ModuleList(self.encoder + self.decoder)
        self.encoder_norm, self.decoder_norm = Norm(c.width), Norm(c.width)
        self.generator = nn.Linear(c.width, c.generated, bias=False)
        self.pointer_query, self.pointer_key = (nn.Linear(c.width, c.width // 2, bias=False) for _ in range(2))
        self.switch = nn.Linear(c.width + c.width // 2, 1)
        self.drop = nn.Dropout(c.dropout)

    def embed(self, tokens: Tensor) -> Tensor:
        # An id past the vocabulary is a word of this one example, which only the pointer can write.
        embedded: Tensor = self.embedding(torch.where(tokens < self.config.vocabulary, tokens, UNKNOWN))
        return embedded

    def encode(self, source: Tensor) -> list[Tensor]:
        """Returns all that the decoder reads: the padding mask, the pointer's keys, each layer's keys and values."""
        mask = torch.where(source == PAD, MASKED, 0.0)[:, None, :]
        at = torch.arange(source.shape[1], device=source.device)
        bias = self.encoder_positions(at[None, :] - at[:, None]) + mask[:, None]
        x = self.drop(self.embed(source))
        for layer in self.encoder:
            normed = layer.attention.norm(x)
            x = x + self.drop(layer.attention(normed, *layer.attention.remember(normed), bias))
            x = x + self.drop(layer.feed_forward(x))
        x = self.encoder_norm(x)
        return [mask, self.pointer_key(x), *(t for layer in self.decoder for t in layer.cross.remember(x))]

    def consult(self, depth: int, x: Tensor, memory: list[Tensor]) -> Tensor:
        """The part of a decoder layer after self-attention."""
        layer = self.decoder[depth]
        keys, values = memory[2 + 2 * depth : 4 + 2 * depth]
        x = x + self.drop(layer.cross(layer.cross.norm(x), keys, values, memory[0][:, None]))
        out: Tensor = x + self.drop(layer.feed_forward(x))
        return out

    def choose(self, x: Tensor, memory: list[Tensor]) -> tuple[Tensor, Tensor]:
        """Returns the chance to generate each token and to copy each source position. Together they sum to one."""
        mask, keys = memory[:2]
        x = self.decoder_norm(x)
        scores = self.pointer_query(x) @ keys.transpose(1, 2) * (self.config.width // 2) ** -0.5
        copy = (scores.float() + mask).softmax(-1)
        generate = self.generator(x).float().softmax(-1)
        if not self.config.pointer:
            return generate, copy * 0
        share = self.switch(torch.cat([x, copy @ keys], -1)).float().sigmoid()
        return generate * share, copy * (1 - share)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """Returns the probability of each target token, given those before it."""
        memory = self.encode(source)
        at = torch.arange(target.shape[1], device=target.device)
        offsets = at[None, :] - at[:, None]
        bias = self.decoder_positions(offsets) + torch.where(offsets > 0, MASKED, 0.0)
        x = self.drop(self.embed(F.pad(target[:, :-1], (1, 0), value=PAD)))
        for depth, layer in enumerate(self.decoder):
            normed = layer.attention.norm(x)
            x = x + self.drop(layer.attention(normed, *layer.attention.remember(normed), bias))
            x = self.consult(depth, x, memory)
        generate, copy = self.choose(x, memory)
        copies = source[:, None, :] == target[:, :, None]
        # A token that can be neither generated nor copied is learnt as the unknown token.
        reachable = target < self.config.generated
        lost = ~reachable & ~(copies.any(-1) & self.config.pointer)
        generated = generate.gather(-1, torch.where(reachable, target, UNKNOWN)[..., None])[..., 0]
        return generated * (reachable | lost) + (copy * copies).sum(-1)

    def step(self, x: Tensor, parents: Tensor, past: list[Tensor], memory: list[Tensor]) -> list[Tensor]:
        """Decodes one token for each beam, and returns both distributions and the longer cache.

        x is the embedded tokens [batch, beams, width].
        parents [batch * beams] names the row of the cache that each beam continues.
        """
        length = past[1].shape[2]
        bias = self.decoder_positions(torch.arange(-length, 1, device=x.device)[None, :])
        present = []
        for depth, layer in enumerate(self.decoder):
            normed = layer.attention.norm(x).reshape(-1, 1, self.config.width)
            key, value = layer.attention.remember(normed)
            present += [torch.cat([past[2 * depth][parents], key], 3), torch.cat([past[2 * depth + 1][parents], value], 2)]
            x = x + layer.attention(normed, *present[-2:], bias).reshape(x.shape)
            # Beams stand where positions do in training, so they share one copy of the source's keys and values.
            x = self.consult(depth, x, memory)
        return [*self.choose(x, memory), *present]
