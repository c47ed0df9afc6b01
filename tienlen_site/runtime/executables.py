"""Finding a program on PATH, or installing conda-forge's build of it into the user's cache, without root."""

import asyncio
import fcntl
import os
import shutil
import sys
from pathlib import Path

from platformdirs import user_cache_path


class ProgramMissing(Exception):
    pass


def redis_server() -> Path:
    found = shutil.which("redis-server") or shutil.which("valkey-server")
    return Path(found) if found else from_conda_forge("redis-server", "redis-server")


def from_conda_forge(package: str, program: str) -> Path:
    prefix = user_cache_path("tienlen", ensure_exists=True) / package
    finished = prefix / "installed"
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not finished.exists():
            print(f"Installing {package} from conda-forge into {prefix}. This happens once.", file=sys.stderr)
            # rattler's threads would stay in this process, and can crash it at exit.
            if os.spawnv(os.P_WAIT, sys.executable, [sys.executable, "-P", __file__, package, str(prefix)]):
                raise ProgramMissing(f"{package} could not be installed from conda-forge.")
            finished.touch()
    return prefix / "bin" / program


async def _install(package: str, prefix: str) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False, execute_link_scripts=False)


if __name__ == "__main__":
    try:
        asyncio.run(_install(*sys.argv[1:]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)
