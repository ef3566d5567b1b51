"""From the methods of another engine's rules to one `inference` section."""

from collections.abc import Sequence

from scorewright.document.inference import DUALS
from scorewright.document.syntax import And, Condition, Not, Or
from scorewright.errors import ErrorDetail
from scorewright.formats.importers.messages import cited, error_at
from scorewright.formats.importers.system import Method, Rule, Variable

_DEFAULTS = {"and": "min", "implication": "min", "aggregation": "max", "defuzzifier": "centroid"}
_LABELS = {"and": "AND", "or": "OR"}


def inference_of(
    output: Variable, rules: Sequence[Rule], errors: list[ErrorDetail], notes: list[str]
) -> dict[str, str]:
    """The settings that differ from our defaults."""
    chosen = dict(_DEFAULTS)
    for setting in ("and", "or", "implication", "aggregation", "defuzzifier"):
        needed = _methods(setting, output, [rule for rule in rules if _uses(rule.premise, setting)])
        declared = needed or _methods(setting, output, rules)
        if len(declared) == 1 and declared[0].ours:
            chosen[setting] = declared[0].ours
        elif needed:
            errors.append(_objection(_LABELS.get(setting, setting), needed))
        elif declared:
            notes.append(
                f"{declared[0].place}: no rule uses this {setting.upper()}; it is left out"
            )
        elif setting == "aggregation":
            chosen[setting] = "sum"
            notes.append(
                f"{output.place}: no `ACCU` is given, so conclusions are summed, as in "
                "jFuzzyLogic; write `ACCU : MAX;` if the maximum was meant"
            )
        elif setting == "defuzzifier":
            notes.append(f"{output.place}: no `METHOD` is given, so the centroid is used")
    defaults = _DEFAULTS | {"or": DUALS[chosen["and"]]}
    return {setting: ours for setting, ours in chosen.items() if ours != defaults[setting]}


def overrides(own: dict[str, str], inherited: dict[str, str]) -> dict[str, str]:
    """What an offer must set, given two results of `inference_of`."""
    ours, theirs = (
        _DEFAULTS | {"or": DUALS[each.get("and", "min")]} | each for each in (own, inherited)
    )
    changed = {setting: method for setting, method in ours.items() if method != theirs[setting]}
    return changed | ({"or": ours["or"]} if "and" in changed else {})


def _uses(premise: Condition | None, setting: str) -> bool:
    match premise:
        case Not(operand):
            return _uses(operand, setting)
        case And(operands) | Or(operands):
            own = "and" if isinstance(premise, And) else "or"
            return setting == own or any(_uses(operand, setting) for operand in operands)
    return setting not in _LABELS


def _methods(setting: str, output: Variable, rules: Sequence[Rule]) -> list[Method]:
    """The different methods that the output and these rules give for a setting."""
    given = (source.get(setting) for source in (output.methods, *(rule.methods for rule in rules)))
    return list({method.ours or method.spelling: method for method in given if method}.values())


def _objection(label: str, methods: list[Method]) -> ErrorDetail:
    if lacking := next((method for method in methods if not method.ours), None):
        return error_at(lacking.place, f"the {label} {cited(lacking.spelling)} is not supported")
    first, second, *_ = methods
    return error_at(
        second.place,
        f"the {label} {cited(second.spelling)} differs from {cited(first.spelling)} at "
        f"{first.place}, and a model has one {label} for all its rules",
    )
