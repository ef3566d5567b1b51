"""Figures and sentences as the pages show them. Whatever a user wrote is escaped."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

import msgspec
from markupsafe import Markup, escape

from scorewright.analysis.explanation import InputDegrees
from scorewright.document import Document
from scorewright.document.inputs import Input
from scorewright.document.tokens import spell_number
from scorewright.errors import Option, Part, render
from scorewright_service.access import Role
from scorewright_service.identities import display_name

NOTHING = "–"


# The job form's labels. A message that recommends an option quotes them.
JOB_LABELS = {
    "encoding": "Text encoding",
    "target": "Outcome column",
    "bad": "Means a default",
    "good": "Means repaid",
    "drop": "Do not keep",
    "exclude": "Leave out",
    "keep": "Keep anyway",
    "protected": "Protected",
    "number": "Number",
    "categories": "Category",
    "monotone": "Direction",
    "free": "No direction",
    "special": "Special codes",
    "keep_protected": "Score sex, age and other protected attributes",
    "no_directions": "Give no column a direction",
    "weight": "Weight column",
    "default_rate": "Long-run default rate",
    "approval_rate": "Share to approve",
    "date": "Date column",
    "compare": "Current score column",
    "by": "Segments to report on",
    "network_limit": "Network's limit, in points",
    "network_share": "Or its share of a blend",
    "seed": "Random seed",
}


def figure(value: float | None, places: int = 0) -> str:
    return NOTHING if value is None else f"{value:z,.{places}f}".replace("-", "−")


def signed(value: float | None, places: int = 1) -> str:
    return ("+" if value and round(value, places) > 0 else "") + figure(value, places)


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:z.1%}".replace("-", "−")


def brief(value: float | str | None) -> str:
    """A value to read: every digit before the point, and four that count in a small one."""
    if value is None or isinstance(value, str):
        return NOTHING if value is None else value
    text = f"{value:,.2f}".removesuffix(".00") if 100 <= abs(value) < 1e15 else f"{value:.4g}"
    return text.replace("-", "−")


def exact(value: float) -> str:
    """A threshold, or a sum of money: every digit."""
    return f"{value:z,.15g}".replace("-", "−")


def beside(
    value: float | str | None, thresholds: Iterable[float | None], places: int | None = None
) -> str:
    """As `brief`, or to `places`, with more digits where rounding would reach a threshold."""
    if value is None or isinstance(value, str):
        return brief(value)
    limits = [limit for limit in thresholds if limit is not None]

    def sides(number: float) -> list[int]:
        return [(number > limit) - (number < limit) for limit in limits]

    longer = (figure(value, more) for more in range((places or 0) + 1, 16))
    for text in chain([brief(value) if places is None else figure(value, places)], longer):
        if sides(float(text.replace(",", "").replace("−", "-"))) == sides(value):
            return text
    return repr(value)


def typed(value: float | str | None) -> str:
    """A value to edit, with every digit."""
    return "" if value is None else value if isinstance(value, str) else spell_number(value)


def moment(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def words(code: str) -> str:
    return _capitalised(code.replace("_", " "))


def label_of(name: str, input: Input | InputDegrees) -> str:
    """Without a label, the name with spaces, at which a long one can wrap."""
    return input.label or words(name).strip() or name


def labels(document: Document) -> dict[str, str]:
    """For `message`: the label of each input, factor and offer."""
    parts = {**document.offers, **document.factors, **document.inputs}
    return {name: (part.label or name).replace("_", " ") for name, part in parts.items()}


def who(roles: frozenset[Role]) -> str:
    *others, last = (role.value for role in Role if role in roles)
    return f"{', '.join(others)} or {last}" if others else last


def anchor(name: str) -> str:
    """An element's id for any name."""
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def message(text: str, labels: Mapping[str, str] | None = None) -> Markup:
    """One of the product's messages as a sentence. Its `names` are code, or with labels quoted."""
    pieces = re.split(r"`([^`]+)`", _capitalised(text).replace("\n", "; "))
    pieces[1::2] = [
        f"“{labels.get(name, name)}”" if labels else Markup("<code>{}</code>").format(name)
        for name in pieces[1::2]
    ]
    return breakable(Markup().join(pieces)) + ("" if text.endswith((".", "?")) else ".")


def as_label(option: Option) -> str:
    """The control to use, and what to set it to."""
    label = f"“{JOB_LABELS[option.name]}”"
    match option.value:
        case dict(columns):
            codes = "; ".join(typed(code) for own in columns.values() for code in own.values())
            return f"{label} of `{'`, `'.join(columns)}`, with {codes}"
        case list(names):
            return f"{label} for `{'`, `'.join(names)}`"
        case str(column):
            return f"{label}, set to `{column}`"
    return label


def advice(text: str, parts: Sequence[Any] | None) -> Markup:
    """A job's or a note's message. If it recommends options, they go by the form's labels."""
    return message(render(msgspec.convert(parts, list[Part]), as_label) if parts else text)


def breakable(text: str) -> Markup:
    """A long name may wrap at its underscores, and so need not break in mid-word."""
    return Markup("_<wbr>").join(escape(text).split("_"))


def highlighted(rule: str, column: int) -> Markup:
    """A rule with the word at an error's column highlighted."""
    start = column - 1
    word, space, rest = rule[start:].partition(" ")
    return Markup("{}<mark>{}</mark>{}").format(rule[:start], word or " … ", space + rest)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:] if text[:1].isascii() else text  # λ stays λ


_EVERY: tuple[Callable[..., Any], ...] = (
    *(figure, signed, percent, brief, exact, beside, typed, moment),
    *(words, labels, who, display_name, anchor, message, breakable, highlighted, advice),
)
FILTERS = {function.__name__: function for function in _EVERY}
