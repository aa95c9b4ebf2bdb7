import json
import random

import checkpoint
import plot
import pretrained
import train


def test_a_tiny_run_learns_and_resumes(tmp_path):
    rng = random.Random(0)
    words = [rng.randrange(10, 30) for _ in range(64)]
    rows = "".join(json.dumps({"source": [4, w, 1], "target": [5, w, 1]}) + "\n" for w in words)
    for split in ("train", "valid"):
        (tmp_path / f"{split}.jsonl").write_text(rows)
    (tmp_path / "vocabulary.json").write_text(json.dumps({"tokens": [""] * 30, "generated": 10}))
    (tmp_path / "swappable.json").write_text("[]")
    shape = {"width": 32, "heads": 2, "head_width": 8, "feed_forward": 32, "encoder_layers": 1, "decoder_layers": 1}
    arguments = [str(tmp_path), str(tmp_path / "run"), "--shape", json.dumps(shape), "--rate", "0.1", "--groups", "1"]

    train.main([*arguments, "--steps", "40", "--checks", "2"])
    first = checkpoint.load(tmp_path / "run/checkpoint.pt")[1]["curve"]
    train.main([*arguments, "--steps", "80", "--checks", "4"])
    second = json.loads((tmp_path / "run/curve.json").read_text())

    assert second[:2] == first
    assert [point["examples"] for point in second] == [320, 640, 960, 1280]
    assert second[-1]["valid"] < 0.1
    plot.main([str(tmp_path / "curves.png"), "--runs", str(tmp_path / "run")])
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_our_tokens_are_spelt_in_the_likeliest_t5_pieces():
    scores = {"<unk>": 0, "▁": -1, "▁re": -3, "base": -3, "▁reb": -9, "ase": -9, "s": -1, "<extra_id_2>": 0}
    pieces = {piece: (i, score) for i, (piece, score) in enumerate(scores.items())}
    assert pretrained.t5_pieces("rebase", pieces) == [2, 3]
    assert pretrained.t5_pieces("##s", pieces) == [6]
    assert pretrained.t5_pieces("<p2>", pieces) == [7]
    assert pretrained.t5_pieces("{", pieces) == [0]
