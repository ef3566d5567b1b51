"""`scorewright serve`."""

from typing import Annotated

import typer

from scorewright_service.cli._options import Port


def command(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(min=1, help="More than one needs PostgreSQL.")] = 1,
    log_requests: Annotated[bool, typer.Option(help="Log a line for each request.")] = True,
) -> None:
    """Serve the published models over HTTP."""
    from scorewright_service.api.server import serve
    from scorewright_service.settings import read_settings

    def announce(url: str) -> None:
        typer.echo(f"Listening on {url} (the API is described at {url}/docs)", err=True)

    serve(
        read_settings(),
        host=host,
        port=port,
        workers=workers,
        log_requests=log_requests,
        on_listening=announce,
    )
