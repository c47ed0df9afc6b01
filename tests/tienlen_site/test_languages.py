"""Vietnamese addresses, and what crawlers and chat apps are told."""

import re
from xml.etree import ElementTree

import pytest
from django.test import Client

from accounts.services import create_guest, give_nickname
from tests.support.forms import signed_in

pytestmark = pytest.mark.django_db


def language_of(response):
    return re.search('<html lang="(..)"', response.text)[1]


def test_every_address_in_the_sitemap_opens_in_its_language_and_names_its_twin(client):
    assert "Sitemap: http://testserver/sitemap.xml" in client.get("/robots.txt").text
    urls = [each.text for each in ElementTree.fromstring(client.get("/sitemap.xml").content).iterfind("{*}url/{*}loc")]
    assert {"http://testserver/", "http://testserver/vi/", "http://testserver/vi/rules/"} < set(urls)
    for url in urls:
        page, language = Client().get(url), "vi" if "/vi/" in url else "en"
        twins = dict(re.findall('hreflang="([^"]+)" href="([^"]+)"', page.text))
        assert (language_of(page), twins[language]) == (language, url)
        assert set(twins.values()) <= set(urls)


def test_a_released_address_follows_its_reader_and_a_vietnamese_one_can_be_switched_from(client):
    assert language_of(client.get("/rules/", headers={"Accept-Language": "vi"})) == "vi"
    page = client.get("/vi/rules/?game=cards")
    assert language_of(client.get("/")) == "vi"
    back = re.search('name="next" value="([^"]*)"', page.text)[1]
    assert language_of(client.post("/language/", {"language": "en", "next": back}, follow=True)) == "en"
    assert [client.get(path).status_code for path in ("/vi", "/vi/api/me/", "/vi/admin/", "/virules/")] == [
        200,
        404,
        404,
        404,
    ]


@pytest.mark.parametrize(
    ("kind", "preview"),
    [("tables", "Út mời bạn chơi Tiến Lên · Đếm lá"), ("gatherings", "Út mời bạn vào hội Tết · Đếm lá")],
)
def test_an_invitations_preview_names_the_host_and_the_game_in_the_hosts_language(client, kind, preview):
    host, body = (
        signed_in(give_nickname(create_guest(), "Út")),
        {"rules": "southern", "scoring": "cards", "name": "Tết"},
    )
    made = host.post(f"/api/{kind}/", body, content_type="application/json", headers={"Accept-Language": "vi"}).json()
    page = client.get(f"/{kind}/{made['id']}/")
    assert (f'og:title" content="{preview}' in page.text, language_of(page)) == (True, "en")
