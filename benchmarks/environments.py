"""Each peer lives in a virtual environment of its own, never among our dependencies."""

import subprocess
import sys
from pathlib import Path

HOME = Path(__file__).parent / ".peers"
SCRIPTS = Path(__file__).parent / "peers"


def peer_python(name: str, *requirements: str) -> Path:
    """The Python of a peer's environment, which is made on first use."""
    folder = HOME / name
    python, installed = folder / "bin" / "python", folder / "requirements.txt"
    wanted = "\n".join(requirements)
    if not installed.exists() or installed.read_text() != wanted:
        print(f"Installing {name}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        installed.write_text(wanted)
    return python
