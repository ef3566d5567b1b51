import base64
import struct

import numpy as np
import pytest
from pydantic import ValidationError

from scorewright.document.inputs import NumberInput
from scorewright.document.network import Network, pack
from scorewright.neural.network import Perceptron
from tests.neural.book import INPUTS, random_network


def test_the_stored_format_keeps_its_meaning():
    def floats(*numbers):
        return base64.b64encode(struct.pack(f"<{len(numbers)}f", *numbers)).decode()

    network = Network(
        inputs={"income": {"type": "number", "special": [-9], "corners": [10, 20]}},
        members=2,
        layers=[
            {
                "units": 1,
                "activation": "linear",
                "weights": floats(1, 2, 4, 8, 3, 4, 6, 10),
                "biases": floats(100, 200),
            }
        ],
    )
    values = np.zeros((4, 6))
    values[0] = np.nan, -9, -8, 0, 15, 1e300
    assert Perceptron(network, INPUTS).log_odds(values).tolist() == [152, 153, 152, 155, 157, 159]


def test_a_network_survives_json():
    network = random_network()
    assert Network.model_validate_json(network.model_dump_json(exclude_defaults=True)) == network


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("layers", 0, "weights"), pack([1.0]), "weights of layer 1 must be 3 × 15 × 20"),
        (("layers", 1, "biases"), "not base64 é", "biases of layer 2 must be 3 × 7"),
        (("layers", 2, "biases"), pack([0, np.nan, 0]), "must be finite"),
        (("layers", 2, "biases"), pack([0, 3e38, 0]), "overflow"),
        (("layers", 2, "units"), 2, "one unit"),
        (("layers", 0, "units"), 10**9, "less than or equal to 1024"),
        (("inputs", "debt", "corners"), [0, 1, 1], "must rise"),
        (("inputs", "debt", "corners"), [-1e308, 1e308], "must rise"),
        (("inputs", "debt", "corners"), list(range(70_000)), "at most 4,000,000 weights"),
        (("inputs", "income", "special"), [-9, -9], "repeated"),
        (("inputs", "home", "values"), ["rent", "owner", " Rent"], "repeated"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_network_is_refused(path, value, message):
    data = random_network().model_dump(mode="json")
    data[path[0]][path[1]][path[2]] = value
    with pytest.raises(ValidationError, match=message):
        Network.model_validate(data)


def test_an_input_that_is_gone_or_of_another_type_is_a_fault():
    network = random_network()
    assert not list(network.errors(INPUTS))
    errors = list(network.errors({"home": NumberInput(type="number"), "debt": INPUTS["debt"]}))
    assert [error.field for error in errors] == ["network.inputs.home", "network.inputs.income"]
    assert "train again" in errors[0].message
