"""`scorewright webhooks`."""

from typing import TYPE_CHECKING, Annotated

import typer

from scorewright_service.cli._database import operators_database
from scorewright_service.cli._terminal import table_lines
from scorewright_service.event_types import EventType

if TYPE_CHECKING:
    from scorewright_service.usecases.webhooks import Status

app = typer.Typer(help="Add, list and remove the receivers of webhooks.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The receiver's name.")]


@app.command()
def add(
    name: Name,
    url: Annotated[str, typer.Argument(help="Where to post each event.")],
    event: Annotated[
        list[EventType] | None,
        typer.Option(
            metavar="TYPE", help=f"Send only this type; may be repeated: {', '.join(EventType)}."
        ),
    ] = None,
) -> None:
    """Send events from now on, and print the secret that signs them. It is not shown again."""
    from scorewright_service.usecases.webhooks import add_receiver

    with operators_database() as database:
        typer.echo(add_receiver(database, name, url, event or ()))


@app.command("list")
def list_() -> None:
    """List the receivers, and how far behind each is."""
    from scorewright_service.usecases.webhooks import list_receivers

    with operators_database() as database:
        rows = list(map(_row, list_receivers(database)))
    header = ("NAME", "URL", "EVENTS", "WAITING", "OLDEST", "LAST DELIVERY", "STATE")
    typer.echo("\n".join(table_lines([header, *rows])))


def _row(status: "Status") -> tuple[str, ...]:
    receiver, waiting, since = status
    state = f"failing: {receiver.error}" if receiver.error else "sending"
    if receiver.due_at is None:
        state = f"disabled: {receiver.error}"
    elif not waiting:
        state = "up to date"
    times = (f"{moment:%F %TZ}" if moment else "-" for moment in (since, receiver.delivered_at))
    types = ",".join(receiver.types) or "all"
    return receiver.name, receiver.url, types, str(waiting), *times, state


@app.command()
def retry(
    name: Name,
    url: Annotated[str | None, typer.Option(help="A new URL. The secret stays.")] = None,
) -> None:
    """Send a receiver's waiting events now, and enable it if it is disabled."""
    from scorewright_service.usecases.webhooks import retry_receiver

    with operators_database() as database:
        retry_receiver(database, name, url)
    typer.echo(f"A running service will now try {name} again")


@app.command()
def remove(name: Name) -> None:
    """Stop sending to a receiver. The events that it missed stay in the feed."""
    from scorewright_service.usecases.webhooks import remove_receiver

    with operators_database() as database:
        undelivered = remove_receiver(database, name)
    typer.echo(f"Removed {name}; events not delivered: {undelivered:,}")
