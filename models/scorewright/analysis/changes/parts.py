"""Every part of a model in words, under the topic that it belongs to."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from scorewright.analysis.term_meanings import figure, key_in_words, shape_in_words
from scorewright.document import Document
from scorewright.document.base import Section
from scorewright.document.decision_table import ANYTHING
from scorewright.document.inputs.category import CategoryTerm
from scorewright.document.offers import Offer
from scorewright.document.shapes import Shape
from scorewright.document.syntax import FuzzyRule

Path: TypeAlias = tuple[str, ...]
Kind: TypeAlias = Literal[
    "policy", "crisp_rule", "factor", "rule", "grades", "offer", "input", "network", "setting"
]

# By the key of the model file. Any other key is its own label.
LABELS = {
    "min": "Lowest value",
    "max": "Highest value",
    "monotone": "Direction",
    "path": "Place in the application",
    "percent": "Is a percentage",
    "special": "Special codes",
    "values": "Categories",
    "stress_value": "Stress value",
    "stress_codes": "Codes that count as blank",
    "marks": "Marks around a figure",
    "unreadable": "Code for unreadable text",
    "min_match": "Lowest match index to approve",
    "pdo": "Points to double the odds",
    "odds": "Odds of repayment",
    "other_fields": "Fields that the model does not read",
    "lambda_cut": "λ-cut",
    "alpha_cut": "α-cut",
    "by": "Depends on",
    "locked": "Kept by tuning",
    "and": "How AND combines conditions",
    "or": "How OR combines conditions",
}
_TITLES = {"policy": "Cut-offs", "scale": "Points scale", "locked": "Locked rules"}
_WORDED_APART = {"format", "inputs", "factors", "grades", "offers", "rules", "output"}
_WORDED_APART |= {"calibration", "training", "network"}


class Topic(NamedTuple):
    kind: Kind
    name: str


class Part(NamedTuple):
    """Parts are compared by `value`, since `words` may round or shorten it."""

    topic: Topic
    label: str
    value: Any
    words: str


def parts_of(document: Document) -> dict[Path, Part]:
    """By their paths in the document. Only `format` is left out, which means nothing."""
    found = _settings, _rules, _blocks, _inputs, _fitted
    return {path: part for parts in found for path, part in parts(document)}


def title_of(document: Document, topic: Topic) -> str:
    kind, name = topic
    owners: Mapping[str, Mapping[str, Any]] = {
        "factor": document.factors,
        "offer": document.offers,
        "input": document.inputs,
    }
    if kind in owners:
        owner = owners[kind].get(name)
        return f"{kind.capitalize()} “{_spaced((owner and owner.label) or name)}”"
    if kind in ("rule", "crisp_rule"):
        return f"Rule “{name}”"
    return _TITLES.get(name) or _spaced(name).capitalize()


def in_words(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return figure(value)
        case dict():
            return ", ".join(f"{_spaced(key)} {in_words(item)}" for key, item in value.items())
        case list() | tuple():
            return ", ".join(map(in_words, value))
    return str(value)


def _settings(document: Document) -> Iterator[tuple[Path, Part]]:
    """All that is not worded apart, so that no new section can escape an approver."""
    data = document.model_dump(mode="json", by_alias=True, exclude=_WORDED_APART, exclude_none=True)
    if not document.network_share:
        del data["blend"]
    for name, value in data.items():
        topic = Topic("policy" if name == "policy" else "setting", name)
        if isinstance(value, dict):
            yield from _fields(topic, (name,), value)
        elif value != []:
            yield from _fields(topic, (), {name: value})
    for name, lowest in document.grades.items():
        words = f"from {figure(lowest)} points"
        yield ("grades", name), Part(Topic("grades", "grades"), f"Grade {name}", lowest, words)


def _rules(document: Document) -> Iterator[tuple[Path, Part]]:
    for id, rule in document.parsed_rules.items():
        topic = Topic("crisp_rule", id)
        if isinstance(rule, FuzzyRule):
            topic = _topic_of_block(document, rule.output) or Topic("rule", id)
        yield ("rules", id), Part(topic, f"Rule {id}", str(rule), str(rule))


def _topic_of_block(document: Document, name: str) -> Topic | None:
    if name in document.offers:
        return Topic("offer", name)
    return Topic("factor", name) if name in document.factors else None


def _blocks(document: Document) -> Iterator[tuple[Path, Part]]:
    if output := document.output:
        topic = Topic("setting", "output")
        yield from _fields(topic, ("output",), output.model_dump(mode="json", exclude={"terms"}))
        yield from _terms(topic, ("output",), output.terms, _spaced(output.name))
    for name, factor in document.factors.items():
        topic, path = Topic("factor", name), ("factors", name)
        for term, shape in factor.terms.items():
            words = shape_in_words(shape) if shape.spike is None else figure(shape.spike)
            yield (*path, "terms", term), Part(topic, f"Points for {_spaced(term)}", shape, words)
        yield from _fields(topic, path, _given(factor))
    for name, offer in document.offers.items():
        topic, path = Topic("offer", name), ("offers", name)
        yield from _fields(topic, path, _given(offer))
        yield from _terms(topic, path, offer.terms, offer.label or _spaced(name))
        for number, row in enumerate(offer.table, 1):  # By number, since the first match wins.
            words = _row(document, offer, row)
            yield (*path, "table", str(number)), Part(topic, f"Row {number}", row, words)


def _row(document: Document, offer: Offer, row: tuple[Any, ...]) -> str:
    keys = [
        f"any {_spaced(name)}"
        if key == ANYTHING
        else f"{_spaced(name)} {key_in_words(document, name, key)}"
        for name, key in zip(offer.by, row, strict=False)
    ]
    return f"{figure(row[-1])} for {' and '.join(keys)}"


def _inputs(document: Document) -> Iterator[tuple[Path, Part]]:
    """A term moves the points of the factor that reads it, so it stands under that one."""
    factors = reversed(document.blocks.items()) if document.factors else ()
    readers = {input: Topic("factor", name) for name, block in factors for input in block.inputs}
    for name, spec in document.inputs.items():
        topic, path = Topic("input", name), ("inputs", name)
        yield from _fields(topic, path, _given(spec))
        yield from _terms(readers.get(name, topic), path, spec.terms, spec.label or _spaced(name))


def _terms(
    topic: Topic, path: Path, terms: Mapping[str, Shape | CategoryTerm], owner: str
) -> Iterator[tuple[Path, Part]]:
    for name, term in terms.items():
        if isinstance(term, Shape):
            words = shape_in_words(term)
        else:
            degrees = term.values.items()
            words = ", ".join(v if degree == 1 else f"{v} ({degree:g})" for v, degree in degrees)
        yield (*path, "terms", name), Part(topic, f"“{owner} is {_spaced(name)}”", term, words)


def _fitted(document: Document) -> Iterator[tuple[Path, Part]]:
    if network := document.network:
        topic, weights = Topic("network", "network"), network.model_dump_json(exclude={"limit"})
        words = f"trained on {len(network.reads)} inputs"
        yield ("network",), Part(topic, "Its weights", weights, words)
        if limit := network.limit:
            label, words = "Moves a score by at most", f"{figure(limit)} points"
            yield ("network", "limit"), Part(topic, label, limit, words)
    if lines := document.calibration:
        topic = Topic("setting", "calibration")
        yield ("calibration",), Part(topic, "Probabilities of default", lines, "fitted on outcomes")
    if seen := document.training:
        topic = Topic("setting", "training data")
        statistics = seen.model_dump_json(exclude={"protected"})
        words = f"from {seen.rows:,} loans, of which {seen.defaults:,} defaulted"
        yield ("training",), Part(topic, "Its statistics", statistics, words)
        if seen.protected:
            yield from _fields(topic, ("training",), {"protected": sorted(seen.protected)})


def _given(section: Section) -> dict[str, Any]:
    given = section.model_dump(
        mode="json", by_alias=True, exclude={"terms", "table", "inference"}, exclude_defaults=True
    )
    if isinstance(section, Offer) and section.inference:  # Even a default overrides the model's.
        given["inference"] = section.inference.model_dump(
            mode="json", by_alias=True, exclude_unset=True
        )
    return given


def _fields(topic: Topic, path: Path, data: Mapping[str, Any]) -> Iterator[tuple[Path, Part]]:
    for key, value in data.items():
        words = " to ".join(map(figure, value)) if key == "range" else in_words(value)
        if key == "network_share":
            words = f"{value:.1%}"
        elif key == "monotone":
            words = f"higher is {value}"
        elif path == ("inference",) and key in ("and", "or") and isinstance(value, dict):
            [(operator, parameter)] = value.items()
            words = f"the {operator.capitalize()} operator, at {figure(parameter)}"
        elif path == ("inference",):
            words = _spaced(words)
        yield (*path, key), Part(topic, LABELS.get(key) or _spaced(key).capitalize(), value, words)


def _spaced(name: str) -> str:
    return name.replace("_", " ").strip() or name
