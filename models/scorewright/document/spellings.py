"""How people spell numbers, labels and missing values, in an application or in a table.

The patterns suit both Python and Polars, which reads a table's cells a column at a time.
"""

import re
import unicodedata
from collections.abc import Mapping

# In lower case. A dash is not one of them, because accountants write it for zero.
MISSING = ("", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "?", "null", ".", "\\n")
# `None` is a common category, so it is missing among numbers only.
MISSING_NUMBER = (*MISSING, "none", "-nan", "+nan")
DASH = "-"

# No-break, thin and wide spaces, which look like plain ones.
ODD_SPACES = dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
ODD_CHARACTERS = {
    **ODD_SPACES,
    **dict.fromkeys("−–", "-"),
    **{chr(ord(plain) + 0xFEE0): plain for plain in "0123456789.,%+-"},  # full-width forms
}

_ABBREVIATED = "(?:Rs|Rp|kr|S/)"  # A point after one of these is no decimal point.
_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|TWD|AED|ARS|CLP"
    "|COP|EGP|HKD|IDR|KES|KRW|MYR|NGN|PEN|PHP|PKR|RON|RUB|SAR|SGD|THB|TRY|UAH|VND"
    rf"|{_ABBREVIATED}\.?|RM|KSh|Ksh|zł|Kč|元|円|원"
)
_NO_FIGURE = rf"(?:{_ABBREVIATED}\.|[^0-9.,])"
_SIGNS = "$£-¥\u058f\u060b\u09f3\u0e3f\u17db\u20a0-\u20c0\ufdfc\ufe69\uff04\uffe1\uffe5\uffe6"
CURRENCY = rf"(?:(?:US|NT|HK|NZ|[ACRS])\$|[{_SIGNS}]|{_CODES})"
PLAIN = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
# A cell such as `1,200` or `$1.200`, whose separator may be for thousands or for decimals.
AMBIGUOUS = rf"^{_NO_FIGURE}*[1-9][0-9]{{0,2}}[.,][0-9]{{3}}{_NO_FIGURE}*$"
# In `1.200,-` the dash stands for no cents, and is no minus sign.
NO_CENTS = r"([0-9][.,])--?([^0-9-]*)$"
NEGATIVE = r"^[^0-9]*[-(]|-$"
AROUND_DIGITS = f"^{_NO_FIGURE}+|[^0-9]+$|[ '\u2019]"

_DASHES = re.compile(rf"(?:{CURRENCY} *)?[-−–—]+(?: *{CURRENCY})?")
_WHOLE = re.compile(r"(-?[0-9]+)[.,]00?")
# Turkish has an I with a dot and one without, and Greek capitals drop their accents.
_LIKE_LETTERS = str.maketrans(
    ODD_SPACES
    | dict(zip("ıάέήίόύώ", "iαεηιουω", strict=True))  # noqa: RUF001
    | {chr(plain + 0xFEE0): chr(plain) for plain in range(0x21, 0x7F)}  # full-width forms
)


def spelling(decimal: str) -> str:
    """The pattern of an unsigned number with this decimal separator, grouped or not."""
    group = "," if decimal == "." else "."
    whole = (
        "[0-9]+"
        rf"|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+"
        "|[1-9][0-9]{0,2}(?:[ '\u2019][0-9]{3})+"
        rf"|[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"  # lakhs and crores
    )
    return rf"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"


def signed_spelling(decimal: str) -> str:
    """The same with at most one sign, and one currency or per cent sign."""
    number = spelling(decimal)
    amount = rf"(?:{CURRENCY} *{number}|{number} *(?:{CURRENCY}|%)?)"
    after_currency = rf"{CURRENCY} *(?:[+-] *{number}|\({number}\))"
    return rf"^(?:[+-]? *{amount}|{amount}-|\( *{amount} *\)|{after_currency})$"


def fold(category: str) -> str:
    """The form in which category values are compared: any case, any surrounding spaces."""
    return unicodedata.normalize("NFC", category.strip().casefold())


def label_key(label: str) -> str:
    """What the spellings of one label have in common, as `Rent` and `RENT` or 1.0 and 1 do."""
    key = fold(label).replace("i\u0307", "i").translate(_LIKE_LETTERS)
    if whole := _WHOLE.fullmatch(key):
        return whole[1]
    if key.endswith(".") and key[-2:-1].isalpha():  # As in `Mr.`
        return key[:-1]
    return DASH if _DASHES.fullmatch(label.strip()) else key


class Labels:
    """Finds a label's code by any of its spellings. Between two alike, only the exact one does."""

    def __init__(self, codes: Mapping[str, float]) -> None:
        self._exact = {fold(label): code for label, code in codes.items()}
        self._alike: dict[str, float | None] = {}
        for label, code in codes.items():
            key = label_key(label)
            self._alike[key] = None if key in self._alike else code

    def get(self, label: str) -> float | None:
        if (code := self._exact.get(fold(label))) is not None:
            return code
        key = label_key(label)
        return self._exact.get(key, self._alike.get(key))


def code_name(code: float) -> str:
    """The name of a special code that was given none: -9 is `code_minus_9`."""
    return "code_" + f"{code:.15g}".replace("-", "minus_").replace(".", "_").replace("+", "")
