"""A compiled model from another engine's objects."""

from typing import Any, Literal

from scorewright.formats.importers.scikit_fuzzy import convert_system
from scorewright.model import Model


def from_skfuzzy(
    control_system: Any,
    *,
    output: str | None = None,
    higher_is: Literal["riskier", "safer"] = "riskier",
    name: str = "scikit-fuzzy",
) -> Model:
    """Convert a scikit-fuzzy rule base. The model's description notes what changed.

    Args:
        control_system: A `ControlSystem`, or its simulation.
        output: The consequent to keep, if there are several.
        higher_is: What a higher output means. The wrong choice reverses the score.
        name: The model's name.
    """
    document, notes = convert_system(control_system, output, name)
    description = "\n".join(["Converted from scikit-fuzzy.", *(f"Note: {note}." for note in notes)])
    direction = document.to_data()["output"] | {"higher_is": higher_is}
    return Model(document.replace(description=description, output=direction))
