from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
import torch

import checkpoint
import eager
import export
from network import END, PAD, Config, Network

SMALL = Config(vocabulary=60, generated=40, width=64, heads=2, head_width=16, feed_forward=96, encoder_layers=2, decoder_layers=2)
SOURCE = [30, 45, 45, 77, END]  # a generated word, a copied one twice, and one outside the vocabulary


def exported(folder, config, *flags):
    torch.manual_seed(0)
    network = Network(config).eval()
    checkpoint.save(folder / "checkpoint.pt", network, {})
    (folder / "words.json").write_text("{}")
    export.main([str(folder / "checkpoint.pt"), str(folder / "words.json"), str(folder), *flags])
    return network


def run(path, inputs):
    session = onnxruntime.InferenceSession(path)
    return {o.name.removeprefix("next_"): v for o, v in zip(session.get_outputs(), session.run(None, inputs), strict=True)}


@pytest.mark.parametrize("config", [SMALL, replace(SMALL, gated=True), replace(SMALL, pointer=False)])
@pytest.mark.parametrize(("device", "flags", "tolerance"), [("cpu", ["--float"], 1e-4), ("gpu", [], 0.1)])
@torch.no_grad()
def test_the_graphs_give_the_chances_of_training(tmp_path, config, device, flags, tolerance):
    network, target = exported(tmp_path, config, *flags), [31, 30, 35]
    state = run(tmp_path / f"encoder.{device}.onnx", {"source": np.array([[*SOURCE, PAD]], np.int32)})
    chances = []
    for at, (fed, token) in enumerate(zip([PAD, *target], target, strict=False)):
        inputs = {"tokens": np.array([[fed]], np.int32), "ages": np.array([[[-1, *range(at, -1, -1)]]], np.int32)}
        state |= run(tmp_path / f"decoder.{device}.onnx", inputs | state)
        chances.append(state.pop("generate")[0, 0, token] + state.pop("copy")[0, 0, 0] * (token == SOURCE[0]))
    np.testing.assert_allclose(chances, network(torch.tensor([SOURCE]), torch.tensor([target]))[0], rtol=tolerance)


def test_the_baseline_rebuilds_the_network_to_within_rounding(tmp_path):
    network = exported(tmp_path, SMALL)
    for original, rebuilt in zip(network.parameters(), eager.rebuild(tmp_path).parameters(), strict=True):
        assert (original - rebuilt).abs().max() <= original.abs().max() / 250
