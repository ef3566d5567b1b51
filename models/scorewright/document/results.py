"""What rules and offers may read besides the inputs, and the order in which it is known."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from scorewright.errors import ErrorDetail

SCORE, PROBABILITY, GRADE = "score", "probability_of_default", "grade"


class Reader(NamedTuple):
    """A rule, formula or table. It helps to make `offer`, or with None, the score."""

    field: str
    title: str
    offer: str | None
    results: list[str]


def order_errors(readers: list[Reader], offers: list[str]) -> Iterator[ErrorDetail]:
    """The score reads only inputs, and an offer reads no offer from its own place on."""
    uses: dict[str, list[str]] = {name: [] for name in offers}
    for reader in readers:
        if reader.offer is not None:
            uses[reader.offer] += reader.results
    circle = circle_in(uses)
    for field, title, offer, results in readers:
        for name in results:
            if offer is None:
                why = "which is not an input; the score is made of inputs alone, so that nothing "
                why += "runs in a circle. Offers, and DECLINE and REFER rules, may read it"
            elif name not in uses or offers.index(name) < offers.index(offer):
                continue
            elif offer in circle and name in circle:
                why = "so offers run in a circle: " + " → ".join(f"`{each}`" for each in circle)
            else:
                why = f"which is worked out later; list it before `{offer}` in `offers`"
            yield ErrorDetail(field, f"{title} reads `{name}`, {why}")


def circle_in(uses: Mapping[str, list[str]]) -> list[str]:
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []
