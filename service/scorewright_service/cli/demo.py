"""`scorewright demo`."""

import json
import shlex
from contextlib import closing

import typer

from scorewright_service.cli._options import Port


def command(port: Port = 8000) -> None:
    """Train an example model on public loan data, and serve it with its console."""
    from scorewright.formats.model_file import read_document
    from scorewright_service.access import Role
    from scorewright_service.api.server import serve
    from scorewright_service.demo import example, example_log
    from scorewright_service.demo.database import APPROVER, BANK, COMMENT, OFFICER, demo_settings
    from scorewright_service.runtime.service import Service
    from scorewright_service.store import models
    from scorewright_service.store.database import open_database
    from scorewright_service.usecases.keys import create_key
    from scorewright_service.usecases.publishing import publish

    name = read_document(example.RULES).name
    settings = demo_settings(name)
    with open_database(settings.database_url) as database:
        # A second run keeps what the first one left, and with it any edits.
        if database.read(models.find, name) is None:
            typer.echo("Training the example model. A first run also compiles code.", err=True)
            publish(database, example.train_example().document, COMMENT)
        key = create_key(database, BANK, Role.SCORER)
        officer = create_key(database, OFFICER, Role.ADMIN)
        approver = create_key(database, APPROVER, Role.APPROVER)
    service = Service(settings)
    with closing(service.database), closing(service.tasks):
        example_log.fill(service, name)

    def announce(url: str) -> None:
        body = shlex.quote(json.dumps({"application": example.APPLICATION}))
        typer.echo(f"Serving `{name}` until Ctrl-C. The API is described at {url}/docs")
        typer.echo("To score an application, paste this into another terminal:\n")
        typer.echo(
            f"curl -sS {url}/v1/models/{name}/score -H 'Authorization: Bearer {key}' "
            f"-H 'Content-Type: application/json' -d {body}\n"
        )
        typer.echo(f"To see and change the model, open {url}/ and sign in with this key:\n")
        typer.echo(f"    {officer}\n")
        typer.echo("Nobody may approve their own change, so sign in with this one for that:\n")
        typer.echo(f"    {approver}\n")

    serve(settings, port=port, on_listening=announce)
