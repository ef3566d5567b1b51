"""Windows gives a pipe its code page, and Git there checks text out with CRLF."""

import json
import os
import subprocess

import pytest
from typer.main import get_command

from scorewright_service.cli import build
from tests.installing import ROOT
from tests.service.harness import COMMAND, LOAN, environment


def piped(*arguments, database_url=""):
    variables = environment(database_url) | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run([COMMAND, *arguments], env=variables, capture_output=True)


def help_pages(command, context=None):
    context = command.context_class(command, context)
    yield command.get_help(context)
    for each in getattr(command, "commands", {}).values():
        yield from help_pages(each, context)


def test_help_reads_the_same_in_any_code_page():
    done = piped("--help")
    assert (done.returncode, done.stderr) == (0, b"")
    assert [page for page in help_pages(get_command(build())) if not page.isascii()] == []


def test_prose_escapes_what_the_code_page_lacks_and_data_stays_utf_8(tmp_path):
    name = "zażółć"
    model, book = tmp_path / "model.yaml", tmp_path / "book.csv"
    text = LOAN.replace("name: loan", f"name: {name}").replace("income", name)
    model.write_text(text, "utf-8")
    book.write_text(f"{name},amount,home\n190,800,owner\n", "utf-8")
    url = f"sqlite:///{tmp_path / 'scorewright.db'}"

    piped("keys", "create", name, "--role", "admin", database_url=url)
    for arguments in (["publish", model], ["keys", "list"]):
        done = piped(*arguments, database_url=url)
        assert b"Traceback" not in done.stderr
        assert r"za\u017có\u0142\u0107" in (done.stdout + done.stderr).decode("cp1252")
    assert name in str(json.loads(piped("check", model, "--json").stdout.decode("utf-8")))
    assert piped("score", model, book).stdout.decode("utf-8").startswith(name)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no checkout")
def test_git_checks_out_the_same_bytes_when_asked_for_crlf(tmp_path):
    def checked_out(autocrlf):
        folder = tmp_path / autocrlf
        git = ["git", "-C", ROOT, "-c", f"core.autocrlf={autocrlf}"]
        subprocess.run([*git, "checkout-index", "--all", f"--prefix={folder}{os.sep}"], check=True)
        files = (file for file in folder.rglob("*") if file.is_file())
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}

    unix, windows = checked_out("false"), checked_out("true")
    assert b"\r" not in windows["container/scorewright"]
    assert [name for name in unix if unix[name] != windows[name]] == []
