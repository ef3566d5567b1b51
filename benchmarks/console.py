"""Time a changed value in the console, from the keystroke to the painted result, in Chromium.

    python benchmarks/console.py [MODEL ...] [--changes 100]

The demo's model is always timed, and then each model file that is given. It needs the `test` extra
and `chromium` on PATH. The server is a process of its own, on loopback and SQLite.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

import scorewright
from scorewright_service.access import Role
from scorewright_service.console.links import model_link
from scorewright_service.demo.example import train_example
from scorewright_service.store.database import open_database
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish

FIELDS = {
    "try": ".number:has([type=range]) input",
    "terms": ".corners .number:last-child input",
    "inference": "[name^=lambda]:visible",
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# The clock stops in the first task after the frame that shows the new result and its charts.
WATCH = """() => { window.shown = new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error("no result was shown")), 30000);
  const once = { once: true, capture: true };
  let start;
  document.addEventListener("keydown", (event) => (start = event.timeStamp), once);
  const stop = () => resolve(performance.now() - start);
  document.addEventListener("htmx:afterSwap", () => requestAnimationFrame(() => setTimeout(stop)), once);
}) }"""  # noqa: E501


@contextmanager
def serving(database_url: str) -> Iterator[str]:
    command = [Path(sys.executable).with_name("scorewright"), "serve", "--port", "0"]
    environment = {**os.environ, "SCOREWRIGHT_DATABASE_URL": database_url}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stderr.readline().split()[2]
        finally:
            process.terminate()


def milliseconds(page: Page, field: str, changes: int) -> Iterator[float]:
    page.wait_for_selector("canvas[width]")
    page.locator(field).first.focus()
    for change in range(changes):
        page.evaluate(WATCH)
        page.keyboard.press("ArrowUp" if change % 2 else "ArrowDown")
        yield page.evaluate("() => window.shown")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="*", type=Path)
    parser.add_argument("--changes", type=int, default=100)
    arguments = parser.parse_args()
    models = [train_example(), *map(scorewright.load, arguments.models)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        database_url = f"sqlite:///{folder}/console.db"
        with open_database(database_url) as database:
            key = create_key(database, "benchmark", Role.EDITOR)
            for model in models:
                publish(database, model.document)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        with serving(database_url) as url:
            page = browser.new_page(base_url=url, viewport={"width": 1366, "height": 900})
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto("/")
            page.get_by_label("Your key").fill(key)
            with page.expect_navigation():
                page.keyboard.press("Enter")
            print(f"{'model':<16}{'inputs':>6}  {'page':<10}{'median':>8}{'95%':>8}{'most':>8}  ms")
            for model in models:
                for address, field in FIELDS.items():
                    page.goto(model_link(model.name, address))
                    times = list(milliseconds(page, field, arguments.changes))
                    if not page.locator("canvas[width]").count():
                        raise SystemExit(f"{address} showed an error in place of a result")
                    figures = "".join(f"{x:>8.0f}" for x in np.percentile(times, (50, 95, 100)))
                    print(
                        f"{model.name:<16}{len(model.document.inputs):>6}  {address:<10}{figures}"
                    )
            browser.close()


if __name__ == "__main__":
    main()
