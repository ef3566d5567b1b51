"""The difference between two model documents, as lines that an approver can read."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, Literal

import msgspec

from scorewright.document import Document
from scorewright.document.base import Section
from scorewright.document.decision import Calibration, Line
from scorewright.document.inference import Output
from scorewright.document.tokens import spell_number

_MAX_LISTED = 12  # A longer list, such as one of postal districts, is shown by what changed in it.
_NO_SETTINGS = {"format", "inputs", "factors", "grades", "offers", "rules"}
_NO_SETTINGS |= {"calibration", "training", "network"}
_BY_KEY = ("input", "factor", "offer")


class Change(msgspec.Struct, frozen=True):
    """`section` is rule, input, factor, term, grade, offer, setting or fitted.

    A term is named `owner.term`.
    """

    section: str
    name: str
    kind: Literal["added", "removed", "changed"]
    before: str | None
    after: str | None
    text: str


def difference(before: Document | None, after: Document) -> list[Change]:
    """What was added, removed or changed. Spacing, and defaults spelt out, are no change."""
    old, new = _sections(before) if before else {}, _sections(after)
    changes = [c for section in new for c in _changes(section, old.get(section, {}), new[section])]
    for name, was, now in reorderings(before, after) if before else ():
        text = f"changed the order of the {name}"
        changes.append(Change("setting", name, "changed", _words(was), _words(now), text))
    return changes


def reorderings(before: Document, after: Document) -> Iterator[tuple[str, list[str], list[str]]]:
    """The order of inputs steers contributions, and that of crisp rules orders the reasons."""
    for name in ("inputs", "offers", "rules"):
        old, new = getattr(before, name), getattr(after, name)
        was, now = [key for key in old if key in new], [key for key in new if key in old]
        if was != now:
            yield name, was, now


def _changes(section: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    for name in {**old, **new}:
        was, now = old.get(name), new.get(name)
        if was == now:
            continue
        if section in _BY_KEY and isinstance(was, dict) and isinstance(now, dict):
            yield from _changes(section, _within(name, was), _within(name, now))
            continue
        before, after = _words(was, now), _words(now, was)
        subject = f"`{name}`" if section == "fitted" else f"{section} `{name}`"
        if before is None:
            yield Change(section, name, "added", None, after, f"added {subject}: {after}")
        elif after is None:
            yield Change(section, name, "removed", before, None, f"removed {subject}: {before}")
        else:
            text = f"changed {subject}: {before} → {after}"
            yield Change(section, name, "changed", before, after, text)


def _sections(document: Document) -> dict[str, dict[str, Any]]:
    return {
        "rule": {name: str(rule) for name, rule in document.parsed_rules.items()},
        "input": {name: _data(spec, exclude={"terms"}) for name, spec in document.inputs.items()},
        "factor": _factors(document),
        "term": _terms(document),
        "grade": {name: f"from {_words(low)} points" for name, low in document.grades.items()},
        "offer": _offers(document),
        "setting": _settings(document),
        "fitted": _fitted(document),
    }


def _factors(document: Document) -> dict[str, Any]:
    """Each has a label, so that one of singletons alone still shows when it comes or goes."""
    return {
        name: {"label": name} | _data(factor, exclude={"terms"})
        for name, factor in document.factors.items()
    }


def _offers(document: Document) -> dict[str, Any]:
    """A table goes by its rows' numbers, since the first match wins."""
    return {
        name: {"label": name}
        | offer.model_dump(mode="json", exclude={"terms", "table"}, exclude_unset=True)
        | {f"row {number}": list(row) for number, row in enumerate(offer.table, 1)}
        for name, offer in document.offers.items()
    }


def _terms(document: Document) -> dict[str, Any]:
    owners: dict[str, Any] = dict(document.inputs)
    blocks = document.blocks | document.offer_blocks
    for name, block in blocks.items():  # It may share its name with an input.
        owners[f"{block.path[0]}.{name}" if name in owners else name] = block.output
    terms: dict[str, Any] = {}
    for owner, spec in owners.items():
        is_factor = bool(document.factors) and isinstance(spec, Output)
        is_factor &= owner not in document.offers
        for name, term in spec.terms.items():
            in_points = is_factor and term.spike is not None
            terms[f"{owner}.{name}"] = f"{_words(term.spike)} points" if in_points else _data(term)
    return terms


def _settings(document: Document) -> dict[str, Any]:
    """All that is not shown elsewhere, so that no new section can escape an approver."""
    data = document.model_dump(mode="json", exclude=_NO_SETTINGS)
    settings = {name: data.pop(name) for name in ("name", "description")}
    settings["network.limit"] = document.network_limit
    if document.network_limit:  # An adjustment has no share, not even the default one.
        del data["blend"]
    settings["locked"] = sorted(data.pop("locked")) or None
    if output := data.pop("output"):
        settings |= _within("output", output | {"terms": None})
    for name, value in data.items():
        settings |= _within(name, value) if isinstance(value, dict) else {name: value}
    return settings


def _fitted(document: Document) -> dict[str, Any]:
    """Summaries of what training wrote. A digest tells apart two that read the same."""
    fitted: dict[str, Any] = {"calibrated": document.calibrated}
    if lines := document.calibration:
        # Factors are calibrated by the `scale`, and only a blend uses the second line.
        used = [f"rules {_line(lines.fuzzy)}"] if lines.fuzzy else []
        if not document.adds_points or lines.blend != Calibration().blend:
            used.append(f"blend {_line(lines.blend)}")
        fitted["calibration"] = ", ".join(used) or None
    if network := document.network:
        layers = "-".join(str(layer.units) for layer in network.layers)
        fitted["network"] = (
            f"{network.members} × {layers} over {len(network.reads)} inputs ({_digest(network)})"
        )
        fitted["network.inputs"] = sorted(network.reads)
    if seen := document.training:
        fitted["training"] = f"{seen.rows:,} rows, {seen.defaults:,} defaults ({_digest(seen)})"
        fitted["training.protected"] = sorted(seen.protected) or None
    return fitted


def _data(section: Section, exclude: set[str] | None = None) -> dict[str, Any]:
    return section.model_dump(mode="json", exclude=exclude, exclude_defaults=True)


def _within(name: str, data: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{name}.{key}": value for key, value in data.items()}


def _line(line: Line) -> str:
    return f"{line.intercept!r} + {line.slope!r}x".replace("+ -", "− ")


def _digest(section: Section) -> str:
    return hashlib.sha256(section.model_dump_json(exclude={"limit"}).encode()).hexdigest()[:8]


def _words(value: Any, other: Any = None) -> str | None:
    """A value as a model file would have it. Of a long list, what `other` does not have."""
    match value:
        case None:
            return None
        case bool():
            return str(value).lower()
        case float():
            return spell_number(value)
        case dict():
            return "{" + ", ".join(f"{key}: {_words(item)}" for key, item in value.items()) + "}"
        case [str(), *_] if len(value) > _MAX_LISTED:
            shared = set(other) if isinstance(other, list) else set()
            own = [item for item in value if item not in shared]
            listed = ", ".join(own[:_MAX_LISTED]) + (", …" if len(own) > _MAX_LISTED else "")
            return f"{len(value):,} names" + (f", with {listed}" if own else "")
        case list():
            return "[" + ", ".join(str(_words(item)) for item in value) + "]"
    return str(value)
