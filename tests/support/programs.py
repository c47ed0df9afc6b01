"""Real Redis, PostgreSQL and Chromium for the tests."""

import os
import pwd
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tienlen_site.runtime import executables


def missing(advice):
    """Skip, except in CI, where a skipped test would pass for a green one."""
    (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(advice)


_ports_given = set()


def free_port():
    """Never the same one twice, since an earlier one may not have been taken up yet."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return port


def wait_for(condition, seconds=30):
    """The first true value of `condition`. The limit only keeps a broken test from hanging."""
    give_up_at = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up_at, "waited in vain"
        time.sleep(0.03)
    return value


def chromium():
    # The headless shell takes a fifth less CPU.
    names = (os.environ.get("CHROMIUM", "chromium-headless-shell"), "chromium", "chromium-browser", "google-chrome")
    mac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    found = next(filter(None, map(shutil.which, (*names, mac))), None)
    return found or missing("No browser. Install Chromium (apt-get install chromium), or name one in CHROMIUM.")


def certificate(folder):
    """A self-signed one for 127.0.0.1, and its key."""
    if not shutil.which("openssl"):
        missing("No openssl. Install it (apt-get install openssl).")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN=127.0.0.1"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=folder, check=True, capture_output=True)
    return folder / "certificate.pem", folder / "key.pem"


class Server:
    process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def stop(self):
        self.process.kill()
        self.process.wait()


class Redis(Server):
    def __init__(self, socket_path, *options):
        self.socket_path, self.options = Path(socket_path), options
        self.url = f"unix://{socket_path}"

    def start(self):
        self.socket_path.unlink(missing_ok=True)
        command = [executables.redis_server(), "--port", "0", "--unixsocket", self.socket_path, "--save", ""]
        command += map(str, self.options)
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=self.socket_path.parent)
        wait_for(self.socket_path.exists)
        return self


class Postgres(Server):
    """A server of its own in `folder`, reached by a socket there."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.url = f"postgres://tienlen@/{folder}/postgres"  # a socket's folder follows a second slash
        self._bin = self._find()
        # PostgreSQL refuses to run as root.
        self._user = {"user": pwd.getpwnam("nobody").pw_uid} if os.geteuid() == 0 else {}
        if self._user:
            os.chown(self.folder, self._user["user"], -1)
        command = [self._bin / "initdb", "-D", "postgres", "-U", "tienlen", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder, **self._user)

    def program(self, name):
        return self._bin / name

    @staticmethod
    def _find():
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        if found := debian[-1] if debian else shutil.which("initdb"):
            return Path(found).resolve().parent
        try:
            return executables.from_conda_forge("postgresql", "initdb").parent
        except executables.ProgramMissing:
            return missing("No PostgreSQL. Install it (apt-get install postgresql), with initdb on PATH.")

    def start(self):
        command = [self._bin / "postgres", "-D", "postgres", "-k", self.folder, "-h", ""]
        ready = [self._bin / "pg_isready", "-q", "-h", self.folder, "-U", "tienlen"]

        def running():
            # After a kill, the first tries may find the old server's processes still on their way out.
            if self.process is None or self.process.poll() is not None:
                self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=self.folder, **self._user)
            return subprocess.run(ready).returncode == 0

        wait_for(running)
        return self

    def stop(self):
        self.process.send_signal(3)  # SIGQUIT: at once, but taking its children along
        self.process.wait()
