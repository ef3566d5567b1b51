"""Each peer lives in a virtual environment of its own, never among our dependencies."""

import subprocess
import sys
from pathlib import Path

HOME = Path(__file__).resolve().parent / ".peers"
SCRIPTS = HOME.with_name("peers")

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
    """What runs a script of peers/ in the peer's environment, which is made on first use."""
    folder = HOME / name
    python, installed = folder / "bin" / "python", folder / "requirements.txt"
    wanted = "\n".join(REQUIREMENTS[name])
    if not installed.exists() or installed.read_text() != wanted:
        print(f"Installing {name}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *REQUIREMENTS[name]], check=True)
        installed.write_text(wanted)
    return [python, SCRIPTS / script]
