import io
import socket
from types import SimpleNamespace

import psutil
import segno

from tests.support.evening import Evening
from tienlen_site.runtime import site


def test_a_host_on_loopback_shares_the_address_that_phones_can_reach(world, client, settings, monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "192.168.1.7"}
    links = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in found.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: links)
    settings.ALLOWED_HOSTS, settings.TIENLEN_NETWORK_HOST = ["127.0.0.1"], ""
    site._web_child(1, "0.0.0.0", SimpleNamespace(family=socket.AF_INET, getsockname=lambda: ("0.0.0.0", 8000)))
    path, here = f"/gatherings/{Evening(world, 1).id}/", {"Host": "127.0.0.1:8000"}
    assert 'data-origin="http://192.168.1.7:8000"' in client.get(path, headers=here).text
    segno.make_qr(f"http://192.168.1.7:8000{path}").save(code := io.BytesIO(), kind="svg", light="white", omitsize=True)
    assert client.get(f"{path}qr.svg", headers=here).content == code.getvalue()
