"""A changed value in the console, from the keystroke to the painted result, in Chromium."""

import shutil
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks import servers
from benchmarks.bench import DEMO, LARGE, Bench
from benchmarks.report import Line, Lines
from scorewright_service.access import Role
from scorewright_service.console.links import model_link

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


def run(bench: Bench) -> Lines:
    for case in bench.cases(DEMO, LARGE):
        with (
            bench.database(case.model) as url,
            servers.scorewright(bench, case, url, Role.EDITOR) as server,
            sync_playwright() as driver,
            driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET) as browser,
        ):
            yield f"{case}, from a keystroke to the painted result."
            page = browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 900})
            _sign_in(page, server.key)
            for address, field in FIELDS.items():
                page.goto(model_link(case.model.name, address))
                times = list(_milliseconds(page, field, bench.size(100, 2)))
                if not page.locator("canvas[width]").count():
                    raise RuntimeError(f"{address} showed an error in place of a result")
                for figure, share in ("median", 50), ("p95", 95), ("slowest", 100):
                    yield Line(f"The `{address}` page, {figure}, ms", np.percentile(times, share))


def _sign_in(page: Page, key: str) -> None:
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/")
    page.get_by_label("Your key").fill(key)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def _milliseconds(page: Page, field: str, changes: int) -> Iterator[float]:
    # A factor's charts are drawn only while it is open.
    page.locator("canvas").first.evaluate(
        "e => e.closest('details')?.toggleAttribute('open', true)"
    )
    page.wait_for_selector("canvas[width]")
    page.locator(field).first.focus()
    for change in range(changes):
        page.evaluate(WATCH)
        page.keyboard.press("ArrowUp" if change % 2 else "ArrowDown")
        yield page.evaluate("() => window.shown")
