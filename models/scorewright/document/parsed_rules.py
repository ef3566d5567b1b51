"""Reading the rules and formulas of a document.

This works from plain data, so that an error in one section does not hide those in the rules.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from graphlib import TopologicalSorter
from itertools import islice
from typing import Any, NamedTuple

from scorewright.document.base import MAX_TEXT_LENGTH
from scorewright.document.decision_table import BadKeyError, Row, parse_key
from scorewright.document.formula import Formula, operands_of, parse_formula
from scorewright.document.language import InputWords, Vocabulary, parse_rule, suggest_spelling
from scorewright.document.offers import MAX_OFFERS, MAX_TABLE_KEYS, MAX_TABLE_ROWS
from scorewright.document.results import GRADE, PROBABILITY, SCORE, Reader, circle_in, order_errors
from scorewright.document.spellings import fold
from scorewright.document.syntax import FuzzyRule, Rule, atoms
from scorewright.document.tokens import ParseError
from scorewright.errors import ErrorDetail, suggest

MAX_CONDITIONS = 50_000  # Over all rules; it bounds the kernel's working memory.
MAX_ERRORS = 100  # Past this the file is the wrong one, and suggestions take time to find.

_NUMBER = InputWords(False, (), {}, {})


class ParsedRules(NamedTuple):
    rules: dict[str, Rule]
    formulas: dict[str, Formula]  # Each after those that it uses.
    offer_formulas: dict[str, Formula]
    tables: dict[str, list[Row]]
    errors: list[ErrorDetail]


def parse_rules(data: Mapping[str, Any]) -> ParsedRules:
    vocabulary = _vocabulary(data)
    errors: list[ErrorDetail] = []
    formulas = _read_formulas(_mapping(data.get("inputs")), vocabulary, errors)
    rules = _read_rules(_mapping(data.get("rules")), vocabulary, errors)
    errors += _unknown_names(data, vocabulary)
    offers = _offers(data)
    parsed = ParsedRules(
        rules,
        formulas,
        _parse_formulas("offers", offers, vocabulary, errors),
        _read_tables(offers, vocabulary, errors),
        errors,
    )
    errors += islice(order_errors(list(_readers(parsed, vocabulary)), list(offers)), MAX_ERRORS)
    return parsed


def _readers(parsed: ParsedRules, vocabulary: Vocabulary) -> Iterator[Reader]:
    for section, formulas in (("inputs", parsed.formulas), ("offers", parsed.offer_formulas)):
        for name, formula in formulas.items():
            results = [each for each in operands_of(formula) if each in vocabulary.results]
            offer = name if section == "offers" else None
            yield Reader(f"{section}.{name}.formula", f"formula of `{name}`", offer, results)
    for name, rows in parsed.tables.items():
        results = vocabulary.results_in(key for row in rows for key in row.keys)
        yield Reader(f"offers.{name}.by", f"table of `{name}`", name, results)
    for id, rule in parsed.rules.items():
        if isinstance(rule, FuzzyRule):
            offer = rule.output if rule.output in vocabulary.offers else None
            results = vocabulary.results_in([rule.condition])
            yield Reader(f"rules.{id}", f"rule `{id}`", offer, results)


def _read_tables(
    offers: dict[str, Any], vocabulary: Vocabulary, errors: list[ErrorDetail]
) -> dict[str, list[Row]]:
    """A row of the wrong shape is passed over: the schema reports that."""
    tables, variables = dict[str, list[Row]](), vocabulary.variables
    for name, section in offers.items():
        by, given = _texts(_mapping(section).get("by")), _mapping(section).get("table")
        if not by or len(by) > MAX_TABLE_KEYS or not isinstance(given, list | tuple):
            continue
        for key in (key for key in by if key not in variables):
            hint = suggest_spelling(key, variables)
            cause = "the model has no `grades`" if key == GRADE else f"no input `{key}`{hint}"
            errors.append(ErrorDetail.at(f"offers.{name}.by", cause))
        columns = [(key, words) for key in by if (words := variables.get(key))]
        rows = tables[name] = []
        for at, row in enumerate(given[:MAX_TABLE_ROWS] if len(columns) == len(by) else ()):
            if len(_texts(row)) != len(by) + 1 or len(errors) > MAX_ERRORS:
                continue
            try:
                keys = (parse_key(*each, cell) for each, cell in zip(columns, row, strict=False))
                rows.append(Row(tuple(keys), _number(row[-1]) or 0.0))
            except BadKeyError as error:
                message = f"table of `{name}`, row {at + 1}: {error}"
                errors.append(ErrorDetail(f"offers.{name}.table.{at}", message))
        keys = (key for table in tables.values() for row in table for key in row.keys)
        if sum(1 for key in keys for _ in atoms(key)) > MAX_CONDITIONS:
            cause = f"more than {MAX_CONDITIONS:,} keys in all the tables"
            errors.append(ErrorDetail.at("offers", cause))
            break
    return tables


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
                ErrorDetail.at("rules", f"more than {MAX_CONDITIONS:,} conditions in all")
            )
            break
    return rules


def _parse_formulas(
    place: str, sections: dict[str, Any], vocabulary: Vocabulary, errors: list[ErrorDetail]
) -> dict[str, Formula]:
    formulas = {}
    known = vocabulary.variables
    for name, section in sections.items():
        if _is_text(text := _mapping(section).get("formula")) and len(errors) <= MAX_ERRORS:
            formulas[name], found = parse_formula(str(text), known)
            errors += _placed(
                found, f"{place}.{name}.formula", f"formula of `{name}`", "bad_formula"
            )
    return formulas


def _read_formulas(
    inputs: dict[str, Any], vocabulary: Vocabulary, errors: list[ErrorDetail]
) -> dict[str, Formula]:
    formulas = _parse_formulas("inputs", inputs, vocabulary, errors)
    uses = {name: operands_of(formula) for name, formula in formulas.items()}
    if circle := circle_in(uses):
        message = "formulas run in a circle: " + " → ".join(f"`{name}`" for name in circle)
        errors.append(ErrorDetail(f"inputs.{circle[0]}.formula", message))
        return formulas
    return {n: formulas[n] for n in TopologicalSorter(uses).static_order() if n in formulas}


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
    sections += [
        (f"offers.{n}.inference", _mapping(each).get("inference"), list(outputs.get(n) or ()))
        for n, each in _offers(data).items()
    ]
    for place, section, terms in sections:
        for term in list(_mapping(_mapping(section).get("lambda_cut")))[:MAX_ERRORS]:
            if terms and term not in terms:
                message = f"{place}.lambda_cut: no output term `{term}`{suggest(term, terms)}"
                yield ErrorDetail(f"{place}.lambda_cut.{term}", message)
    for name in [name for name in _texts(data.get("locked")) if name not in rules][:MAX_ERRORS]:
        yield ErrorDetail.at("locked", f"no rule `{name}`{suggest(name, rules)}")


def _vocabulary(data: Mapping[str, Any]) -> Vocabulary:
    output = _mapping(data.get("output"))
    name, factors = output.get("name"), _mapping(data.get("factors"))
    blocks = factors or ({name: output} if isinstance(name, str) else {})
    inputs = {name: _words(_mapping(each)) for name, each in _mapping(data.get("inputs")).items()}
    offers = _offers(data)
    results = dict.fromkeys((*blocks, *offers, SCORE, PROBABILITY), _NUMBER)
    if grades := _mapping(data.get("grades")):
        results[GRADE] = InputWords(True, (), {}, {fold(grade): grade for grade in grades})
    blocks = {n: each for n, each in offers.items() if "terms" in _mapping(each)} | blocks
    return Vocabulary(
        inputs,
        {n: _mapping(_mapping(each).get("terms")).keys() or None for n, each in blocks.items()},
        bool(factors),
        {name: words for name, words in results.items() if name not in inputs},
        offers.keys(),
    )


def _offers(data: Mapping[str, Any]) -> dict[str, Any]:
    return dict(islice(_mapping(data.get("offers")).items(), MAX_OFFERS))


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
