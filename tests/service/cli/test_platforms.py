"""The commands under an account that can write nowhere, and on an old processor."""

import os
import platform
import shutil
import subprocess
import sys

import pytest

from tests.service.harness import COMMAND, LOAN
from tests.service.releases.desk import loan_book

# In a mount namespace of its own, each place that we might write becomes read-only, but $1.
READ_ONLY = """
mount --bind $1 $1
for place in . ~ $1/.. /tmp /var/tmp /dev/shm; do
    mount -o remount,bind,ro "$(findmnt --first-only --noheadings --output TARGET --target $place)"
done
shift; exec "$@"
"""
ON_X86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="this needs x86-64")
POLARS_BUILD = "import polars._plr, sys; print(sys.modules['polars._plr'].__file__)"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr[-2000:]
    return done


@pytest.fixture
def files(tmp_path):
    (tmp_path / "loan.yaml").write_text(LOAN)
    (tmp_path / "book.csv").write_text(loan_book(200))
    return tmp_path / "loan.yaml", tmp_path / "book.csv"


@pytest.fixture
def read_only(tmp_path):
    """What to put before a command, so that it can write in the folder `output` alone."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "--mount", "true"]).returncode:
        pytest.skip("this needs to make a mount namespace")
    (tmp_path / "output").mkdir()
    return ["unshare", "--mount", "sh", "-ec", READ_ONLY, "sh", tmp_path / "output"]


@pytest.mark.slow
@pytest.mark.parametrize("cache", ["read-only", "none"])
def test_scoring_needs_no_writable_folder(files, read_only, cache):
    expected = run(COMMAND, "score", *files)
    variables = os.environ | ({"NUMBA_CACHE_DIR": "/nowhere"} if cache == "none" else {})
    model, book = files
    piped = [COMMAND, "score", model, "/dev/stdin"]
    done = run(*read_only, *piped, env=variables, input=book.read_text())
    assert done.stdout == expected.stdout


@pytest.mark.slow
def test_a_report_needs_only_a_place_for_itself(files, read_only, tmp_path):
    report = tmp_path / "output" / "report.html"
    command = [COMMAND, "report", *files, "--target", "bad", "-o", report]
    done = subprocess.run([*read_only, *command], capture_output=True, text=True)
    assert "matplotlib" not in done.stderr.lower()
    assert "<svg" in report.read_text(), done.stderr
    assert list(report.parent.iterdir()) == [report]


@ON_X86
@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="this needs Debian's qemu-user")
@pytest.mark.skipif(
    "OPENBLAS_CORETYPE" in os.environ, reason="it makes NumPy use the host's instructions"
)
def test_a_processor_without_avx2_gives_the_same_scores(files, tmp_path):
    old = ["qemu-x86_64", "-cpu", "Nehalem", sys.executable, COMMAND]
    expected, emulated = run(COMMAND, "score", *files), run(*old, "score", *files)
    assert emulated.stdout == expected.stdout
    assert "Warning" not in emulated.stderr


@ON_X86
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="this needs Debian's qemu-user")
@pytest.mark.parametrize(("processor", "build"), [("Nehalem", "compat"), ("Haswell", "32")])
def test_polars_gets_the_fastest_build_that_runs(processor, build):
    python = ["qemu-x86_64", "-cpu", processor, sys.executable, "-c"]
    assert f"_polars_runtime_{build}" in run(*python, f"import scorewright; {POLARS_BUILD}").stdout
