"""Where compiled code is kept, and from where it is never loaded."""

import os
import subprocess
import sys
from importlib import import_module, invalidate_caches

import pytest

SOURCE = "from scorewright.compiled import kernel\n\n@kernel\ndef double(x):\n    return 2 * x\n"
NOBODY = 65534


@pytest.fixture
def is_loaded(tmp_path, monkeypatch):
    """Imports and runs a kernel anew, and tells whether its code came from a cache."""
    for name in ("code", "tmp"):
        (tmp_path / name).mkdir(0o755)
    (tmp_path / "code" / "doubling.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path / "code")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.core.config.CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))

    def run():
        invalidate_caches()
        double = import_module("doubling").double
        assert double(21) == 42
        del sys.modules["doubling"]
        return bool(double.stats.cache_hits)

    return run


def cache_in(folder):
    [index] = folder.rglob("*.nbi")
    return index.parent


def give_away(folder):
    if os.geteuid():
        pytest.skip("this needs root")
    os.chown(folder, NOBODY, NOBODY)


@pytest.mark.parametrize(
    "expose",
    [
        pytest.param(lambda folder: folder.chmod(0o777), id="anyone"),
        pytest.param(lambda folder: folder.chmod(0o1777), id="sticky"),
        pytest.param(lambda folder: folder.chmod(0o770), id="group"),
        pytest.param(lambda folder: folder.parent.chmod(0o777), id="parent"),
        pytest.param(give_away, id="owner"),
    ],
)
def test_a_cache_that_another_user_could_write_is_passed_over(is_loaded, tmp_path, expose):
    assert [is_loaded(), is_loaded()] == [False, True]
    expose(cache_in(tmp_path / "code"))
    assert [is_loaded(), is_loaded()] == [False, True]
    assert cache_in(tmp_path / "home").stat().st_mode & 0o777 == 0o700


def test_without_a_home_it_is_kept_in_a_private_temporary_folder(is_loaded, tmp_path):
    # Files in the folders' place stop root too.
    (tmp_path / "code" / "__pycache__").touch()
    (tmp_path / "home").touch()
    (tmp_path / "tmp").chmod(0o1777)
    assert [is_loaded(), is_loaded()] == [False, True]
    assert cache_in(tmp_path / "tmp").stat().st_mode & 0o777 == 0o700


def test_a_full_disk_costs_only_the_cache(is_loaded, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("numba.core.caching.IndexDataCacheFile.save", fail)
    monkeypatch.setattr("scorewright.caches.temporary_folders", lambda _: [])
    assert [is_loaded(), is_loaded()] == [False, False]


def test_the_first_run_says_why_it_waits_and_the_next_loads_no_compiler(is_loaded, tmp_path):
    program = "import doubling, sys; print(doubling.double(2), 'scipy.linalg' in sys.modules)"
    command, env = (
        [sys.executable, "-c", program],
        os.environ | {"PYTHONPATH": str(tmp_path / "code")},
    )
    first, second = (subprocess.run(command, env=env, capture_output=True, text=True) for _ in "12")
    assert first.stderr.count("Compiling the numeric code") == 1
    assert (second.stdout, second.stderr) == ("4 False\n", "")
