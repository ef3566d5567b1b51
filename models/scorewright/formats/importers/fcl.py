"""Fuzzy Control Language (IEC 61131-7), with what jFuzzyLogic, fuzzylite and FFLL add to it."""

from scorewright.document.inference import DUALS
from scorewright.document.inputs.common import MAX_TERMS
from scorewright.document.sections import MAX_INPUTS
from scorewright.document.shapes import Shape
from scorewright.formats.importers import shapes
from scorewright.formats.importers.fcl_rules import read_rule
from scorewright.formats.importers.fcl_words import Words
from scorewright.formats.importers.messages import cited, refusal
from scorewright.formats.importers.system import Method, System, Term, Variable

_SHAPES: shapes.Spellings = {
    "trian": shapes.triangle,
    "trape": shapes.trapezoid,
    "gauss": shapes.gaussian,
    "gauss2": shapes.two_gaussians,
    "gbell": shapes.bell,
    "sigm": shapes.sigmoid,
    "dsigm": shapes.sigmoid_difference,
    "triangle": shapes.triangle,
    "trapezoid": shapes.trapezoid,
    "rectangle": shapes.rectangle,
    "ramp": shapes.ramp,
    "discrete": shapes.discrete,
    "gaussian": shapes.gaussian,
    "gaussianproduct": shapes.two_gaussians,
    "bell": lambda centre, width, slope: shapes.bell(width, slope, centre),
    "sigmoid": lambda centre, slope: shapes.sigmoid(slope, centre),
    "sigmoiddifference": lambda c1, s1, s2, c2: shapes.sigmoid_difference(s1, c1, s2, c2),
    "sigmoidproduct": lambda c1, s1, s2, c2: shapes.sigmoid_product(s1, c1, s2, c2),
    "sshape": shapes.s_curve,
    "zshape": shapes.z_curve,
    "pishape": shapes.pi_curve,
}
_ANDS = {"MIN": "min", "PROD": "product", "BDIF": "bounded", "EPROD": "einstein"}
_ORS = {
    **{"MAX": "max", "ASUM": "probor", "PROBOR": "probor", "BSUM": "bounded", "NSUM": "bounded"},
    **{"ESUM": "einstein", "EINSTEIN": "einstein"},
}
_ACCUMULATION = "aggregation", _ORS | {"SUM": "sum", "UNBOUNDEDSUM": "sum"}
_DEFUZZIFIERS = {
    **{"COG": "centroid", "COGS": "centroid", "COA": "bisector"},
    **{"MM": "mean_of_maximum", "MOM": "mean_of_maximum"},
    **{"LM": "smallest_of_maximum", "RM": "largest_of_maximum"},
}
_METHODS = {
    "AND": ("and", _ANDS),
    "OR": ("or", _ORS),
    "ACT": ("implication", _ANDS),
    "ACCU": _ACCUMULATION,
    "ACCUM": _ACCUMULATION,
    "METHOD": ("defuzzifier", _DEFUZZIFIERS),
}
_SECTIONS = ("VAR_INPUT", "VAR_OUTPUT", "VAR", "FUZZIFY", "DEFUZZIFY", "RULEBLOCK", "OPTION")
_RULE_BLOCK_ITEMS = ("RULE", "AND", "OR", "ACT", "ACCU", "ACCUM", "ENABLED")
_VARIABLE_ITEMS = ("TERM", "RANGE", "METHOD", "ACCU", "ACCUM", "DEFAULT", "LOCK", "ENABLED")


def read_fcl(text: str) -> list[System]:
    """A system for each function block."""
    words = Words(text)
    systems = [_Block(words).read()]
    while words.peek().text:
        systems.append(_Block(words).read())
    return systems


def _refuse_tsukamoto(output: Variable) -> None:
    """Under `COGS`, fuzzylite reads a term with an area backwards, from degree to position."""
    method = output.methods.get("defuzzifier")
    if method and method.spelling.upper() == "COGS":
        why = "`COGS` is for singletons; on other terms it is Tsukamoto's method, which we lack"
        for name, (place, shape) in output.terms.items():
            if isinstance(shape, Shape) and shapes.plainest(shape).spike is None:
                output.terms[name] = Term(place, why)


