"""Starts the network from a T5 model on Hugging Face, with our vocabulary and fewer decoder layers."""

import json
import re
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

from examples import Vocabulary
from network import Config, Network

SLOT = re.compile(r"<p(\d+)>")


def spell(text: str, pieces: dict[str, tuple[int, float]]) -> list[int]:
    """Returns the likeliest T5 pieces for one of our tokens."""
    best: list[tuple[float, list[int]]] = [(0.0, [])]
    for end in range(1, len(text) + 1):
        ways = [(best[end - 1][0] - 100, [*best[end - 1][1], pieces["<unk>"][0]])]
        for start in range(end):
            if piece := pieces.get(text[start:end]):
                ways.append((best[start][0] + piece[1], [*best[start][1], piece[0]]))
        best.append(max(ways))
    return [i for i in best[-1][1] if i != pieces["▁"][0]]


def t5_pieces(token: str, pieces: dict[str, tuple[int, float]]) -> list[int]:
    if token in ("<pad>", "</s>", "<unk>"):
        return [pieces[token][0]]
    if slot := SLOT.fullmatch(token):
        return [pieces[f"<extra_id_{slot[1]}>"][0]]  # T5 learnt to carry these from its input to its output
    if token.startswith("##"):
        return spell(token[2:], pieces)
    return spell("▁" + (token[1:-1] if re.fullmatch(r"<\w+>", token) else token), pieces)


def project(table: Tensor, spellings: list[list[int]]) -> Tensor:
    """Gives each of our tokens the mean of its pieces' rows, at their usual length."""
    rows = []
    for ids in spellings:
        mean = table[ids].mean(0)
        rows.append(mean * table[ids].norm(dim=1).mean() / mean.norm())
    return torch.stack(rows)


def load(name: str, vocabulary: Vocabulary, kept: list[int], dropout: float) -> Network:
    """kept lists the decoder layers to keep."""
    t5 = json.loads(Path(hf_hub_download(name, "config.json")).read_text())
    stored = json.loads(Path(hf_hub_download(name, "tokenizer.json")).read_text())["model"]["vocab"]
    weights = load_file(hf_hub_download(name, "model.safetensors"))
    gated = "gated" in t5.get("feed_forward_proj", "")
    network = Network(
        Config(
            vocabulary=len(vocabulary.tokens),
            generated=vocabulary.generated,
            width=t5["d_model"],
            heads=t5["num_heads"],
            head_width=t5["d_kv"],
            feed_forward=t5["d_ff"],
            encoder_layers=t5["num_layers"],
            decoder_layers=len(kept),
            gated=gated,
            dropout=dropout,
        )
    )

    pieces = {piece: (i, score) for i, (piece, score) in enumerate(stored)}
    spellings = [t5_pieces(token, pieces) for token in vocabulary.tokens]
    output = weights.get("lm_head.weight", weights["shared.weight"] * t5["d_model"] ** -0.5)
    state = network.state_dict()
    state["embedding.weight"] = project(weights["shared.weight"], spellings)
    state["generator.weight"] = project(output, spellings[: vocabulary.generated])

    for side in ("encoder", "decoder"):
        state[f"{side}_norm.weight"] = weights[f"{side}.final_layer_norm.weight"]
        state[f"{side}_positions.bias.weight"] = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for key in ("pointer_query", "pointer_key"):
        # T5's last norms shrink their output, which would leave the pointer's scores flat for a long time.
        side = "decoder" if key == "pointer_query" else "encoder"
        state[f"{key}.weight"] = state[f"{key}.weight"] * 2 / state[f"{side}_norm.weight"].square().mean().sqrt()

    attention = {name: name for name in "qkvo"}
    dense = {"gate": "wi_0", "up": "wi_1", "down": "wo"} if gated else {"up": "wi", "down": "wo"}
    own = ("attention", "SelfAttention", attention)
    cross = ("cross", "EncDecAttention", attention)
    feed_forward = ("feed_forward", "DenseReluDense", dense)
    blocks = [(f"encoder.block.{i}", [own, feed_forward]) for i in range(t5["num_layers"])]
    blocks += [(f"decoder.block.{i}", [own, cross, feed_forward]) for i in kept]
    for depth, (block, parts) in enumerate(blocks):
        for i, (ours, theirs, matrices) in enumerate(parts):
            state[f"layers.{depth}.{ours}.norm.weight"] = weights[f"{block}.layer.{i}.layer_norm.weight"]
            for matrix, source in matrices.items():
                state[f"layers.{depth}.{ours}.{matrix}.weight"] = weights[f"{block}.layer.{i}.{theirs}.{source}.weight"]
    network.load_state_dict(state)
    return network
