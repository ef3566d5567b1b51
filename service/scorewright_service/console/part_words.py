"""The parts of a model, and what is wrong with them, in the words of the editing forms."""

import re
from collections.abc import Iterator
from typing import Any

from scorewright.analysis.changes.parts import LABELS
from scorewright.analysis.term_meanings import shape_in_words
from scorewright.document import Document
from scorewright.document.shapes import Shape
from scorewright.errors import ErrorDetail
from scorewright_service.console.formatting import exact, labels, words
from scorewright_service.governance.edits import Edit, Path

CORNERS = {
    "falling": ("Full up to", "Zero from"),
    "triangle": ("Zero up to", "Peak", "Zero from"),
    "trapezoid": ("Zero up to", "Full from", "Full up to", "Zero from"),
    "rising": ("Zero up to", "Full from"),
}
# The forms' labels, where their place on the page lets them differ.
FIELDS = LABELS | {
    "reason": "Any other value",
    "reason_if_low": "Too low",
    "reason_if_high": "Too high",
    "reason_if_missing": "Missing",
    "policy": "Cut-offs",
    "limit": "Limit, in points",
    "network_share": "Network's share, in %",
    "and": "AND",
    "or": "OR",
}
# What the check's advice names.
ADVISED = {key: FIELDS[key] for key in ("min", "max", "monotone", "lambda_cut", "alpha_cut")}
ADVISED |= {"higher_is": "Higher is", "low_match": "Low match", "no_offer": "No offer"}
OPERATORS = {
    "min": "Minimum",
    "max": "Maximum",
    "probor": "Probabilistic sum",
    "werners": "Werners",
}

_ENTRIES = {"inputs": "Input", "factors": "Factor", "offers": "Offer", "rules": "Rule"}
_ENTRIES |= {"grades": "Grade", "terms": "term", "special": "special code", "locked": "Rule"}
_HEADING = re.compile(r"(?:rule|formula of|table of) `.*?`, (?:column|row) \d+: ")
_SUGGESTION = re.compile(r"; (?:did you mean|the choices are) .*")
# The library speaks of the model file, which these pages never show.
_REWORDINGS = (
    (r"`max` is below `min`", "it is below the lowest value"),
    (r"`decline_below` is above `approve_from`", "“Decline below” is above “Approve from”"),
    (r"has no `stress_value`", "has no stress value"),
    (r"`stress_codes` need a `stress_value`", "these need a stress value"),
    (
        r"`unreadable` names a special code, and",
        "the code for unreadable text must be special, and",
    ),
    (r"so it has no `path`", "so it has no place in the application"),
    (r"is not of `type: date`", "is not a date"),
    (r"the model has no `grades`", "the model has no grades"),
    (r"`by` names a key twice", "its table has the same column twice"),
    (r"a decision table needs both .*", "its table needs a column, and a row"),
    (r"an offer has one of.*", "it needs a formula, a table or terms"),
    (r"a rule block needs `terms`", "it needs a term"),
    (r"terms with an area need a `range`.*", "terms with an area need a range"),
    (r"; list it before .*", "; move that offer up"),
    (r"write a band as .*", "write “1000 to 5000”, “under 1000” or “5000 or more”"),
    (
        r"the network reads (`.*`) as a (\w+),.*",
        r"it reads \1 as a \2; first remove the network under Settings",
    ),
    (r"this is required, unless the model has `factors`", "the model needs at least one factor"),
    (r"its sign disagrees .*", "it was fitted to the other direction"),
    (r"takes a number from (.*), as in .*", r"takes a number from \1"),
    (r"^expected (greater|less)", r"must be \1"),
    (r"^String should match .*", "digits and the signs . , ( ) % - cannot be marks"),
    (r"^String should", "must"),
)


def field_label(key: str) -> str:
    return FIELDS.get(key) or words(key)


