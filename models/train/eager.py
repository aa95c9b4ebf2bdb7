"""Drafts with an exported model in eager PyTorch, as the baseline of `make bench`.

Each line of input is a JSON list of sources. Each line of output lists, for each, the best sentence and the time it took.
The search is that of inference/beam.
"""

import argparse
import json
import math
import sys
import time
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from network import END, PAD, UNKNOWN, Config, Network

# As in inference/beam and inference/tokens.
LEAST_CHANCE = 1e-3
HOPELESS = 5.0
MAX_TARGET = 44
SLOTS = range(3, 3 + 24)


def rebuild(folder: Path) -> Network:
    """Returns the network in 32-bit floats, with the values that rounding left."""
    stored = {
        tensor.name: torch.tensor(numpy_helper.to_array(tensor))
        for graph in ("encoder", "decoder")
        for tensor in onnx.load(folder / f"{graph}.gpu.onnx").graph.initializer
    }
    network = Network(Config(**json.loads((folder / "manifest.json").read_text())["config"]))
    for name, parameter in network.named_parameters():
        value = stored[name] if name in stored else stored[f"{name}.bytes"] * stored[f"{name}.scales"]
        parameter.data.copy_(value if name in stored or parameter is network.embedding.weight else value.T)
    return network.eval()


def allowed(before: list[int], token: int, source: list[int]) -> bool:
    if token in (PAD, UNKNOWN) or token in SLOTS and token not in source or token == END and not before:
        return False
    return not any(before[i] == token and before[i - 3 : i] == before[-3:] for i in range(3, len(before)))


@torch.inference_mode()
def search(network: Network, source: list[int], width: int) -> list[int]:
    c, ids = network.config, torch.tensor(source)
    memory = network.encode(ids[None])
    past = [torch.zeros(1, c.heads, c.head_width, 0), torch.zeros(1, c.heads, 0, c.head_width)] * c.decoder_layers
    live: list[tuple[float, list[int], int]] = [(0.0, [], 0)]  # log probability, tokens, parent
    finished: list[tuple[float, list[int]]] = []
    for _ in range(MAX_TARGET):
        fed = torch.tensor([[tokens[-1] if tokens else PAD for _, tokens, _ in live]])
        generate, copy, *past = network.step(network.embed(fed), torch.tensor([parent for *_, parent in live]), past, memory)
        chances: Tensor = torch.nn.functional.pad(generate[0], (0, max(0, max(source) + 1 - c.generated)))
        chances.index_add_(1, ids, copy[0])
        likely = chances >= LEAST_CHANCE
        options = [
            (live[beam][0] + math.log(chance), beam, token)
            for (beam, token), chance in zip(likely.nonzero().tolist(), chances[likely].tolist(), strict=True)
        ]
        parents, live = live, []
        for total, beam, token in sorted(options, reverse=True):
            if len(live) == width:
                break
            if allowed(before := parents[beam][1], token, source):
                if token == END:
                    finished.append((total, [*before, token]))
                else:
                    live.append((total, [*before, token], beam))
        if not live or finished and live[0][0] < max(finished)[0] - (1 if len(finished) >= width else HOPELESS):
            break
    return max(finished)[1] if finished else []


def main() -> None:
    p = argparse.ArgumentParser(description=__doc__)
    p.add_argument("model", type=Path, help="a folder written by export.py")
    p.add_argument("--beam", type=int, required=True)
    p.add_argument("--threads", type=int, required=True)
    args = p.parse_args()

    torch.set_num_threads(args.threads)
    network = rebuild(args.model)
    for line in sys.stdin:
        results = []
        for source in json.loads(line):
            began = time.perf_counter_ns()
            results.append({"tokens": search(network, source, args.beam), "time": time.perf_counter_ns() - began})
        print(json.dumps(results), flush=True)


if __name__ == "__main__":
    main()
