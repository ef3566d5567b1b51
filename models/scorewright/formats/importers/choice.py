"""Picking the output that makes the score, from a file that may have several."""

from collections.abc import Mapping, Sequence

from scorewright.document.syntax import atoms
from scorewright.errors import Option, suggest
from scorewright.formats.importers.messages import cited, refusal
from scorewright.formats.importers.system import System, Variable


def choose_output(systems: Sequence[System], wanted: str | None) -> tuple[System, Variable]:
    """Where several function blocks share an output's name, it is `block.output`."""
    pairs = [(system, output) for system in systems for output in system.outputs]
    place = (pairs[0][1] if pairs else systems[0]).place
    if not pairs:
        raise refusal(place, "the rule base has no output")
    choices = {output.name: (system, output) for system, output in pairs}
    if len(choices) < len(pairs):
        choices = {f"{system.name}.{output.name}": (system, output) for system, output in pairs}
    if len(choices) < len(pairs):
        raise refusal(place, "two function blocks have the same name and output; rename one")
    if wanted is None and len(pairs) > 1:
        names = ", ".join(map(cited, list(choices)[:20]))
        chained = " (some are chained: rules read them)" if any(map(_is_chained, systems)) else ""
        cause = f"there are {len(pairs)} outputs, {names}{chained}"
        advice = "; one makes the score and the others become offers, so pick it with "
        raise refusal(place, cause, advice, Option("output"))
    if (name := find(wanted or next(iter(choices)), choices)) is None:
        raise refusal(place, f"no output {cited(wanted or '')}{suggest(wanted or '', choices)}")
    return choices[name]


def find(name: str, known: Mapping[str, object]) -> str | None:
    """The name as declared. Letter case counts only where two names differ by it alone."""
    if name in known:
        return name
    alike = [option for option in known if option.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def _is_chained(system: System) -> bool:
    outputs = {output.name for output in system.outputs}
    premises = {id(rule.premise): rule.premise for rule in system.rules}  # Conclusions share them.
    return any(atom.input in outputs for each in premises.values() for atom in atoms(each))
