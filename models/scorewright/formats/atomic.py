"""Writing a file so that its name never shows half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if the block ends well."""
    if path.exists() and not path.is_file():
        yield path  # A device or a pipe is written to, never replaced.
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path.name}: there is no folder {path.parent}")
    with TemporaryDirectory(dir=path.parent, prefix=".scorewright-") as folder:
        draft = Path(folder, path.name)
        yield draft
        # Without this, a power cut could leave the new name on a file that is still empty.
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if path.exists():
            copymode(path, draft)
        draft.replace(path)


def start_saving(file: BinaryIO) -> None:
    """Have the system save what is written so far, and reuse its memory for what follows."""
    if hasattr(os, "posix_fadvise"):
        with suppress(OSError):  # a pipe, or no real file
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
