"""Trains for a set time or number of steps. Run the same command again to resume from the last checkpoint."""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

import checkpoint
import examples
import pretrained
from examples import Example, Vocabulary
from network import PAD, Config, Network

GROUP = 16  # examples of like length that go through the network together
WARM_UP = 0.04


def arguments(argv: list[str] | None) -> argparse.Namespace:
    p = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    p.add_argument("data", type=Path, help="a folder written by `solnotice-dev export`")
    p.add_argument("out", type=Path, help="a folder for the checkpoint and the learning curve")
    length = p.add_mutually_exclusive_group(required=True)
    length.add_argument("--minutes", type=float, help="training time; on a CPU, the time that each thread really got")
    length.add_argument("--steps", type=int, help="train for this many steps, whatever the machine's speed")
    p.add_argument("--split", default="train", help="the examples to train on")
    p.add_argument("--t5", help="start from this model on Hugging Face")
    p.add_argument("--keep", type=int, nargs="+", default=[0, 2, 5], help="the T5 decoder layers to keep")
    p.add_argument("--start", type=Path, help="start from this checkpoint's weights")
    p.add_argument("--shape", type=json.loads, default={}, help="from scratch: fields of network.Config, as JSON")
    p.add_argument("--rate", type=float, default=0.005, help="peak learning rate, relative to each tensor's size")
    p.add_argument("--dropout", type=float, default=0.0)
    p.add_argument("--swaps", type=float, default=0.25, help="share of examples with swapped words")
    p.add_argument("--groups", type=int, default=3, help=f"groups of {GROUP} examples in a step")
    p.add_argument("--checks", type=int, default=10, help="how many times to validate and save")
    p.add_argument("--threads", type=int, default=1)
    p.add_argument("--device", default="cpu")
    p.add_argument("--seed", type=int, default=0)
    return p.parse_args(argv)


def first_network(args: argparse.Namespace, vocabulary: Vocabulary) -> Network:
    if args.start:
        return checkpoint.load(args.start, args.dropout)[0]
    if args.t5:
        return pretrained.load(args.t5, vocabulary, args.keep, args.dropout)
    return Network(Config(len(vocabulary.tokens), vocabulary.generated, dropout=args.dropout, **args.shape))


def summed_loss(network: Network, group: list[Example], device: str) -> Tensor:
    source, target = (t.to(device) for t in examples.tensors(group))
    with torch.autocast(source.device.type, dtype=torch.bfloat16):
        chances: Tensor = network(source, target)
    return -((chances + 1e-9).log() * (target != PAD)).sum()


def tokens_in(group: list[Example]) -> int:
    return sum(len(target) for _, target in group)


@torch.no_grad()
def validate(network: Network, valid: list[Example], device: str) -> float:
    network.eval()
    total = sum(summed_loss(network, group, device).item() for group in examples.by_length(valid, GROUP))
    network.train()
    return total / tokens_in(valid)


def optimizer_for(network: Network) -> torch.optim.Optimizer:
    # T5's tensors differ in size a hundredfold, so each moves in proportion to its own, as in its pre-training.
    groups = [{"params": [p], "size": max(p.detach().square().mean().sqrt().item(), 0.02)} for p in network.parameters()]
    return torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)


def groups_from(args: argparse.Namespace, vocabulary: Vocabulary, run: dict[str, Any]) -> Iterator[list[Example]]:
    train = examples.read(args.data / f"{args.split}.jsonl")
    while True:
        for group in examples.epoch(train, vocabulary, GROUP, args.swaps, args.seed + run["epoch"])[run["group"] :]:
            run["group"] += 1
            run["examples"] += len(group)
            yield group
        run["epoch"], run["group"] = run["epoch"] + 1, 0


def main(argv: list[str] | None = None) -> None:
    args = arguments(argv)
    torch.manual_seed(args.seed)
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    vocabulary = Vocabulary.read(args.data)
    valid = examples.read(args.data / "valid.jsonl")
    args.out.mkdir(parents=True, exist_ok=True)
    path = args.out / "checkpoint.pt"

    run: dict[str, Any] = {"seconds": 0.0, "steps": 0, "epoch": 0, "group": 0, "examples": 0, "curve": []}
    network, run = checkpoint.load(path, args.dropout) if path.exists() else (first_network(args, vocabulary), run)
    optimizer = optimizer_for(network.to(args.device))
    if "optimizer" in run:
        optimizer.load_state_dict(run["optimizer"])

    def clock() -> float:
        # Counting CPU time keeps runs comparable on a machine that has other work too.
        return time.process_time() / args.threads if args.device == "cpu" else time.monotonic()

    def progress() -> float:
        return float(run["steps"] / args.steps if args.steps else run["seconds"] / 60 / args.minutes)

    groups = groups_from(args, vocabulary, run)
    losses: list[float] = []
    while (done := progress()) < 1:
        began = clock()
        for parameters in optimizer.param_groups:
            parameters["lr"] = args.rate * parameters["size"] * min((done + 1e-3) / WARM_UP, (1 - done) / (1 - WARM_UP))
        batch = [next(groups) for _ in range(args.groups)]
        tokens = sum(map(tokens_in, batch))
        losses.append(0.0)
        for group in batch:
            loss = summed_loss(network, group, args.device) / tokens
            loss.backward()  # type: ignore[no-untyped-call]
            losses[-1] += loss.item()
        optimizer.step()
        optimizer.zero_grad()
        run["seconds"] += clock() - began
        run["steps"] += 1

        if int(progress() * args.checks) > int(done * args.checks):
            point = {"minutes": run["seconds"] / 60, "examples": run["examples"], "train": sum(losses) / len(losses)}
            run["curve"].append(point | {"valid": validate(network, valid, args.device)})
            losses.clear()
            print(json.dumps(run["curve"][-1]), flush=True)
            (args.out / "curve.json").write_text(json.dumps(run["curve"]))
            checkpoint.save(path, network, run | {"optimizer": optimizer.state_dict()})


if __name__ == "__main__":
    main()
