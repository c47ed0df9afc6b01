"""deploy/nginx.conf and deploy/Caddyfile, each run by its real server with TLS in front of a real site."""

import os
import secrets
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing, suppress
from types import SimpleNamespace

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from tests.support.programs import certificate, free_port, missing, wait_for
from tests.support.site import ROOT, Client, Site, is_my_turn

GUESTS_A_MINUTE = 150

MAIN_CONFIGURATION = """
    daemon off; master_process off; pid nginx.pid;
    events {}
    http {
        access_log off;
        client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
        include site.conf;
    }
"""


def adapted(name, changes):
    text = (ROOT / "deploy" / name).read_text()
    for shipped, here in changes.items():
        assert shipped in text
        text = text.replace(shipped, here)
    return text


def nginx(folder, site, port, plain_port):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    changes = {
        "server 127.0.0.1:8000": f"server 127.0.0.1:{site.port}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen 80": f"listen 127.0.0.1:{plain_port}",
        "listen [::]": "# listen [::]",
        "/etc/ssl/tienlen": str(folder),
    }
    (folder / "site.conf").write_text(adapted("nginx.conf", changes))
    (folder / "nginx.conf").write_text(MAIN_CONFIGURATION)
    program = program or missing("No nginx. Install it (apt-get install nginx-light).")
    return [program, "-p", folder, "-c", "nginx.conf", "-e", "proxy.log"], certificate(folder)[0]


def caddy(folder, site, port, plain_port):
    """For an address on loopback it is its own authority."""
    program = shutil.which("caddy") or missing("No Caddy. Install it (apt-get install caddy).")
    options = f"admin off\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port {plain_port}\nhttps_port {port}"
    changes = {"127.0.0.1:8000": f"127.0.0.1:{site.port}", "cards.example.org": "127.0.0.1"}
    (folder / "Caddyfile").write_text(f"{{\n{options}\n}}\n{adapted('Caddyfile', changes)}")
    return [program, "run", "--config", folder / "Caddyfile"], folder / "caddy/pki/authorities/local/root.crt"


@pytest.fixture(scope="module", params=[nginx, caddy])
def proxy(tmp_path_factory, request):
    folder, port, plain_port = tmp_path_factory.mktemp("proxy"), free_port(), free_port()
    url = f"https://127.0.0.1:{port}"
    site = Site(folder, TIENLEN_URL=url, TIENLEN_RATE_LIMITS="true", TIENLEN_METRICS_TOKEN=secrets.token_hex())
    command, authority = request.param(folder, site, port, plain_port)

    def answers():
        assert process.poll() is None, (folder / "proxy.log").read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/healthz", verify=False).is_success
        return False

    home = os.environ | {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    with site, (folder / "proxy.log").open("a") as log, subprocess.Popen(command, env=home, stderr=log) as process:
        try:
            wait_for(answers)
            tls, plain_url = ssl.create_default_context(cafile=authority), f"http://127.0.0.1:{plain_port}"
            yield SimpleNamespace(site=site, url=url, plain_url=plain_url, tls=tls, authority=authority)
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
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"


def test_plain_http_is_sent_to_https(proxy):
    for url in (proxy.plain_url, proxy.site.url):
        assert httpx.get(f"{url}/rules/").headers["Location"].startswith("https://")


def test_monitoring_works_beside_the_proxy(proxy):
    token = {"Authorization": f"Bearer {proxy.site.env['TIENLEN_METRICS_TOKEN']}"}
    assert httpx.get(f"{proxy.url}/healthz", verify=proxy.tls).status_code == 200
    assert httpx.get(f"{proxy.url}/metrics", verify=proxy.tls).status_code == 401
    assert "tienlen_tables" in httpx.get(f"{proxy.site.url}/metrics", headers=token).text


def test_a_large_request_is_refused(proxy):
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
    trusting = {"SSL_CERT_FILE": str(proxy.authority)}
    assert "ok    proxy: Pages and sockets come through" in proxy.site.manage("doctor", **trusting).stdout
    wrong = proxy.site.manage("doctor", TIENLEN_PROXY_COUNT="2", **trusting)
    assert (wrong.returncode, "Set TIENLEN_PROXY_COUNT=1" in wrong.stdout) == (1, True)
