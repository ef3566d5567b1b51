"""Make the tutorial's pictures again: `python docs/tools/pictures.py`, with Chromium on the path.

It runs the tutorial in a temporary folder. Where the page shows a picture, the shell calls this
script again with the picture's name, to take it at that very step.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
STEP = re.compile(r"^```sh\n(.*?)^```|\]\(pictures/(\w+)\.png\)", re.DOTALL | re.MULTILINE)
WIDTH = 1280
# Each is tall enough for what its caption names.
HEIGHTS = {"report": 920, "rules": 960, "try": 1480, "release": 1560, "monitoring": 1340}


def run_tutorial():
    steps = STEP.findall((ROOT / "docs/tutorial.md").read_text("utf-8"))
    script = "\n".join(
        code or f'python "{Path(__file__).resolve()}" {name}' for code, name in steps
    )
    with tempfile.TemporaryDirectory() as folder:
        for name in ("service", "examples"):
            Path(folder, name).symlink_to(ROOT / name)
        variables = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "SCOREWRIGHT_DATABASE_URL": f"sqlite:///{folder}/scorewright.db",
            "no_proxy": "127.0.0.1",
        }
        serve = ["scorewright", "serve", "--port", "0", "--no-log-requests"]
        with subprocess.Popen(serve, env=variables, stderr=subprocess.PIPE, text=True) as server:
            try:
                url = server.stderr.readline().split()[2]
                script = script.replace("http://127.0.0.1:8000", url)
                # -a exports the tutorial's URL and keys to `take`.
                subprocess.run(["bash", "-aeuc", script], cwd=folder, env=variables, check=True)
            finally:
                server.terminate()
                print(server.stderr.read(), end="", file=sys.stderr)


def take(name):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--disable-background-networking", "--disable-component-update"],
        )
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHTS[name]})
        page.set_default_timeout(180_000)  # A first check compiles code.
        if name == "report":
            page.goto(Path("report.html").resolve().as_uri())
        else:
            page.goto(f"{os.environ['URL']}/console/models/loan/{name}")
            page.get_by_label("Your key").fill(os.environ["ANN"])
            with page.expect_navigation(wait_until="networkidle") as navigation:
                page.keyboard.press("Enter")
            if not navigation.value.ok:
                sys.exit(f"the page {name} answered {navigation.value.status}")
            page.locator(".htmx-request").first.wait_for(state="detached")
        page.screenshot(path=ROOT / f"docs/pictures/{name}.png")


if __name__ == "__main__":
    take(sys.argv[1]) if sys.argv[1:] else run_tutorial()