class _Block:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._system = System("", words.place)
        self._variables: dict[str, Variable] = {}
        self._spellings: dict[str, Variable] = {}

    def read(self) -> System:
        words, system = self._words, self._system
        words.expect("FUNCTION_BLOCK")
        system.name = self._title(_SECTIONS)
        while section := self._next(_SECTIONS, "END_FUNCTION_BLOCK"):
            if section.startswith("VAR"):
                self._declarations(section)
            elif section == "RULEBLOCK":
                self._rule_block()
            elif section == "OPTION":
                system.notes.append(f"{words.place}: the `OPTION` block is not carried over")
                while not words.at("END_OPTION", ""):
                    words.advance()
                words.expect("END_OPTION")
            else:
                self._definition(section)
        return system

    def _next(self, items: tuple[str, ...], end: str) -> str | None:
        """The keyword that opens the next item, or None at the end."""
        while self._words.take(";"):
            pass
        keyword = self._words.expect(*items, end)
        while self._words.take(";"):
            pass
        return None if keyword == end else keyword

    def _title(self, items: tuple[str, ...]) -> str:
        """A block's name, which may be left out or be several words."""
        words, title = self._words, list[str]()
        line = words.peek(-1).line
        while words.at_name() and (words.peek().line == line or not title):
            on_its_line = words.peek().line == line and words.peek(1).line > line
            if words.at(*items, "END_RULEBLOCK") and not on_its_line:
                break
            title.append(words.advance())
        return " ".join(title)

    def _declarations(self, section: str) -> None:
        words, declared = self._words, list[Variable]()
        while not words.take("END_VAR"):
            if declared and words.at("RANGE") and words.at("=", ahead=2):
                words.advance()
                declared[-1].range = self._range()
            else:
                declared = [self._declare(section)]
                while words.take(","):
                    declared.append(self._declare(section))
                words.take(":")
                if not words.take("REAL", "LREAL", "INT", "DINT", "SINT", "UINT"):
                    raise words.unexpected("the type `REAL`")
                if words.take(":"):
                    self._system.notes.append(
                        f"{words.place}: the initial value is not carried over"
                    )
                    words.rest_of_statement()
            words.take(";")

    def _declare(self, section: str) -> Variable:
        place, name = self._words.place, self._words.name("a variable's name or `END_VAR`")
        if name in self._variables:
            raise refusal(place, f"{cited(name)} is declared twice")
        if len(self._variables) == MAX_INPUTS:
            raise refusal(place, f"a function block may have at most {MAX_INPUTS:,} variables")
        variable = self._variables[name] = self._spellings[name.casefold()] = Variable(name, place)
        if section == "VAR_INPUT":
            self._system.inputs.append(variable)
        elif section == "VAR_OUTPUT":
            self._system.outputs.append(variable)
        else:
            self._system.notes.append(f"{place}: the local {cited(name)} is not carried over")
        return variable

    def _definition(self, section: str) -> None:
        words = self._words
        place, name = words.place, words.name("a variable's name")
        variable = self._variables.get(name) or self._spellings.get(name.casefold())
        if variable is None:
            raise refusal(place, f"{cited(name)} is not declared in `VAR_INPUT` or `VAR_OUTPUT`")
        while item := self._next(_VARIABLE_ITEMS, f"END_{section}"):
            if item == "TERM":
                self._term(variable)
            elif item == "RANGE":
                variable.range = self._range()
            elif item in ("DEFAULT", "LOCK"):
                why = (
                    "an application that fires no rule is referred"
                    if item == "DEFAULT"
                    else "no value is clipped, or kept from one application to the next"
                )
                variable.notes.append(f"{words.place}: `{item}` is not carried over; {why}")
                words.rest_of_statement()
            else:
                self._setting(item, variable.methods, variable.notes)
        _refuse_tsukamoto(variable)

    def _range(self) -> tuple[float, float]:
        words = self._words
        if not words.at("("):  # The standard's grammar has no `:=` here, and its examples do.
            words.assignment()
        words.expect("(")
        low = words.number()
        words.expect("..")
        high = words.number()
        words.expect(")")
        return low, high

    def _term(self, variable: Variable) -> None:
        place, name = self._words.place, self._words.name("the term's name")
        if len(variable.terms) == MAX_TERMS:
            raise refusal(place, f"a variable may have at most {MAX_TERMS} terms")
        self._words.assignment()
        term = Term(place, self._shape())
        if variable.terms.setdefault(name, term).shape != term.shape:
            raise refusal(place, f"{cited(variable.name)} has two terms called {cited(name)}")

    def _shape(self) -> Shape | str:
        words = self._words
        if words.peek().kind == "number":
            return shapes.checked({"singleton": words.number()})
        kind = "discrete" if words.at("(") else words.name("points, a number or a function")
        numbers: list[float] = []
        if kind.lower() not in (*_SHAPES, "constant"):
            words.rest_of_statement()
            return shapes.read_shape(_SHAPES, kind, numbers, 1)
        while not words.at(";", "", *_VARIABLE_ITEMS, "END_FUZZIFY", "END_DEFUZZIFY"):
            if words.peek().kind == "word":
                name = cited(words.advance())
                words.rest_of_statement()
                return f"its shape depends on {name}, and only fixed numbers are supported"
            if words.take("("):
                numbers.append(words.number("a number, since a term's points must be fixed"))
                words.expect(",")
                numbers.append(words.number())
                words.expect(")")
            else:
                numbers.append(words.number("a number or `;`"))
            words.take(",")
        # fuzzylite may add a height, which changes nothing when it is 1.
        return shapes.read_shape(_SHAPES, kind, numbers, 1)

    def _rule_block(self) -> None:
        words, system = self._words, self._system
        place, methods = words.place, dict[str, Method]()
        self._title(_RULE_BLOCK_ITEMS)
        while item := self._next(_RULE_BLOCK_ITEMS, "END_RULEBLOCK"):
            if item == "RULE":
                system.rules += read_rule(words, methods, system.notes)
            else:
                self._setting(item, methods, system.notes)
        # Either of AND and OR implies the other, by De Morgan's law.
        given_or = methods.get("or", Method(place, "MAX", "max"))
        dual_and = next((name for name, dual in DUALS.items() if dual == given_or.ours), None)
        given_and = methods.setdefault("and", given_or._replace(ours=dual_and))
        methods.setdefault("or", given_and._replace(ours=DUALS.get(given_and.ours or "")))
        methods.setdefault("implication", Method(place, "MIN", "min"))

    def _setting(self, keyword: str, methods: dict[str, Method], notes: list[str]) -> None:
        place = self._words.place
        self._words.assignment()
        spelling = self._words.name("a method")
        if keyword == "ENABLED":
            if spelling.upper() != "TRUE":
                raise refusal(place, "a disabled variable or rule block is not supported")
            return
        setting, spellings = _METHODS[keyword]
        method = Method(place, spelling, spellings.get(spelling.upper()))
        if methods.setdefault(setting, method).ours != method.ours:
            raise refusal(place, f"`{keyword}` is set twice")
        if spelling.upper() == "NSUM":
            notes.append(f"{place}: `NSUM` is a sum capped at 1, as in jFuzzyLogic and fuzzylite")
