"""The command line. Each module here is one command, named after the module.

A module exposes a Typer function `command`, or a Typer `app` for a group of commands. It keeps
its heavy imports inside the function, so that `--help` stays quick.
"""

import io
import os
import sys
import tempfile
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from scorewright.errors import ScorewrightError, render
from scorewright_service.cli._options import CommandWithPanels
from scorewright_service.cli._terminal import as_flag
from scorewright_service.errors import FailedCheck

CHECKS_FAILED = 1  # The exit code when a command ran, but rows or checks failed.
COULD_NOT_RUN = 2


def build() -> typer.Typer:
    """Gather every command of this package."""
    root = typer.Typer(
        name="scorewright",
        help="Credit scoring with readable fuzzy rules and a neural network.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        # Typer's tracebacks can print local variables, which hold applicants' data.
        pretty_exceptions_enable=False,
    )
    root.callback()(_root_options)
    for found in iter_modules(__path__):
        module = import_module(f"{__name__}.{found.name}")
        if hasattr(module, "app"):
            root.add_typer(module.app, name=found.name)
        elif hasattr(module, "command"):
            root.command(found.name, cls=CommandWithPanels)(module.command)
    return root


def main() -> None:
    """Run the command, and turn an error in the user's files or settings into a message."""
    # On Windows a pipe has a code page, which lacks most letters. Data is written as UTF-8 bytes.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    _find_temporary_folder()
    # Our matrices are small, and BLAS's idle threads would spin on the cores that our own need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        build()()
    except (ScorewrightError, OSError) as error:
        text = render(error.parts, as_flag) if isinstance(error, ScorewrightError) else error
        print(f"error: {text}", file=sys.stderr)
        sys.exit(CHECKS_FAILED if isinstance(error, FailedCheck) else COULD_NOT_RUN)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"scorewright {version('scorewright')}")
        raise typer.Exit


def _root_options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the release and exit.")
    ] = False,
) -> None:
    pass


def _find_temporary_folder() -> None:
    """A read-only container has only shared memory, where Python does not look."""
    try:
        tempfile.gettempdir()
    except FileNotFoundError:
        os.environ["TMPDIR"] = "/dev/shm"  # for our child processes too
