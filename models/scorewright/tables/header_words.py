"""The words of a header or a label, for telling what a column holds."""

import re
import unicodedata

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans("łŁıøØđĐ", "lLioOdD")


def plain_words(text: str) -> list[str]:
    """In lower case, without accents or digits: `PłećKlienta2` is `plec` and `klienta`."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN_LETTERS)
    return re.findall(r"[^\W\d_]+", _CAMEL.sub(" ", bare).casefold())


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(plain_words(text))
