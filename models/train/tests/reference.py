"""Prints, for the Go tests, what PyTorch makes of some examples without a cache: greedy tokens and their probabilities."""

import json
import sys
from pathlib import Path

import torch

import checkpoint
import examples
from network import END, PAD

network = checkpoint.load(Path(sys.argv[1]))[0].eval()
torch.set_grad_enabled(False)
for source, _ in examples.read(Path(sys.argv[2])):
    tokens, chances = [], []
    choices = sorted({*range(network.config.generated), *source} - {PAD})
    while END not in tokens and len(tokens) < 20:
        tried = network(torch.tensor([source] * len(choices)), torch.tensor([[*tokens, c] for c in choices]))[:, -1]
        tokens.append(choices[tried.argmax()])
        chances.append(tried.max().item())
    print(json.dumps({"source": source, "tokens": tokens, "chances": chances}))
