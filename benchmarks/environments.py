"""Each peer lives in a virtual environment of its own, never among our dependencies."""

import subprocess
import sys
from functools import cache
from pathlib import Path

HOME = Path.home() / ".cache" / "scorewright-benchmarks"  # One for all checkouts.
SCRIPTS = Path(__file__).resolve().with_name("peers")
REPOSITORY = SCRIPTS.parents[1]
RELEASE, RELEASE_COMMIT = "release 0.1.1", "8c434f70efb121482eaa0ad168d69fc94c2f876c"

REQUIREMENTS = {
    "scikit-learn": ["scikit-learn==1.9.1"],
    # Without scikit-learn and pandas, which it would import, and so start more slowly.
    "lightgbm": ["lightgbm==4.7.0", "polars==2.2.0", "xlsxwriter"],
    "catboost": ["catboost==1.2.10"],
    "ferrifuzz": ["ferrifuzz==0.2.1", "numpy"],
    "mlserver": [
        "mlserver==1.7.1",
        "mlserver-sklearn==1.7.1",
        # Left free, these resolve to no common version.
        "opentelemetry-sdk==1.34.1",
        "opentelemetry-exporter-otlp-proto-grpc==1.34.1",
        "opentelemetry-instrumentation-fastapi==0.55b1",
        "opentelemetry-instrumentation-grpc==0.55b1",
    ],
}


def peer_command(name: str, script: str) -> list[Path]:
    """What runs a script of peers/ in the peer's environment."""
    return [_environment(name, REQUIREMENTS[name]) / "python", SCRIPTS / script]


@cache
def released_command() -> Path:
    """The `scorewright` of the last release, from this repository's history, with its own pins."""
    show = ["git", "-C", REPOSITORY, "show", f"{RELEASE_COMMIT}:constraints.txt"]
    pins = subprocess.run(show, check=True, capture_output=True, text=True).stdout
    source = f"git+{REPOSITORY.as_uri()}@{RELEASE_COMMIT}"
    return (
        _environment(RELEASE.replace(" ", "-"), [source], pins, identity=RELEASE_COMMIT)
        / "scorewright"
    )


def _environment(name: str, wanted: list[str], pins: str = "", identity: str = "") -> Path:
    """The programs of an environment, which is made on first use."""
    folder, identity = HOME / name, identity or "\n".join(wanted)
    installed, constraints = folder / "installed.txt", folder / "constraints.txt"
    if not installed.exists() or installed.read_text() != identity:
        print(f"Installing {name}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        constraints.write_text(pins)
        pip = [folder / "bin" / "pip", "install", "--quiet", "--constraint", constraints]
        subprocess.run([*pip, *wanted], check=True)
        installed.write_text(identity)
    return folder / "bin"
