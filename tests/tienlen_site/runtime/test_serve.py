"""`serve` as a host meets it."""

import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from socket import create_connection

import psutil
import pytest

from tests.faults.outages import kill
from tests.support.programs import wait_for
from tests.support.site import DEFAULT_TASKS, ROOT, Site


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_a_windows_env_file_works_and_no_process_outlives_serve(tmp_path, ending):
    (tmp_path / ".env").write_bytes('\ufeffTIENLEN_TURN_SECONDS = "42"  \r\n\r\n# Đức\r\n'.encode())
    with Site(tmp_path, TIENLEN_ENV_FILE="") as site:
        assert "A turn lasts 42 seconds" in site.stranger().http.get("/rules/").text
        assert "A site is running on" in site.manage("serve", "--port", "0").stderr
        family = psutil.Process(site.process.pid).children(recursive=True)
        assert [len(site.children(word)) for word in ("redis", "daphne", "celery")] == [1, 1, 1]
        site.process.send_signal(ending)
        assert site.process.wait(30) == (0 if ending == signal.SIGINT else -signal.SIGKILL)
        assert wait_for(lambda: not any(map(alive, family)))


def test_a_wheel_gives_a_tienlen_serve_that_plays_from_another_folder(tmp_path):
    uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
    subprocess.run([uv, "build", "--wheel", "--quiet", "--out-dir", tmp_path, ROOT], check=True)
    venv = tmp_path / "venv"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, venv], check=True)
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--no-deps", "--python", venv, *tmp_path.glob("*.whl")], check=True
    )
    # The libraries are borrowed. A path that is added this way brings no .pth files, and so not the checkout.
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    with Site(tmp_path / "elsewhere", command=[venv / "bin/tienlen"]) as site:
        assert str(packages) in site.manage("shell", "-c", "import tables; print(tables.__file__)").stdout
        client = site.guest()
        table_id, [socket] = site.table([client])
        page = client.http.get(f"/tables/{table_id}/", headers={"Accept-Language": "vi"}).text
        assert "Bỏ lượt" in page
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert {client.http.get(asset).status_code for asset in assets} == {200}
        client.post(f"/api/tables/{table_id}/bots/", level="normal")
        assert socket.play_on()["winner"] is not None


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere processes have no titles")
def test_one_process_loads_the_expert_and_all_that_die_are_replaced(tmp_path):
    def with_numba():
        return [each for each in site.family() if any("llvmlite" in file.path for file in each.memory_maps())]

    with Site(tmp_path, **DEFAULT_TASKS) as site:
        [worker], [expert] = site.children("celery"), wait_for(lambda: site.children("expert"))
        site.experts_play_a_deal()
        assert wait_for(lambda: with_numba() == [expert], 120)
        killed = [expert, *worker.children()]
        assert len(killed) == 3
        kill(killed)
        site.experts_play_a_deal()
        assert wait_for(lambda: site.children("expert")) != [expert]
        assert site.children("celery") == [worker]


def test_a_huge_body_is_refused_before_it_has_all_been_sent(site):
    head = b"POST /api/guest/ HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 1000000000\r\n\r\n"
    with create_connection(("127.0.0.1", site.port), timeout=30) as connection:
        connection.sendall(head + bytes(4 * 1024 * 1024 + 1))
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")


def test_static_files_come_whole_in_part_compressed_or_not_at_all(site):
    http = site.stranger().http
    path = re.search(r"/static/site/base\.\w+\.css", http.get("/").text)[0]
    stored, answer = (site.data / path[1:]).read_bytes(), http.get(path)
    assert (answer.content, answer.headers["content-encoding"]) == (stored, "gzip")
    assert "immutable" in answer.headers["cache-control"]
    assert http.get(path, headers={"If-None-Match": answer.headers["etag"]}).status_code == 304
    assert http.head(path).content == b""
    part = http.get(path, headers={"Range": "bytes=5-9", "Accept-Encoding": "identity"})
    assert (part.status_code, part.content) == (206, stored[5:10])
    largest = max((site.data / "static").rglob("*.js"), key=lambda file: file.stat().st_size)
    assert http.get(f"/{largest.relative_to(site.data)}").content == largest.read_bytes()
    for name in ("", "site/", "nothing.css", "%2e%2e/secret_key", "%00", "x" * 5000):
        assert http.get(f"/static/{name}").status_code == 404, name