def place(document: Document, path: Path) -> str:
    """Such as: Input “Monthly income”, term “fair”, peak."""
    known, said, at = labels(document), list[str](), 0
    while at < len(path):
        key, inner = path[at], path[at + 1 : at + 2]
        if key in _ENTRIES and inner:
            is_labelled = key in ("inputs", "factors", "offers")
            said.append(
                f"{_ENTRIES[key]} “{known.get(*inner, *inner) if is_labelled else inner[0]}”"
            )
            said += ["kept by tuning"] if key == "locked" else []
            at += 1
        elif inner and inner[0].isdecimal():
            number = int(inner[0])
            corners = CORNERS.get(key, ())
            said += [corners[number].lower()] if corners[number:] else []
            said += [f"row {number + 1}"] if key == "table" else []
            break
        elif key not in Shape.model_fields or path[0] == "scale":
            label = field_label(key)
            is_reason = key.startswith("reason")
            said.append(f"reason “{label}”" if is_reason else label.lower() if said else label)
        at += 1
    return ", ".join(said)


def value_in_words(value: Any, path: Path = ()) -> str:
    match value:
        case None:
            return "nothing"
        case bool():
            return "yes" if value else "no"
        case float() | int():
            return exact(value)
        case str():
            return OPERATORS.get(value, words(value)) if path[-1:] in (("and",), ("or",)) else value
        case list():
            rows = any(isinstance(each, list) for each in value)
            return ("\n" if rows and path else ", ").join(map(value_in_words, value))
        case {"values": dict(degrees)}:
            return ", ".join(f"{name} ({exact(degree)})" for name, degree in degrees.items())
        case dict() if path[-2:-1] == ("terms",):
            return shape_in_words(Shape.model_validate(value))
    is_named = path[-1:] in (("terms",), ("special",), ("lambda_cut",))
    return "\n".join(
        f"{key if is_named else field_label(key)}: {value_in_words(each, (*path, key))}"
        for key, each in value.items()
    )


def plain(message: str, names: dict[str, str] | None = None) -> str:
    """One of the library's messages, without its heading or the model file's spelling."""
    message = _HEADING.sub("", message, 1)
    for pattern, replacement in _REWORDINGS:
        message = re.sub(pattern, replacement, message)
    return re.sub(r"`([^`]+)`", lambda found: f"“{(names or {}).get(found[1], found[1])}”", message)


def worded(error: ErrorDetail, document: Document, edit: Edit) -> ErrorDetail:
    """An error of the edited document. If it is in a part that was left alone, it says so."""
    path = _path_of(error.field, document, edit)
    message = error.message.removeprefix(f"{error.field}: ")
    edited = [change.path for change in edit.changes]
    edited += [edit.renaming.path] if edit.renaming else []
    if path[0] == "network" and path[1:2] == ("inputs",):
        text = f"The network would no longer work: {plain(message, labels(document))}"
    elif path[0] == "output" and not document.output:
        text = plain(message)
    elif any(each[:2] == path[:2] or each[:1] == path for each in edited):
        text = f"{place(document, path)}: {plain(message)}"
    else:
        cause = plain(_SUGGESTION.sub("", message), labels(document))
        text = f"{place(document, path)} would no longer work: {cause}"
    return error._replace(message=text)


def _path_of(field: str, document: Document, edit: Edit) -> Path:
    """An error's field joins its keys with dots, and a name may hold dots too."""
    names = {*_keys(document.to_data())}
    for change in edit.changes:
        names.update(change.path, _keys(change.after))
    dotted = sorted((name for name in names if "." in name and name in field), key=len)
    key = "|".join([*map(re.escape, reversed(dotted)), r"[^.]+"])
    return tuple(re.findall(rf"(?:^|\.)({key})(?=\.|$)", field)) or ("model",)


def _keys(data: Any) -> Iterator[str]:
    for key, inner in data.items() if isinstance(data, dict) else ():
        yield key
        yield from _keys(inner)
