"""Fits the confidence estimate to blind ratings, and sets the threshold below which the template leads."""

import argparse
import json
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional as F

# Needing an edit is nearer to accepted than to wrong: it misleads nobody.
WORTH = {"A": 1.0, "B": 0.55, "C": 0.0}


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def fit(rated: list[dict[str, Any]]) -> dict[str, float]:
    pairs = [(signals, row["ratings"][system]) for row in rated for system, signals in row["signals"].items()]
    names = sorted({name for signals, _ in pairs for name in signals})
    inputs = torch.tensor([[float(signals.get(name, 0)) for name in names] for signals, _ in pairs])
    worth = torch.tensor([WORTH[letter] for _, letter in pairs])
    weights = torch.zeros(len(names), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = F.binary_cross_entropy_with_logits(inputs @ weights, worth) + 1e-4 * weights.square().sum()
        value.backward()  # type: ignore[no-untyped-call]
        return value

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}


def threshold(weights: dict[str, float], drafts: list[dict[str, Any]], share: float) -> float:
    sums = [[sum(weights[name] * value for name, value in s.items()) for s in row["signals"].values()] for row in drafts]
    best = torch.tensor([max(row, default=-100.0) for row in sums]).sigmoid()
    return round(best.quantile(1 - share).item(), 3)


def main(argv: list[str] | None = None) -> None:
    p = argparse.ArgumentParser(description=__doc__)
    p.add_argument("out", type=Path, help="inference/confidence/calibration.json")
    p.add_argument("--rated", type=Path, nargs="+", required=True, help="files written by `solnotice-dev ratings --out`")
    p.add_argument("--valid", type=Path, required=True, help="the drafts of valid, from `solnotice-dev evaluate --out`")
    p.add_argument("--share", type=float, default=0.9, help="the share of valid on which the model leads")
    args = p.parse_args(argv)
    weights = fit([row for path in args.rated for row in rows(path)])
    calibration = {"weights": weights, "threshold": threshold(weights, rows(args.valid), args.share)}
    args.out.write_text(json.dumps(calibration, indent=2) + "\n")


if __name__ == "__main__":
    main()
