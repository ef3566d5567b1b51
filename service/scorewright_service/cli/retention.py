"""`scorewright retention`."""

import re
from datetime import timedelta
from typing import Annotated

import typer

from scorewright_service.cli._database import existing_url, operators_database

_DAYS = {"d": 1.0, "m": 365.25 / 12, "y": 365.25}
# Calendars stray this many days from those averages, and nothing may go before its time.
_MARGIN = {"d": 0, "m": 2, "y": 1}
_AGE = re.compile(r"(\d{1,4}) ?(?:(d)(?:ays?)?|(m)onths?|(y)(?:ears?)?)")


def _age(text: str) -> timedelta:
    match = _AGE.fullmatch(text.strip().lower())
    unit = match[match.lastindex or 0] if match else ""
    if not match or int(match[1]) * _DAYS[unit] > 100 * _DAYS["y"]:
        raise typer.BadParameter("give up to 100 years with a unit: 90d, 25months or 7y")
    return timedelta(days=int(match[1]) * _DAYS[unit] + _MARGIN[unit])


def command(
    older_than: Annotated[
        timedelta,
        typer.Option(parser=_age, metavar="AGE", help="Such as 90d, 25months or 7y."),
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count, and erase nothing.")] = False,
) -> None:
    """Erase the personal data of old decisions for good, except under a legal hold."""
    from scorewright_service.store.schema import now
    from scorewright_service.usecases.erasure import count_older, erase_older

    cut_off = now() - older_than
    with operators_database(existing_url()) as database:
        done = (count_older if dry_run else erase_older)(database, cut_off)
    typer.echo(
        f"{'Would erase' if dry_run else 'Erased'} {done.erased:,} of the decisions made before "
        f"{cut_off:%F %RZ}; {done.held:,} more under a legal hold"
    )
