"""Folders for caches. Cached code is run, so a folder that another user could write is not used."""

import atexit
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def home_folder(name: str) -> Iterator[Path]:
    """Our place in the account's own cache, unless it has no home."""
    with suppress(RuntimeError):
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        yield cache.resolve() / "scorewright" / name


def temporary_folders(name: str) -> Iterator[Path]:
    """For an account with no home. A container that is read-only still has /dev/shm."""
    if sys.platform != "win32":
        for shared in (os.environ.get("TMPDIR") or "/tmp", "/dev/shm"):
            if os.path.isdir(shared):  # noqa: PTH112  `Path.is_dir` raises if we may not look
                yield Path(shared).resolve() / f"scorewright-{os.geteuid()}" / name


def is_trusted(folder: Path, *, create: bool = False) -> bool:
    """Whether it exists, and only this account and root can change it or the way to it."""
    try:
        for step in (*reversed(folder.parents), folder):
            if create and not step.exists():
                # Others cannot enter ours, so the modes of its files do not matter.
                step.mkdir(0o700 if step == folder else 0o755, exist_ok=True)
            if _others_can_write(step.lstat(), is_parent=step != folder):
                return False
    except OSError:
        return False
    return True


def _others_can_write(status: os.stat_result, is_parent: bool) -> bool:
    if sys.platform == "win32":
        return False  # It has no modes. Our folders there take the access rules of their parents.
    # In a sticky folder such as /tmp, others can add entries, but cannot replace ours.
    is_guarded = is_parent and status.st_mode & stat.S_ISVTX
    is_open = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH) and not is_guarded
    return bool(is_open) or stat.S_ISLNK(status.st_mode) or status.st_uid not in (0, os.geteuid())


def provide_for_matplotlib(last_resort: Path | None = None) -> None:
    """Without a folder that it can write, Matplotlib warns at each import, or fails."""
    if "MPLCONFIGDIR" in os.environ or os.access(os.path.expanduser("~"), os.W_OK):  # noqa: PTH111
        return
    for folder in temporary_folders("matplotlib"):
        if is_trusted(folder, create=True):
            os.environ["MPLCONFIGDIR"] = str(folder)
            return
    if last_resort and os.access(last_resort, os.W_OK):
        own = os.environ["MPLCONFIGDIR"] = tempfile.mkdtemp(prefix=".scorewright-", dir=last_resort)
        atexit.register(shutil.rmtree, own, ignore_errors=True)
