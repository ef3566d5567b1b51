import pytest

from examples.published_experiments import PUBLISHED, henon_error, xor_cases_right


def test_xor_needs_a_hidden_layer():
    assert xor_cases_right(()) < 4
    assert xor_cases_right((2,)) == 4


@pytest.mark.parametrize(("noisy", "name"), list(enumerate(PUBLISHED)))
def test_two_neurons_halve_the_published_error_on_the_henon_map(noisy, name):
    assert henon_error(noisy) <= PUBLISHED[name][0] / 2
