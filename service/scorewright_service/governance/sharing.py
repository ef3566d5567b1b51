"""Whether a challenger can decide the applications that are sent to the champion."""

from collections.abc import Iterator

from scorewright.document import Document
from scorewright.document.paths import spell_path


def mismatches(champion: Document, challenger: Document) -> Iterator[str]:
    """Callers keep to the champion's schema, so that the share can end at any moment."""
    ignores = champion.other_fields == "ignore"
    if ignores and challenger.other_fields == "refuse":
        yield "the active version ignores other fields, and it refuses them"
    taken = {steps: champion.inputs[name].type for name, steps in champion.paths.items()}
    for name, steps in challenger.paths.items():
        path, kind = spell_path(steps), challenger.inputs[name].type
        if taken.get(steps, kind) != kind:
            yield f"it takes `{path}` as a {kind}, and the active version as a {taken[steps]}"
        elif steps not in taken and not ignores and name not in challenger.idle_inputs:
            yield (
                f"it reads `{path}`, which the active version refuses "
                "(first release that with `other_fields: ignore`)"
            )
