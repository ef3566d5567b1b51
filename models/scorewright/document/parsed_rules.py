"""Reading the rules and formulas of a document.

This works from plain data, so that an error in one section does not hide those in the rules.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from scorewright.document.base import MAX_TEXT_LENGTH
from scorewright.document.formula import Formula, operands_of, parse_formula
from scorewright.document.inputs import fold
from scorewright.document.language import InputWords, Vocabulary, parse_rule
from scorewright.document.syntax import Rule, atoms
from scorewright.document.tokens import ParseError
from scorewright.errors import ErrorDetail, suggest

MAX_CONDITIONS = 50_000  # Over all rules; it bounds the kernel's working memory.
MAX_ERRORS = 100  # Past this the file is the wrong one, and suggestions take time to find.


class ParsedRules(NamedTuple):
    rules: dict[str, Rule]
    formulas: dict[str, Formula]  # Each after those that it uses.
    errors: list[ErrorDetail]


def parse_rules(data: Mapping[str, Any]) -> ParsedRules:
    vocabulary = _vocabulary(data)
    errors: list[ErrorDetail] = []
    formulas = _read_formulas(_mapping(data.get("inputs")), vocabulary, errors)
    rules = _read_rules(_mapping(data.get("rules")), vocabulary, errors)
    errors += _unknown_names(data, vocabulary)
    return ParsedRules(rules, formulas, errors)


def _read_rules(
    texts: dict[str, Any], vocabulary: Vocabulary, errors: list[ErrorDetail]
) -> dict[str, Rule]:
    rules, conditions = {}, 0
    for name, text in texts.items():
        if not _is_text(text) or len(errors) > MAX_ERRORS:
            continue
        rule, parse_errors = parse_rule(text, vocabulary)
        errors += _placed(parse_errors, f"rules.{name}", f"rule `{name}`", "bad_rule")
        if rule is not None:
            rules[name] = rule
            conditions += sum(1 for _ in atoms(rule.condition))
        if conditions > MAX_CONDITIONS:
            errors.append(
                ErrorDetail("rules", f"rules: more than {MAX_CONDITIONS:,} conditions in all")
            )
            break
    return rules


def _read_formulas(
    inputs: dict[str, Any], vocabulary: Vocabulary, errors: list[ErrorDetail]
) -> dict[str, Formula]:
    formulas = {}
    for name, section in inputs.items():
        if _is_text(text := _mapping(section).get("formula")) and len(errors) <= MAX_ERRORS:
            formulas[name], found = parse_formula(str(text), vocabulary.inputs)
            errors += _placed(
                found, f"inputs.{name}.formula", f"formula of `{name}`", "bad_formula"
            )
    uses = {name: operands_of(formula) for name, formula in formulas.items()}
    try:
        return {n: formulas[n] for n in TopologicalSorter(uses).static_order() if n in formulas}
    except CycleError as error:
        circle = error.args[1]
        path = " → ".join(f"`{name}`" for name in reversed(circle))
        errors.append(
            ErrorDetail(f"inputs.{circle[0]}.formula", f"formulas run in a circle: {path}")
        )
        return formulas


def _placed(found: Iterable[ParseError], field: str, what: str, code: str) -> Iterator[ErrorDetail]:
    for column, message in found:
        yield ErrorDetail(field, f"{what}, column {column}: {message}", code, column=column)


def _unknown_names(data: Mapping[str, Any], vocabulary: Vocabulary) -> Iterator[ErrorDetail]:
    outputs, rules = vocabulary.outputs, _mapping(data.get("rules"))
    every_term = [term for terms in outputs.values() for term in terms or ()]
    sections = [("inference", data.get("inference"), every_term)]
    sections += [
        (f"factors.{n}", each, list(outputs.get(n) or ()))
        for n, each in _mapping(data.get("factors")).items()
    ]
    for place, section, terms in sections:
        for term in list(_mapping(_mapping(section).get("lambda_cut")))[:MAX_ERRORS]:
            if terms and term not in terms:
                message = f"{place}.lambda_cut: no output term `{term}`{suggest(term, terms)}"
                yield ErrorDetail(f"{place}.lambda_cut.{term}", message)
    for name in [name for name in _texts(data.get("locked")) if name not in rules][:MAX_ERRORS]:
        yield ErrorDetail("locked", f"locked: no rule `{name}`{suggest(name, rules)}")


def _vocabulary(data: Mapping[str, Any]) -> Vocabulary:
    output = _mapping(data.get("output"))
    name, factors = output.get("name"), _mapping(data.get("factors"))
    blocks = factors or ({name: output} if isinstance(name, str) else {})
    return Vocabulary(
        {name: _words(_mapping(section)) for name, section in _mapping(data.get("inputs")).items()},
        {n: _mapping(_mapping(each).get("terms")).keys() or None for n, each in blocks.items()},
        bool(factors),
    )


def _words(section: dict[str, Any]) -> InputWords | None:
    if section.get("type") not in ("number", "category", "date"):
        return None
    return InputWords(
        is_category=section["type"] == "category",
        terms=_mapping(section.get("terms")).keys(),
        special={name: _number(code) for name, code in _mapping(section.get("special")).items()},
        values={fold(value): value for value in _texts(section.get("values"))},
        is_date=section["type"] == "date",
    )


def _is_text(text: Any) -> bool:
    return isinstance(text, str) and len(text) <= MAX_TEXT_LENGTH


def _mapping(data: Any) -> dict[str, Any]:
    return {str(key): value for key, value in data.items()} if isinstance(data, dict) else {}


def _texts(data: Any) -> list[str]:
    return [str(item) for item in data] if isinstance(data, list | tuple) else []


def _number(data: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        return float(data)
    return None
