"""The built package, installed with the lowest versions that pyproject.toml allows."""

import platform
import subprocess
from pathlib import Path

import pytest

from tests.installing import ROOT, install, uv

pytestmark = pytest.mark.slow

# Between them, these use every dependency.
TESTS = (
    "formats/importers/test_scikit_fuzzy.py",
    "formats/test_model_file.py",
    "service/api",
    "service/cli",
    "service/console/test_pages.py",
    "service/store/test_database.py",
    "service/test_released.py",
    "service/test_settings.py",
    "tables",
    "test_kernel_cache.py",
)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lowest")
    lowest, options = folder / "lowest.txt", "--resolution lowest-direct --only-binary :all:"
    uv("pip", "compile", *options.split(), ROOT / "pyproject.toml", "--output-file", lowest)
    package = [f"{ROOT}[test]", "--reinstall-package", "scorewright"]  # and not uv's cached build
    return install(folder / "venv", "--requirements", lowest, *package) / "python"


def test_the_product_works_on_the_lowest_versions(python):
    # Warnings are no errors here: old libraries use what their own newer dependencies deprecate.
    options = ["-q", "-m", "not slow", "-o", "filterwarnings=", "-p", "no:cacheprovider"]
    tests = [ROOT / "tests" / name for name in TESTS]
    command = [python, "-m", "pytest", *options, "--tb=short", *tests]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.skipif(
    platform.system() != "Linux" or "avx2" not in Path("/proc/cpuinfo").read_text(),
    reason="this needs a processor with AVX2",
)
def test_a_program_that_imports_polars_first_keeps_its_fast_build(python):
    assert any(python.parents[1].glob("lib/*/site-packages/_polars_runtime_compat"))
    code = "import polars, sys; print(sys.modules['polars._plr'].__file__)"
    assert "_polars_runtime_32" in subprocess.check_output([python, "-c", code], text=True)
