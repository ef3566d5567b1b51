"""How records name a caller, and when two names are one caller.

A key's holder is known by the key's name. Someone who came through single sign-on is recorded as
`ann@bank.example (sso 3f9a1c2b7d4e5f60)`: the name is for readers, and may change, while the part
in brackets stands for the issuer and the subject. So compare recorded names here, never with `==`.
"""

import hashlib
import re
from collections.abc import Collection

# No key's name may hold brackets.
_SIGNED_ON = " (sso "
_MAX_NAME = 100


def signed_on_name(name: str, issuer: str, subject: str) -> str:
    """The name to record. People choose their own, so it can pass for no one and for no formula."""
    plain = "".join(each for each in name if each.isprintable() and each not in "()")
    plain = re.sub(r"^\W+", "", plain)[:_MAX_NAME].strip() or "unnamed"
    digest = hashlib.sha256(f"{issuer} {subject}".encode()).hexdigest()
    return f"{plain}{_SIGNED_ON}{digest[:16]})"


def display_name(recorded: str) -> str:
    return recorded.partition(_SIGNED_ON)[0]


def identity_of(recorded: str) -> str:
    """The part of a recorded name that never changes. Whatever a caller owns is held by this."""
    _, signed_on, digest = recorded.partition(_SIGNED_ON)
    return f"(sso {digest}" if signed_on else recorded


def may_be_one_person(first: str, second: str) -> bool:
    """For rules that ask for someone else. A key named `Ann` is no second pair of eyes for `ann`,
    whether she holds another key or signs on.
    """
    from scorewright.document.spellings import fold  # It brings pydantic, which slows `--help`.

    if _SIGNED_ON in first and _SIGNED_ON in second:
        return identity_of(first) == identity_of(second)
    return fold(display_name(first)) == fold(display_name(second))


def names_of(name: str, recorded: Collection[str]) -> set[str]:
    """The recorded names of everyone who has gone by this one, with or without its brackets."""
    meant = {identity_of(name), *(identity_of(n) for n in recorded if display_name(n) == name)}
    return {each for each in recorded if identity_of(each) in meant}
