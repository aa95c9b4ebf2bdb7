import random

import pytest
import torch

import examples
from network import END, UNKNOWN, Config, Network

TINY = Config(vocabulary=40, generated=20, width=32, heads=2, head_width=8, feed_forward=32, encoder_layers=1, decoder_layers=2)


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Network(TINY).eval()


def test_chances_of_all_reachable_tokens_sum_to_one(network):
    source = [5, 25, 25, 77, END]  # a generated word, a copied one twice, and one outside the vocabulary
    choices = [*range(TINY.generated), 25, 77]
    chances = network(torch.tensor([source] * len(choices)), torch.tensor([[7, c] for c in choices]))[:, -1]
    assert chances.sum().item() == pytest.approx(1, abs=1e-5)
    assert chances[-1] > 0


def test_a_word_that_cannot_be_copied_is_learnt_as_unknown(network):
    chances = network(torch.tensor([[5, END]] * 2), torch.tensor([[30], [UNKNOWN]]))
    assert chances[0].item() == pytest.approx(chances[1].item())


def test_padding_and_later_tokens_change_nothing(network):
    alone = network(torch.tensor([[5, 25, END]]), torch.tensor([[25, 6]]))
    padded = network(torch.tensor([[5, 25, END, 0, 0]]), torch.tensor([[25, 6, 9, 0]]))
    torch.testing.assert_close(alone, padded[:, :2])


def test_swaps_keep_both_sides_in_step():
    rng = random.Random(0)
    swapped = [examples.swap_words(([30, 5, 31, 30], [6, 30, 32]), [35, 36], {30, 31, 32}, rng) for _ in range(50)]
    assert {target[1] for _, target in swapped} == {30, 35, 36}
    for source, target in swapped:
        assert (source, target) == ([target[1], 5, 31, target[1]], [6, target[1], 32])


def test_an_epoch_holds_each_example_once():
    rows = [([i] * (1 + i % 20), [i]) for i in range(1, 100)]
    groups = examples.epoch(rows, examples.Vocabulary([], 0, []), size=8, swap_share=0, seed=1)
    assert sorted(e for group in groups for e in group) == rows
