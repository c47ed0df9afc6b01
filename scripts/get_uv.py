"""Put the uv that uv.lock pins at .tools/bin/uv, using only the standard library.

Debian's Python may have neither pip nor venv, so without pip the wheel is fetched directly.
"""

import hashlib
import io
import platform
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"


def locked_uv() -> dict[str, Any]:
    try:
        import tomllib
    except ImportError:
        sys.exit("Tien Len needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")
    packages = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]
    return next(package for package in packages if package["name"] == "uv")


def install_with_pip(version: str) -> bool:
    command = [sys.executable, "-m", "pip", "install", "--upgrade", "--target", str(TOOLS), f"uv=={version}"]
    return subprocess.run(command, capture_output=True).returncode == 0


def install_from_wheel(wheels: list[dict[str, Any]]) -> None:
    system = "macosx" if sys.platform == "darwin" else "manylinux" if platform.libc_ver()[0] else "musllinux"
    wheel = next((each for each in wheels if system in each["url"] and platform.machine() in each["url"]), None)
    if wheel is None:
        sys.exit(f"There is no uv for {platform.platform()}. Put uv on PATH and try again.")
    with urllib.request.urlopen(wheel["url"], timeout=120) as reply:
        content = reply.read()
    if f"sha256:{hashlib.sha256(content).hexdigest()}" != wheel["hash"]:
        sys.exit("The uv that was downloaded does not match uv.lock.")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        program = archive.read(next(name for name in archive.namelist() if name.endswith("/scripts/uv")))
    target = TOOLS / "bin" / "uv"
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(program)
    target.chmod(0o755)


if __name__ == "__main__":
    uv = locked_uv()
    if not install_with_pip(uv["version"]):
        install_from_wheel(uv["wheels"])
