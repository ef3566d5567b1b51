"""`scorewright keys`."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from scorewright_service.access import Role
from scorewright_service.cli._database import operators_database
from scorewright_service.cli._terminal import table_lines

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="The person or system that will hold the key.")],
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What the key may do.")],
    expires: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d", "%Y-%m-%dT%H:%M"],
            metavar="DATE",
            help="When it stops working, in UTC: 2030-06-30, or 2030-06-30T18:00.",
        ),
    ] = None,
) -> None:
    """Print a new key. It is stored hashed, and cannot be shown again."""
    from scorewright_service.usecases.keys import create_key

    with operators_database() as database:
        typer.echo(create_key(database, name, role, expires and expires.replace(tzinfo=UTC)))


@app.command("list")
def list_() -> None:
    """List the keys, expired and revoked ones too."""
    from scorewright_service.store.keys import every

    with operators_database() as database:
        keys = database.read(every)
    rows: list[tuple[str, ...]] = [("ID", "NAME", "ROLE", "CREATED", "EXPIRES", "REVOKED")]
    for key in keys:
        moments = key.created_at, key.expires_at, key.revoked_at
        rows.append(
            (key.id, key.name, key.role, *(f"{at:%F %RZ}" if at else "-" for at in moments))
        )
    typer.echo("\n".join(table_lines(rows)))


@app.command()
def revoke(
    name_or_id: Annotated[str, typer.Argument(help="One key's id, or a name for all its keys.")],
) -> None:
    """Revoke keys. Running workers refuse them within a second."""
    from scorewright_service.usecases.keys import revoke_keys

    with operators_database() as database:
        for key in revoke_keys(database, name_or_id):
            typer.echo(f"Revoked {key.id} ({key.name}, {key.role})")
