"""Reads the token ids that `solnotice-dev export` writes, and batches them."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from network import PAD

Example = tuple[list[int], list[int]]


@dataclass(frozen=True)
class Vocabulary:
    tokens: list[str]
    generated: int
    swappable: list[int]  # content words: one can stand for another without breaking a sentence

    @staticmethod
    def read(folder: Path) -> "Vocabulary":
        stored = json.loads((folder / "vocabulary.json").read_text())
        return Vocabulary(stored["tokens"], stored["generated"], json.loads((folder / "swappable.json").read_text()))


def read(path: Path) -> list[Example]:
    with path.open() as lines:
        return [(row["source"], row["target"]) for row in map(json.loads, lines)]


def swap_words(example: Example, swappable: list[int], known: set[int], rng: random.Random) -> Example:
    """Replaces some copied words on both sides, so that the model learns to copy words that it never saw in that place."""
    source, target = example
    swaps = {word: rng.choice(swappable) for word in sorted(known & set(target) & set(source)) if rng.random() < 0.4}
    return [swaps.get(t, t) for t in source], [swaps.get(t, t) for t in target]


def pad(rows: list[list[int]], multiple: int) -> Tensor:
    # Few distinct shapes let the CPU's matrix kernels be reused.
    length = -(-max(map(len, rows)) // multiple) * multiple
    return torch.tensor([row + [PAD] * (length - len(row)) for row in rows])


def tensors(examples: list[Example]) -> tuple[Tensor, Tensor]:
    return pad([source for source, _ in examples], 8), pad([target for _, target in examples], 4)


def by_length(examples: list[Example], size: int) -> list[list[Example]]:
    """Groups examples of like length, so that little work goes on padding."""
    ordered = sorted(examples, key=lambda e: (-(-len(e[0]) // 8), len(e[1])))
    return [ordered[i : i + size] for i in range(0, len(ordered), size)]


def epoch(examples: list[Example], vocabulary: Vocabulary, size: int, swap_share: float, seed: int) -> list[list[Example]]:
    rng = random.Random(seed)
    known = set(vocabulary.swappable)
    mixed = [swap_words(e, vocabulary.swappable, known, rng) if rng.random() < swap_share else e for e in examples]
    rng.shuffle(mixed)
    pool = size * 200
    groups = [group for i in range(0, len(mixed), pool) for group in by_length(mixed[i : i + pool], size)]
    rng.shuffle(groups)
    return groups
