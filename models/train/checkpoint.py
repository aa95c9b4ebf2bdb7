"""A checkpoint carries its configuration, so it is all that export or a later run needs."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from network import Config, Network


def save(path: Path, network: Network, run: dict[str, Any]) -> None:
    partial = path.with_suffix(".partial")
    torch.save({"config": asdict(network.config), "weights": network.state_dict(), "run": run}, partial)
    partial.replace(path)


def load(path: Path, dropout: float = 0.0) -> tuple[Network, dict[str, Any]]:
    stored = torch.load(path, map_location="cpu")
    network = Network(Config(**stored["config"] | {"dropout": dropout}))
    network.load_state_dict(stored["weights"])
    return network, stored["run"]
