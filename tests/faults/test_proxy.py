"""deploy/nginx.conf, run by a real nginx with TLS in front of a real site."""

import os
import secrets
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from tests.support.programs import certificate, free_port, missing, wait_for
from tests.support.site import ROOT, Client, Site, is_my_turn

GUESTS_A_MINUTE = 30

MAIN_CONFIGURATION = """
    daemon off; master_process off; pid nginx.pid;
    events {}
    http {
        access_log off;
        client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
        include site.conf;
    }
"""


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not nginx:
        missing("No nginx. Install it (apt-get install nginx-light).")
    folder, port, plain_port = tmp_path_factory.mktemp("proxy"), free_port(), free_port()
    url = f"https://127.0.0.1:{port}"
    certificate(folder)
    site = Site(folder, TIENLEN_URL=url, TIENLEN_RATE_LIMITS="true", TIENLEN_METRICS_TOKEN=secrets.token_hex())

    configuration = (ROOT / "deploy" / "nginx.conf").read_text()
    for shipped, here in {
        "server 127.0.0.1:8000": f"server 127.0.0.1:{site.port}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen 80": f"listen 127.0.0.1:{plain_port}",
        "listen [::]": "# listen [::]",
        "/etc/ssl/tienlen": str(folder),
    }.items():
        assert shipped in configuration
        configuration = configuration.replace(shipped, here)
    (folder / "site.conf").write_text(configuration)
    (folder / "nginx.conf").write_text(MAIN_CONFIGURATION)

    def listens():
        assert process.poll() is None, (folder / "nginx.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with site, subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"]) as process:
        try:
            wait_for(listens)
            tls = ssl.create_default_context(cafile=folder / "certificate.pem")
            yield SimpleNamespace(site=site, url=url, plain_url=f"http://127.0.0.1:{plain_port}", tls=tls)
        finally:
            process.terminate()


def browser(proxy):
    client = Client(proxy.url)
    client.http.headers["Origin"] = proxy.url
    return client


def test_a_session_is_played_over_wss(proxy):
    client = browser(proxy).sign_up()
    table_id = client.post("/api/tables/")["id"]
    client.post(f"/api/tables/{table_id}/bots/", level="easy")
    with closing(client.socket(table_id, ssl=proxy.tls)) as seat:
        while seat.until(lambda state: is_my_turn(state) or state["status"] == "settled")["turn"]:
            time.sleep(0.05)  # within the limit on messages
            seat.move()
            seat.receive("state")
        assert seat.state["ending"] == "won"
    with pytest.raises(InvalidStatus):
        client.socket(table_id, ssl=proxy.tls, origin=proxy.url.replace("https", "http"))


def test_cookies_are_secure_and_pages_carry_their_policies(proxy):
    client = browser(proxy)
    client.post("/api/guest/")
    assert {cookie.name: cookie.secure for cookie in client.http.cookies.jar} == {"csrftoken": True, "sessionid": True}
    page = client.send("GET", "/").raise_for_status()
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]


def test_plain_http_is_sent_to_https(proxy):
    for url in (proxy.plain_url, proxy.site.url):
        assert httpx.get(f"{url}/rules/").headers["Location"].startswith("https://")


def test_monitoring_works_beside_the_proxy(proxy):
    token = {"Authorization": f"Bearer {proxy.site.env['TIENLEN_METRICS_TOKEN']}"}
    assert httpx.get(f"{proxy.url}/healthz", verify=proxy.tls).status_code == 200
    assert httpx.get(f"{proxy.url}/metrics", verify=proxy.tls).status_code == 401
    assert "tienlen_tables" in httpx.get(f"{proxy.site.url}/metrics", headers=token).text


def test_a_large_request_never_reaches_the_site(proxy):
    assert browser(proxy).send("POST", "/api/guest/", content=bytes(200_000)).status_code == 413


def test_rate_limits_count_each_client_and_believe_no_header_of_theirs(proxy):
    def become_a_guest(address, claimed):
        transport = httpx.HTTPTransport(verify=proxy.tls, local_address=address)
        token = "a" * 32
        headers = {"Origin": proxy.url, "X-Forwarded-For": claimed, "X-CSRFToken": token}
        with httpx.Client(transport=transport, cookies={"csrftoken": token}, headers=headers, timeout=30) as client:
            return client.post(f"{proxy.url}/api/guest/").status_code

    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.2", 0))
        except OSError:
            missing("Only 127.0.0.1 is on loopback here. Add 127.0.0.2 (ifconfig lo0 alias 127.0.0.2).")
    answers = [become_a_guest("127.0.0.2", f"127.0.1.{n}") for n in range(GUESTS_A_MINUTE + 1)]
    assert answers == [200] * GUESTS_A_MINUTE + [429]
    assert become_a_guest("127.0.0.1", "127.0.0.2") == 200


def test_djangos_deployment_check_is_clean(proxy):
    check = proxy.site.manage("check", "--deploy", "--fail-level", "WARNING")
    assert check.returncode == 0, check.stderr


def test_the_doctor_goes_through_the_proxy_and_finds_a_wrong_count(proxy):
    trusting = {"SSL_CERT_FILE": str(proxy.site.folder / "certificate.pem")}
    assert "ok    proxy: Pages and sockets come through" in proxy.site.manage("doctor", **trusting).stdout
    wrong = proxy.site.manage("doctor", TIENLEN_PROXY_COUNT="2", **trusting)
    assert (wrong.returncode, "Set TIENLEN_PROXY_COUNT=1" in wrong.stdout) == (1, True)
