"""The real `serve`, and clients that know only the public protocol."""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

import httpx
import psutil
from websockets.sync.client import connect

from .programs import free_port, wait_for

ROOT = Path(__file__).resolve().parents[2]
MANAGE = (sys.executable, str(ROOT / "manage.py"))
DATABASE = "tienlen.sqlite3"
PASSWORD = "ba bich di truoc"
QUICK = {"TIENLEN_BOT_SECONDS": "0", "TIENLEN_PAUSE_SECONDS": "0", "TIENLEN_RATE_LIMITS": "false"}
DEFAULT_TASKS = {"TIENLEN_TASK_PROCESSES": ""}


@cache
def prepared_data():
    """A data folder as a first start leaves it. Copying it spares each site the migrations and the static files."""
    folder = Path(tempfile.mkdtemp(prefix="tienlen-prepared-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    site = Site(folder)
    steps = "from tienlen_site.runtime import assets, site; site.migrate(); assets.collect_if_changed()"
    site.manage("shell", "--no-imports", "-c", steps).check_returncode()
    return site.data


class Site:
    def __init__(self, folder, *, command=MANAGE, role="serve", flags=(), from_nothing=False, **settings):
        self.from_nothing = from_nothing or command != MANAGE
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        self.command, self.role, self.flags = command, role, flags
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data = self.folder / "data"
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.env = inherited | QUICK | {"TIENLEN_DATA_DIR": str(self.data), "TIENLEN_ENV_FILE": os.devnull} | settings
        if "PYTEST_CURRENT_TEST" in os.environ:
            # Each takes seconds of CPU to start. Tests of how two share their work ask for the default.
            self.env.setdefault("TIENLEN_TASK_PROCESSES", "1")
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        assert "Traceback" not in self.log, self.log

    def start(self, *, wait=True):
        if not self.from_nothing and self.env["TIENLEN_DATA_DIR"] == str(self.data):
            self._copy_what_is_missing()
        port = () if self.role == "worker" else ("--port", str(self.port))
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, self.role, *port, *self.flags], env=self.env, cwd=self.folder, stdout=log, stderr=log
            )
        if wait:
            self.wait_until_healthy()
        return self

    def _copy_what_is_missing(self):
        if not (self.data / "static").exists():
            shutil.copytree(prepared_data() / "static", self.data / "static")
            shutil.copy(prepared_data() / "static.sha256", self.data)
        if "DATABASE_URL" not in self.env and not (self.data / DATABASE).exists():
            for file in prepared_data().glob(f"{DATABASE}*"):
                shutil.copy(file, self.data)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    def healthy(self):
        assert self.process.poll() is None, self.log
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", verify=False).status_code == 200
        return False

    def wait_until_healthy(self):
        wait_for(self.healthy, 120)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def manage(self, *arguments, **env):
        command = [*self.command, *arguments]
        return subprocess.run(command, env=self.env | env, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def children(self, word=""):
        """The children of `serve` whose command holds a word: daphne, celery, expert or redis."""
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if any(word in Path(part).name for part in child.cmdline()[:6]):
                    found.append(child)
        return found

    def family(self):
        serve = psutil.Process(self.process.pid)
        return [serve, *serve.children(recursive=True)]

    def stranger(self):
        return Client(self.url)

    def guest(self):
        client = self.stranger()
        client.post("/api/guest/")
        return client

    def player(self, name=None):
        return self.stranger().sign_up(name)

    def experts_play_a_deal(self):
        client = self.guest()
        table_id, [socket] = self.table([client])
        client.post(f"/api/tables/{table_id}/bots/", level="expert")
        socket.play_on(lambda state: state["result"])
        client.post(f"/api/tables/{table_id}/leave/")
        socket.until(lambda state: state["status"] == "settled")

    def table(self, clients, **options):
        """A table that the first client makes and the others join, with a socket for each."""
        table_id = clients[0].post("/api/tables/", **options)["id"]
        for client in clients[1:]:
            client.post(f"/api/tables/{table_id}/join/")
        return table_id, [client.socket(table_id) for client in clients]


class Client:
    def __init__(self, url):
        self.url = url
        # The site is plain HTTP on loopback, and loading certificates is slow.
        self.http = httpx.Client(base_url=url, timeout=30, verify=False)
        self.get("/api/me/")

    def send(self, method, path, **options):
        return self.http.request(
            method, path, headers={"X-CSRFToken": self.http.cookies.get("csrftoken", "")}, **options
        )

    def get(self, path):
        return self.send("GET", path).raise_for_status().json()

    def post(self, path, **body):
        def answer():
            reply = self.send("POST", path, json=body)
            return None if reply.status_code == 503 and "no_expert" in reply.text else reply

        return wait_for(answer, 180).raise_for_status().json()

    def sign_up(self, name=None):
        self.name = name or f"p{uuid.uuid4().int % 10**12}"
        email = f"{uuid.uuid4().hex}@example.org"
        form = {"username": self.name, "email": email, "password1": PASSWORD, "password2": PASSWORD}
        assert self.send("POST", "/accounts/signup/", data=form).status_code == 302
        return self

    def sign_in(self, name):
        assert self.send("POST", "/accounts/login/", data={"login": name, "password": PASSWORD}).status_code == 302
        return self

    def cookies(self):
        return "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())

    def program(self, name=None):
        return Program(self.url, self.post("/api/me/programs/", name=name or f"b{uuid.uuid4().int % 10**12}"))

    def socket(self, id, *, at="tables", **options):
        options = {"origin": self.url, "additional_headers": {"Cookie": self.cookies()}, "max_queue": None} | options
        path = f"{at}/{id}" if id else at
        return Socket(connect(f"ws{self.url[4:]}/ws/{path}/", proxy=None, legacy=True, **options))


class Program(Client):
    """It has no cookie, CSRF token or origin."""

    def __init__(self, url, made):
        self.url, self.name, self.token = url, made["name"], made["token"]
        self.headers = {"Authorization": f"Bearer {self.token}"}

    def send(self, method, path, **options):
        return httpx.request(method, self.url + path, headers=self.headers, timeout=30, verify=False, **options)

    def cookies(self):
        return ""

    def socket(self, id, **options):
        return super().socket(id, origin=None, additional_headers=self.headers, **options)


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.state, self.bytes_read = None, 0

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def receive(self, *types, seconds=30):
        while True:
            message = json.loads(text := self.connection.recv(seconds))
            self.bytes_read += len(text.encode())
            if message["type"] == "changes":
                message = with_changes(self.state, message)
            if message["type"] == "state":
                self.state = message
            if message["type"] in types:
                return message

    def until(self, condition):
        """The first state, from the latest one on, that meets a condition."""
        while self.state is None or not condition(self.state):
            self.receive("state")
        return self.state

    def move(self):
        self.send(**simple_move(self.state))

    def play_on(self, until=lambda state: state["status"] == "settled"):
        while not until(self.until(lambda state: until(state) or is_my_turn(state))):
            turn = self.state["turn"]["id"]
            self.move()
            self.until(lambda state, turn=turn: not state["turn"] or state["turn"]["id"] != turn)
        return self.state

    def close(self):
        self.connection.close()


def with_changes(state, changes):
    """As docs/gatherings.md tells it."""
    members, tables = ({each["id"]: each for each in state[name]} for name in ("members", "tables"))
    for known, changed in ((members, changes["members"]), (tables, changes["tables"])):
        known |= {each["id"]: known.get(each["id"], {}) | each for each in changed}
    placed = zip(changes["order"], changes["places"], strict=True)
    return (
        state
        | {name: changes[name] for name in ("version", "next_round_in_ms", "more_members")}
        | {"members": [members[id] | {"place": place} for id, place in placed], "tables": list(tables.values())}
    )


def is_my_turn(state):
    return bool(state["turn"] and state["you"] and state["turn"]["seat"] == state["you"]["seat"])


def simple_move(state):
    """The longest legal play, else a pass."""
    if legal := state["you"]["legal"]:
        return {"type": "play", "turn": state["turn"]["id"], "cards": max(legal, key=len)}
    return {"type": "pass", "turn": state["turn"]["id"]}
