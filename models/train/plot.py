"""Plots learning curves, and how the model's score predicts its ratings."""

import argparse
import json
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def learning(axes: Axes, runs: list[Path]) -> None:
    for run in runs:
        curve = json.loads((run / "curve.json").read_text())
        axes.plot([point["minutes"] for point in curve], [point["valid"] for point in curve], marker=".", label=run.name)
    axes.set(xscale="log", xlabel="minutes of training", ylabel="valid loss per token")


def confidence(axes: Axes, rated: Path) -> None:
    rows = sorted(map(json.loads, rated.read_text().splitlines()), key=lambda row: -row["score"])
    count = np.arange(1, len(rows) + 1)
    for letter, name in (("A", "accepted"), ("C", "wrong")):
        model, template = (np.cumsum([row["ratings"][system] == letter for row in rows]) for system in ("model", "template"))
        axes.plot(100 * count / len(rows), 100 * (model + template[-1] - template) / len(rows), label=name)
    axes.set(xlabel="% of first choices left to the model, surest first", ylabel="% of first choices")


def main(argv: list[str] | None = None) -> None:
    p = argparse.ArgumentParser(description=__doc__)
    p.add_argument("out", type=Path, help="a PNG or SVG file")
    p.add_argument("--runs", type=Path, nargs="+", required=True, help="folders written by train.py")
    p.add_argument("--rated", type=Path, help="a file written by `solnotice-dev ratings --out`")
    args = p.parse_args(argv)

    figure = Figure(figsize=(11 if args.rated else 5.5, 4), layout="constrained")
    panels = figure.subplots(1, 2 if args.rated else 1, squeeze=False)[0]
    learning(panels[0], args.runs)
    if args.rated:
        confidence(panels[1], args.rated)
    for axes in panels:
        axes.legend()
        axes.grid(alpha=0.3)
    figure.savefig(args.out)


if __name__ == "__main__":
    main()
