"""MATLAB's `.fis` files, as MATLAB, Octave and fuzzylite write them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from scorewright.document.base import unused_name
from scorewright.document.inputs.common import MAX_TERMS
from scorewright.document.sections import MAX_INPUTS
from scorewright.document.shapes import Shape
from scorewright.document.syntax import And, Is, Or, joined
from scorewright.formats.importers import shapes
from scorewright.formats.importers.messages import cited, number_at, refusal
from scorewright.formats.importers.system import Method, Rule, System, Term, Variable

_SHAPES: shapes.Spellings = {
    "trimf": shapes.triangle,
    "trapmf": shapes.trapezoid,
    "linsmf": lambda foot, top: {"rising": [foot, top]},
    "linzmf": lambda top, foot: {"falling": [top, foot]},
    "gaussmf": lambda sigma, mean: shapes.gaussian(mean, sigma),
    "gauss2mf": lambda s1, m1, s2, m2: shapes.two_gaussians(m1, s1, m2, s2),
    "gbellmf": shapes.bell,
    "sigmf": shapes.sigmoid,
    "dsigmf": shapes.sigmoid_difference,
    "psigmf": shapes.sigmoid_product,
    "smf": shapes.s_curve,
    "zmf": shapes.z_curve,
    "pimf": shapes.pi_curve,
    "rampmf": shapes.ramp,
    "rectmf": shapes.rectangle,
    "discretemf": shapes.discrete,
}
_ANDS = {
    **{"min": "min", "prod": "product", "algebraic_product": "product"},
    **{"bounded_difference": "bounded", "einstein_product": "einstein"},
}
_ORS = {
    **{"max": "max", "probor": "probor", "algebraic_sum": "probor"},
    **{"bounded_sum": "bounded", "normalized_sum": "bounded", "einstein_sum": "einstein"},
}
DEFUZZIFIERS = {  # scikit-fuzzy has the same names
    **{"centroid": "centroid", "bisector": "bisector", "mom": "mean_of_maximum"},
    **{"som": "smallest_of_maximum", "lom": "largest_of_maximum"},
}
# Our setting, its key in the file, and its spellings; the first is the default.
_METHODS = (
    ("and", "AndMethod", _ANDS),
    ("or", "OrMethod", _ORS),
    ("implication", "ImpMethod", _ANDS),
    ("aggregation", "AggMethod", _ORS | {"sum": "sum"}),
    ("defuzzifier", "DefuzzMethod", DEFUZZIFIERS),
)
# By the hundredths of a term's number. Any other fraction .xy is Octave's power x.y.
_HEDGES = {
    **{0: (), 1: ("seldom",), 5: ("somewhat",), 20: ("very",)},
    **{30: ("extremely",), 40: ("very", "very"), 99: ("any",)},
}

_HEADING = re.compile(r"\[\s*(system|rules|(?:input|output)\s*[0-9]{1,6})\s*\]", re.IGNORECASE)
_QUOTED = re.compile(r"""(['"])(.*?)\1\s*+(?:[;,%#].*)?""")
_TERM = re.compile(r"""(?>(['"])(.*?)\1\s*+:\s*+['"])(\w+)['"]\s*+,?\s*+(\[.*)""")
_COMMENT = re.compile(r"[%#]|//")


class _Line(NamedTuple):
    place: str
    text: str


@dataclass
class _Section:
    """Entries are taken out as they are read, so what is left was not understood."""

    place: str
    entries: dict[str, _Line] = field(default_factory=dict)
    lines: list[_Line] = field(default_factory=list)

    def text(self, key: str) -> _Line:
        place, text = self.entries.pop(key.lower(), (self.place, ""))
        quoted = _QUOTED.fullmatch(text)
        return _Line(place, (quoted[2] if quoted else _bare(text)).strip())

    def check_count(self, key: str, found: int, notes: list[str]) -> None:
        place, text = self.text(key)
        declared = number_at(place, text) if text else found
        message = f"{key} is {cited(text)}, but the file has {found}"
        if found < declared:
            raise refusal(place, f"{message}; if nothing is lost, correct the count")
        if found > declared:
            notes.append(f"{place}: {message}, and all are read")

    def leftovers(self) -> Iterator[str]:
        for key, (place, text) in self.entries.items():
            if key == "enabled" and text.strip("'\"").lower() in ("0", "false"):
                raise refusal(place, "a disabled variable is not supported")
            yield f"{place}: the setting {cited(key)} is not carried over"


def read_fis(text: str) -> list[System]:
    sections = _sections(text)
    if (head := sections.pop("system", None)) is None:
        raise refusal("line 1", "a FIS file needs a `[System]` section")
    is_sugeno = _is_sugeno(head)
    system = System(head.text("Name").text, head.place)
    head.text("Version")
    methods = {}
    for setting, key, spellings in _METHODS:
        place, spelling = head.text(key)
        spelling = spelling or next(iter(spellings))
        methods[setting] = Method(place, spelling, spellings.get(spelling.lower()))
    if is_sugeno:
        methods |= _weighted_average(methods["defuzzifier"])
    rules = sections.pop("rules", _Section(head.place)).lines
    system.inputs = _variables(sections, "input", system.notes, set())
    names = {variable.name for variable in system.inputs}
    system.outputs = _variables(sections, "output", system.notes, names)
    for output in system.outputs if is_sugeno else ():
        _take_in_constants(output)
    for name, section in sections.items():
        raise refusal(section.place, f"`[{name}]` does not follow on from those before it")
    head.check_count("NumInputs", len(system.inputs), system.notes)
    head.check_count("NumOutputs", len(system.outputs), system.notes)
    head.check_count("NumRules", len(rules), system.notes)
    for number, line in enumerate(rules, 1):
        system.rules += _rules(system, f"rule-{number}", line, methods)
    system.notes += head.leftovers()
    return [system]


def _sections(text: str) -> dict[str, _Section]:
    sections: dict[str, _Section] = {}
    name = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not (bare := _bare(line)):
            continue
        place = f"line {number}"
        key, equals, value = line.partition("=")
        if heading := _HEADING.fullmatch(bare):
            name = "".join(heading[1].lower().split())
            if name in sections:
                raise refusal(place, f"the section {cited(bare)} is repeated")
            sections[name] = _Section(place)
        elif name == "rules":
            sections[name].lines.append(_Line(place, bare))
        elif not (name and equals):
            expected = "`Key=value` or a section" if name else "`[System]`"
            raise refusal(place, f"expected {expected}, found {cited(line[:40])}")
        elif (folded := "".join(key.lower().split())) in sections[name].entries:
            raise refusal(place, f"the key {cited(key)} is repeated")
        else:
            sections[name].entries[folded] = _Line(place, value.strip())
    return sections


def _bare(text: str) -> str:
    return _COMMENT.split(text, maxsplit=1)[0].strip().removesuffix(";")


def _is_sugeno(head: _Section) -> bool:
    place, kind = head.text("Type")
    is_sugeno = kind.lower() in ("sugeno", "takagisugeno", "takagi-sugeno")
    if not is_sugeno and kind.lower() not in ("", "mamdani", "larsen"):
        raise refusal(place, f"the type {cited(kind)} is neither Mamdani nor Sugeno")
    if reduction := head.entries.get("typereductionmethod"):
        raise refusal(reduction.place, "this is a type-2 system, which cannot be converted")
    return is_sugeno


def _weighted_average(given: Method) -> dict[str, Method]:
    """It is the centroid of singletons where every rule counts, whatever the file's methods."""
    return {
        "implication": given._replace(ours="min"),
        "aggregation": given._replace(ours="sum"),
        "defuzzifier": given._replace(ours="centroid" if given.spelling == "wtaver" else None),
    }


def _take_in_constants(output: Variable) -> None:
    """A Sugeno output's range binds nothing, and often stays at the editor's 0 to 1."""
    ends = list(output.range or ())
    for name, (place, shape) in output.terms.items():
        if isinstance(shape, Shape) and shape.singleton is None:
            output.terms[name] = Term(place, "a Sugeno conclusion must be a `constant`")
        elif isinstance(shape, Shape):
            ends += shape.corners
    output.range = min(ends), max(ends)


def _variables(
    sections: dict[str, _Section], role: str, notes: list[str], taken: set[str]
) -> list[Variable]:
    variables: list[Variable] = []
    while section := sections.pop(key := f"{role}{len(variables) + 1}", None):
        if len(variables) == MAX_INPUTS:
            raise refusal(section.place, f"a file may have at most {MAX_INPUTS:,} {role}s")
        variable = Variable(_named(section.text("Name"), key, taken, notes), section.place)
        ends = _numbers(line := section.text("Range"))
        if len(ends) != 2:
            raise refusal(line.place, "expected a range, such as `Range=[0 10]`")
        variable.range = ends[0], ends[1]
        _read_terms(section, variable)
        variable.notes += section.leftovers()
        variables.append(variable)
    return variables


def _read_terms(section: _Section, variable: Variable) -> None:
    taken: set[str] = set()
    while line := section.entries.pop(key := f"mf{len(taken) + 1}", None):
        if len(taken) == MAX_TERMS:
            raise refusal(line.place, f"a variable may have at most {MAX_TERMS} terms")
        if not (found := _TERM.fullmatch(line.text)):
            raise refusal(line.place, "expected a term, such as `MF1='low':'trimf',[0 1 2]`")
        name = _named(_Line(line.place, found[2].strip()), key, taken, variable.notes)
        numbers = _numbers(_Line(line.place, _bare(found[4])))
        # Old releases of MATLAB pad every function's numbers with zeros.
        variable.terms[name] = Term(line.place, shapes.read_shape(_SHAPES, found[3], numbers, 0))
    for key, line in section.entries.items():
        if key.startswith("mf"):
            raise refusal(line.place, f"expected `MF{len(taken) + 1}`, found {cited(key.upper())}")
    section.check_count("NumMFs", len(taken), variable.notes)


def _named(given: _Line, otherwise: str, taken: set[str], notes: list[str]) -> str:
    """Rules go by number here, so a file's names can be blank or repeated."""
    name = unused_name(given.text or otherwise, taken)
    if name != given.text:
        cause = f"the name {cited(given.text)} is repeated" if given.text else "a name is blank"
        notes.append(f"{given.place}: {cause}, so this one is called {cited(name)}")
    taken.add(name)
    return name


def _numbers(line: _Line) -> list[float]:
    if not (line.text.startswith("[") and line.text.endswith("]")):
        raise refusal(line.place, "expected numbers in square brackets, such as `[0 10]`")
    text = line.text[1:-1]
    if re.search(r"\d,\d", text) and re.search(r"\d\s+[-.\d]", text):
        raise refusal(line.place, "a comma here looks like a decimal comma; write a point")
    return [number_at(line.place, part) for part in text.replace(",", " ").split()]


def _rules(system: System, label: str, line: _Line, methods: dict[str, Method]) -> list[Rule]:
    """`1 0 -2, 3 (0.5) : 1` is a term's number for each variable, the weight, and AND or OR."""
    place, text = line
    inputs, outputs = len(system.inputs), len(system.outputs)
    codes = [number_at(place, part) for part in re.split(r"[\s,():]+", text) if part]
    misplaced = text.count(",") == 1 and len(text.partition(",")[0].split()) != inputs
    if misplaced or len(codes) != inputs + outputs + 2 or codes[-1] not in (1, 2):
        example = f"{' '.join('1' * inputs)}, {' '.join('1' * outputs)} (1) : 1"
        raise refusal(place, f"expected a rule of the form {cited(example)}, ending in 1 or 2")
    conditions = list(_statements(place, system.inputs, codes[:inputs]))
    premise = joined(And if codes[-1] == 1 else Or, conditions) if conditions else None
    conclusions = list(_statements(place, system.outputs, codes[inputs:-2]))
    if not conclusions:
        system.notes.append(f"{place}: the rule concludes nothing, and is left out")
    return [Rule(label, place, premise, each, codes[-2], methods) for each in conclusions]


def _statements(place: str, variables: list[Variable], codes: list[float]) -> Iterator[Is]:
    for variable, code in zip(variables, codes, strict=True):
        if not code:
            continue
        names = list(variable.terms)
        number, fraction = divmod(round(100 * abs(code)), 100) if math.isfinite(code) else (0, 0)
        if not 1 <= (number := number or fraction == 99) <= len(names):
            message = f"{cited(variable.name)} has {len(names)} terms, and none numbered {code:g}"
            raise refusal(place, message)
        hedges = _HEDGES.get(fraction, (f"power_{fraction / 10:g}",))
        yield Is(variable.name, names[number - 1], ("not",) * (code < 0) + hedges)
