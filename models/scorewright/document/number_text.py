"""One text as a number: `45000.00`, `$1,200`, `28_`, `10+ years` or `1yrs 11mon`."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from scorewright.document import spellings
from scorewright.document.base import MAX_NAME_LENGTH

# Whether a point or a comma before three digits is decimal. One that is not listed is in doubt.
Separators: TypeAlias = Mapping[str, bool]

STRAY_MARKS = "_*~'\"`^!;|\\?="
BOUNDS = "+<>"
# Each multiple's size, and the mark that lets an input read it.
MULTIPLES = {"k": (1e3, "k"), "万": (1e4, "k"), "lakh": (1e5, "k")}
MULTIPLES |= {"M": (1e6, "M"), "crore": (1e7, "M"), "亿": (1e8, "M")}
DAYS_IN = {"years": 365.25, "months": 365.25 / 12, "weeks": 7.0, "days": 1.0}

_UNIT_WORDS = {
    "years": "y yr yrs year years jahr jahre jahren an ans année années año años ano anos anno "
    "anni jaar jaren år rok lata lat y\u0131l год года лет 年 년 j roky let tahun thn năm",
    "months": "mo mos mon mons mth mths month months monat monate monaten mois mes mês meses mese "
    "mesi maand maanden månader miesiąc miesiące miesięcy ay мес месяц месяца месяцев 个月 ヶ月 "
    "か月 개월 mån mnd měsíc měsíce měsíců luni bulan bln tháng",
    "weeks": "w wk wks week weeks woche wochen semaine semaines semana semanas hafta",
    "days": "d day days tag tage tagen jour jours día días dia dias giorni dagen dni gün дней "
    "день дня hari 天",
    "k": "thousand tsd tys тыс ribu rb",
    "万": "萬 만",
    "lakh": "lakhs lac lacs",
    "M": "mn mio million millions mln млн juta jt",
    "crore": "crores",
    "亿": "億 억",
}
UNITS = {word: unit for unit, words in _UNIT_WORDS.items() for word in words.split()}

_PLAIN_CHARACTERS = str.maketrans(spellings.ODD_CHARACTERS)
_BOUND = re.compile(
    r"(?i)^(?P<within>[<>]=|[≤≥]|up to|at least|at most)"
    r"|^(?P<under><|less than|fewer than|under|below|men(?:os de|o di)|moins de|weniger als|unter)"
    r"|^(?P<over>>|more than|over|above|(?:m[aá]s|mais|plus) de|più di|mehr als|über)"
    r"|(?<=[0-9])\+(?![0-9 ]*[0-9])|(?:\+|\bplus|\b(?:or|and) (?:more|less|over|above|under))$"
    r"|(?:\b(?:o m[aá]s|ou mais|(?:ou|et) plus|(?:oder|und) mehr|o più)|以上)$"
)
_UNIT = re.compile(r"([^\W\d_][^0-9]*)")
_FILLER = re.compile(r"\(s\)| (?:and|und|et|en|y|e|old|ago)$")


class AmbiguousError(ValueError):
    """As `1,200` is where nothing tells thousands from decimals."""

    def __init__(self, separator: str) -> None:
        super().__init__(separator)
        self.separator = separator


class Phrase(NamedTuple):
    """A text taken apart. `1yrs 11mon` has two figures, and `28_` one with an empty unit."""

    figures: list[str]
    units: list[str]
    marks: set[str]
    step: int  # `< 1 year` is 0 whole years, and `> 5` is 6.


def parse_phrase(text: str) -> Phrase | None:
    if len(text) > MAX_NAME_LENGTH:
        return None
    text = text.translate(_PLAIN_CHARACTERS).strip()
    core = text.strip(STRAY_MARKS + " ")
    marks, step = set(text.replace(core, "", 1)) - {" "}, 0
    if bound := _BOUND.search(core):
        mark, step = {"under": ("<", -1), "over": (">", 1)}.get(bound.lastgroup or "", ("+", 0))
        marks.add(mark)
        core = (core[: bound.start()] + core[bound.end() :]).strip()
    if _decimals_of(core):
        return Phrase([core], [""], marks, step)
    *pieces, rest = _UNIT.split(re.sub("(?<=m)2$", "²", core))
    figures = [figure.strip() for figure in pieces[::2]]
    if rest or not figures or not all(map(_decimals_of, figures)):
        return None
    units = [unit_of(word) for word in pieces[1::2]]
    if len(units) > 1:
        units = ["months" if unit == "m" else unit for unit in units]
        days = [DAYS_IN.get(unit, 0) for unit in units]
        if not all(days) or days != sorted(set(days), reverse=True) or "-" in core:
            return None
    return Phrase(figures, units, marks, step)


def unit_of(word: str) -> str:
    word = _FILLER.sub("", word.lower().strip(" .,&"))
    return UNITS.get(word, word)


def value_of(
    phrase: Phrase, unit: str | None, marks: str, separators: Separators | None
) -> float | None:
    """In an input's own unit, or None if the phrase has a unit or mark that the input has not.

    Without `separators`, only plain figures are read.
    """
    allowed = {*marks, *(BOUNDS if unit or set(marks) & set(BOUNDS) else "")}
    if not phrase.marks <= allowed:
        return None
    total = 0.0
    for text, written in zip(phrase.figures, phrase.units, strict=True):
        size = _size_of(written, unit and unit_of(unit), marks)
        if size is None or (figure := read_figure(text, separators)) is None:
            return None
        if len(phrase.figures) == 1 and figure.is_integer():
            figure += phrase.step
        total += figure if size == 1 else float(f"{figure * size:.15g}")
    return total


def _size_of(written: str, unit: str | None, marks: str) -> float | None:
    if not written or (unit and written.removesuffix("s") == unit.removesuffix("s")):
        return 1.0
    if unit in DAYS_IN:
        days = DAYS_IN.get("months" if written == "m" else written)
        return days and days / DAYS_IN[unit]
    size, mark = MULTIPLES.get("M" if written == "m" else written, (None, ""))
    return size if mark in marks else None


def read_figure(text: str, separators: Separators | None) -> float | None:
    """As `tables.cells.read_numbers` reads a cell. `13.5%` is 13.5."""
    if separators is None:
        plain = text.removesuffix("%").strip()
        return float(plain) if re.fullmatch(spellings.PLAIN, plain) else None
    text = _with_cents(text)
    if not (decimals := _decimals_of(text)):
        return None
    decimal = decimals[0]
    if len(decimals) > 1 and re.match(spellings.AMBIGUOUS, text):
        written, other = ",." if "," in text else ".,"
        is_decimal = separators.get(written)
        # Money is not written with three decimals.
        if is_decimal if re.search(spellings.CURRENCY, text) else is_decimal is None:
            raise AmbiguousError(written)
        decimal = written if is_decimal else other
    digits = re.sub(spellings.AROUND_DIGITS, "", text).replace("." if decimal == "," else ",", "")
    return float(digits.replace(",", ".")) * (-1 if re.search(spellings.NEGATIVE, text) else 1)


def _with_cents(text: str) -> str:
    return re.sub(spellings.NO_CENTS, r"\g<1>00\2", text)


def _decimals_of(text: str) -> str:
    """The decimal separators with which this is a number."""
    text = _with_cents(text)
    return "".join(mark for mark, pattern in _SPELLINGS.items() if re.fullmatch(pattern, text))


_SPELLINGS = {decimal: spellings.signed_spelling(decimal) for decimal in ".,"}
