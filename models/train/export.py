"""Exports a checkpoint as ONNX graphs over one file of 8-bit weights, beside its vocabulary and a manifest."""

import argparse
import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import checkpoint
import serving
from graph import WEIGHTS, Weights


def main(argv: list[str] | None = None) -> None:
    p = argparse.ArgumentParser(description=__doc__)
    p.add_argument("checkpoint", type=Path)
    p.add_argument("vocabulary", type=Path, help="the vocabulary.json that it was trained with")
    p.add_argument("out", type=Path)
    p.add_argument("--name", default="solnotice")
    p.add_argument("--float", action="store_true", help="keep 32-bit weights, to measure what rounding costs")
    args = p.parse_args(argv)

    network, weights = checkpoint.load(args.checkpoint)[0], Weights()
    files = {name: model.SerializeToString() for name, model in serving.graphs(network, weights, not args.float).items()}
    files |= {WEIGHTS: bytes(weights.data), "vocabulary.json": args.vocabulary.read_bytes()}
    manifest = {
        "name": args.name,
        "parameters": sum(tensor.numel() for tensor in network.parameters()),
        "config": asdict(network.config),
        "sha256": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
    }
    files["manifest.json"] = (json.dumps(manifest, indent=2) + "\n").encode()
    args.out.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (args.out / name).write_bytes(data)


if __name__ == "__main__":
    main()
