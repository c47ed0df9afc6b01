"""Files that are private, and whole or not there."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """An empty private file, which takes the target's place unless the block fails."""
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.", suffix=".partial")
    os.close(descriptor)
    try:
        yield Path(name)
        _sync(Path(name))
        Path(name).replace(target)
        _sync(target.parent)
    finally:
        for ending in ("", "-journal", "-wal", "-shm"):
            Path(name + ending).unlink(missing_ok=True)


@contextmanager
def kept_for_its_owner(folder: Path) -> Iterator[None]:
    """What root makes meanwhile in another user's folder becomes that user's, or they could not open it."""
    began, owner = time.time() - 1, folder.stat()
    try:
        yield
    finally:
        for _, folders, files, parent in os.fwalk(folder) if os.geteuid() == 0 != owner.st_uid else ():
            for name in folders + files:
                with suppress(FileNotFoundError):
                    found = os.stat(name, dir_fd=parent, follow_symlinks=False)
                    # A second link could be the user's way to a file of root's.
                    if found.st_uid == 0 and found.st_ctime > began and (name in folders or found.st_nlink == 1):
                        os.chown(name, owner.st_uid, owner.st_gid, dir_fd=parent, follow_symlinks=False)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
