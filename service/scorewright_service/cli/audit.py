"""`scorewright audit`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from scorewright_service.cli._database import existing_url

if TYPE_CHECKING:
    from scorewright_service.store.audit import Audit, Finding

_NAMES = {
    "review": "review {1} of decision {0}",
    "outcome": "an outcome of decision {0}",
    "version": "version {1} of {0}",
    "approval": "an approval of version {1} of {0}",
}
_CHANGES = {
    "content": "altered, in its personal data or the time of its erasure",
    "erased": "erased, with no record of the erasure",
    "disagrees": "altered, so that it disagrees with the {}",
}
_PLURALS = {
    **{kind: f"{kind}s" for kind in ("decision", "review", "outcome", "version", "approval")},
    **{"history entry": "history entries", "read": "reads"},
}


def _hash(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{64}", text := text.strip().lower()):
        raise typer.BadParameter("a seal is 64 hex digits, as `audit` and the log give it")
    return text


def command(
    seal: Annotated[
        str | None,
        typer.Option(parser=_hash, metavar="HASH", help="An earlier seal, kept somewhere else."),
    ] = None,
) -> None:
    """Check the stored records against their seals. Exits with 1 if any was tampered with."""
    from scorewright_service.cli import CHECKS_FAILED
    from scorewright_service.store.audit import auditing
    from scorewright_service.store.database import open_database

    count = 0
    with open_database(existing_url()) as database, auditing(database, seal) as audit:
        for finding in audit.findings:
            _say(_describe(finding))
            count += 1
    if seal and not audit.kept:
        _say(
            f"seal {seal}: not in the chain, which has been rebuilt, cut short or restored from an "
            "earlier backup, or is another database's"
        )
        count += 1
    _summarise(audit)
    if count:
        _say(f"FAILED: {count:,} finding{'s' * (count != 1)}")
        raise typer.Exit(CHECKS_FAILED)
    if audit.kept:
        _say(
            f"Intact. The seal given is number {audit.kept.number}, and vouches for what was "
            f"sealed up to {audit.kept.sealed_at}."
        )
    else:
        _say("Intact, unless the chain was rebuilt: check that with --seal.")


def _describe(finding: "Finding") -> str:
    kind, key, change = finding
    name = _NAMES[kind].format(*key.split("/"), "") if kind in _NAMES else f"{kind} {key}"
    others = "approvals" if kind == "version" else "reviews"
    return f"{name}: {_CHANGES.get(change, change.value).format(others)}"


def _summarise(audit: "Audit") -> None:
    counts = [
        f"{audit.records[kind]:,} {kind if audit.records[kind] == 1 else plural}"
        for kind, plural in _PLURALS.items()
    ]
    counts[0] += f" ({audit.erased:,} erased)"
    _say(f"Checked {', '.join(counts)}.")
    if audit.unsealed:
        _say(f"Awaiting a seal, and checked too: {audit.unsealed:,}.")
    if audit.first and audit.latest:
        _say(
            f"The chain runs from {audit.first.sealed_at} to seal {audit.latest.number} at "
            f"{audit.latest.sealed_at}."
        )
        _say(f"Latest seal: {audit.latest.hash}")


def _say(line: str) -> None:
    """Whoever tampered chose the keys, and must not get to write on the terminal with them."""
    typer.echo(line if line.isprintable() else ascii(line)[1:-1])
