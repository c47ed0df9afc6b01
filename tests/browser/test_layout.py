"""Every kind of page, on four screens, in both languages and with long names: nothing is covered, cut or touching.

With SCREENSHOTS set to a folder, it also leaves a picture of each there.
"""

import os
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from practice.puzzles import catalogue
from tables.engine import scoring
from tables.engine.session import Session
from tables.state import Pause, Player
from tests.support.browsing import CORNER, PHONE, SETTLED, as_client, card
from tests.support.cards import after, position
from tests.support.programs import wait_for
from tests.support.scripted import ScriptedTable
from tests.support.site import ROOT, Site

from .test_accessibility import ENTRANCE, OPEN_TO_ALL, OWN

SCREENS = [(320, 568), (375, 667), (740, 360), (1366, 650)]
NAMES = ["W" * 30, "Nguyễn Hoàng Phương Thảo Nghi", "Huỳnh Ngọc Quỳnh Hương Trâm", "MinhMinhMinhMinhMinhMinh2026"]
GATHERING = "Đại gia đình họ Nguyễn ở Thủ Dầu Một ăn Tết Đinh Mùi cùng nhau"[:60]
# A page whose clock is a test's has frames that come before the browser's own, and so before its `resize`.
AWAIT_A_RESIZE = "void (window.resized = new Promise((done) => addEventListener('resize', done, { once: true })))"
FINDER = ROOT / "tests/support/layout.js"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("layout"), TIENLEN_TURN_SECONDS="300") as running:
        yield running


@pytest.fixture(scope="module")
def family(site):
    """Four with long names, who have played a paid session and a round of a gathering."""
    people = [site.player(name) for name in NAMES]
    host, *others = people
    paid, [socket, *_] = site.table(people, stake=100, rules="southern", scoring="places")
    for other in others:
        other.post(f"/api/tables/{paid}/leave/")
        host.post(f"/api/players/{other.name}/follow/")
    socket.play_on()
    deals = host.get(f"/api/tables/{paid}/record/")["deals"]
    deal = next(deal for deal in deals if any(move["by"] == "player" for move in deal["moves"]))
    wait_for(lambda: host.post(f"/api/tables/{paid}/deals/{deal['number']}/review/")["status"] == "done", 120)

    gathering = host.post("/api/gatherings/", name=GATHERING, rules="southern", scoring="cards", length=1)["id"]
    for other in others:
        other.post(f"/api/gatherings/{gathering}/join/")
    present = [person.socket(gathering, at="gatherings") for person in people]
    wait_for(lambda: all(each["present"] for each in host.get(f"/api/gatherings/{gathering}/")["members"]))
    [round_] = host.post(f"/api/gatherings/{gathering}/round/")["tables"]
    for other in others:
        other.post(f"/api/tables/{round_['id']}/leave/")
    host.socket(round_["id"]).play_on()
    host.post(f"/api/gatherings/{gathering}/end/")
    host.post(f"/api/gatherings/{gathering}/evening/")
    [round_] = host.post(f"/api/gatherings/{gathering}/round/")["tables"]
    for other in others:
        other.post(f"/api/tables/{round_['id']}/leave/")
    host.socket(round_["id"]).play_on()
    old_row = site.guest().post(f"/api/gatherings/{gathering}/join/")["you"]
    site.guest().post(f"/api/gatherings/{gathering}/claim/", member=old_row)
    daily = host.get("/api/challenges/daily/?rules=southern&scoring=cards")["id"]
    sent = host.post("/api/challenges/")["id"]
    for person in people[:2]:
        person.socket(played := person.post(f"/api/challenges/{daily}/play/")["id"]).play_on()
    wait_for(lambda: host.get(f"/api/challenges/{daily}/")["par"] is not None, 120)
    # Not one that an instant win ends before its first move.
    compared = next(each["number"] for each in host.get(f"/api/tables/{played}/record/")["deals"] if each["moves"])
    waiting, seated = site.table(others[:2], stake=100)
    made = {"paid": paid, "deal": deal, "gathering": gathering, "round": round_["id"], "waiting": waiting}
    yield host, made | {"daily": daily, "sent": sent, "played": played, "compared": compared}
    for each in (*present, *seated):
        each.close()


class Inspector:
    def __init__(self, page, language):
        self.page, self.language, self.faults = page, language, []
        page.add_init_script(path=FINDER)

    def look(self, name):
        for width, height in SCREENS:
            self.page.evaluate(AWAIT_A_RESIZE)
            self.page.set_viewport_size({"width": width, "height": height})
            found = self.page.evaluate(f"resized.then(() => {SETTLED}).then(layoutFaults)")
            self.faults += [f"{name} at {width}×{height}: {fault}" for fault in found]
            if folder := os.environ.get("SCREENSHOTS"):
                file = re.sub(r"\W+", "-", f"{self.language} {name} {width}")
                self.page.screenshot(path=Path(folder, f"{file}.png"), full_page=True)

    def visit(self, url, ready="main", name=None):
        self.page.goto(url)
        self.page.wait_for_selector(ready)
        self.look(name or url.split("/", 3)[3])

    def sheet(self, opener, ready="dialog[open]"):
        self.page.locator(opener).first.dispatch_event("click")
        self.page.wait_for_selector(ready)
        self.unfold(f"sheet {opener}")
        self.page.keyboard.press("Escape")

    def unfold(self, name):
        self.page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        self.look(name)


@pytest.fixture(params=["vi-VN", "en-GB"])
def inspector(request, new_page):
    options = {"locale": request.param, "reduced_motion": "reduce", "has_touch": True}
    return Inspector(new_page(expected_errors=["404", "403"], **options), request.param[:2])


def test_the_pages(site, family, inspector):
    (host, made), page = family, inspector.page
    for path in [*(f"/accounts/{path}" for path in ENTRANCE), "/about/", "/offline/", *reversed(OPEN_TO_ALL)]:
        inspector.visit(site.url + path)
    inspector.unfold("the lobby unfolded")
    inspector.visit(f"{site.url}/tables/{made['waiting']}/", "#waiting", "a stranger at a waiting table")
    inspector.visit(f"{site.url}/gatherings/{made['gathering']}/", "#join", "a stranger at a gathering")
    inspector.sheet("[data-opens=claiming]", "#old-rows li")
    inspector.visit(f"{site.url}/challenges/{made['sent']}/", name="a challenge")
    inspector.visit(f"{site.url}/tables/{made['played']}/", name="a sealed table")

    as_client(page, host)
    inspector.visit(f"{site.url}/challenges/{made['daily']}/", name="a day's result")
    compared = f"/challenges/{made['daily']}/deals/{made['compared']}/?with={made['played']}#1"
    inspector.visit(site.url + compared, ".latest *", "compared")
    for path in [*reversed([path for path in OWN if path != "/admin/"])]:
        inspector.visit(site.url + path, name=f"own {path}")
    inspector.sheet("[data-opens=menu]")
    inspector.sheet("[data-opens=new-table]")
    inspector.visit(f"{site.url}/rules/?game=cards")
    inspector.visit(f"{site.url}/players/{NAMES[1]}/", name="a friend")
    inspector.visit(f"{site.url}/gatherings/")
    inspector.sheet("[data-opens=new-gathering]")
    inspector.visit(f"{site.url}/gatherings/{made['gathering']}/", "#standings tr", "a gathering")
    inspector.sheet("#invite")
    inspector.sheet("#by-hand")
    page.click("#all-time")
    page.wait_for_selector("#record .evenings")
    inspector.look("all time")
    inspector.visit(f"{site.url}/gatherings/{made['gathering']}/evenings/", name="evenings")
    inspector.visit(f"{site.url}/gatherings/{made['gathering']}/screen/", "#standings li", "the big screen")
    inspector.visit(f"{site.url}/gatherings/{made['gathering']}/rounds/", name="rounds")
    inspector.visit(f"{site.url}/tables/{made['round']}/", "#to-gathering", "a round's table")

    table, deal = f"{site.url}/tables/{made['paid']}/", made["deal"]
    inspector.visit(table, "#fairness[data-finding]", "a paid session's end")
    inspector.sheet("#deal-number", ".deal-head")
    inspector.visit(f"{table}deals/", name="deals")
    inspector.visit(f"{table}deals/{deal['number']}/#7", "#lessons li", "a replay")
    page.fill("#step", str(len(deal["moves"])))
    inspector.unfold("a replay's end")
    assert not inspector.faults, "\n".join(inspector.faults)


def test_a_deal(site, inspector):
    page = inspector.page
    page.clock.install(time=0)
    table = ScriptedTable(site, page, "southern", scoring="places")
    people = [Player(name, user=seat, rating=1500, provisional=True) for seat, name in enumerate(NAMES)]
    seats = (*people[:3], Player("Bot Trúc", bot="expert"))
    table.tell(status="waiting", seats=(*people[:3], None), hosting=0, deal_number=0)
    page.wait_for_selector("#company li")
    inspector.look("waiting")

    hands = ("4S 5C 6H 7S 8H 9S TS TH JD QC KS AH 2D", "3S 4C 5S 6S 7C 8S 9C TC JS KH", "3C 2S 2H", "3D 3H 4H")
    deal = after(table.rules, position(*hands, turn=1), "3S 4C 5S 6S 7C 8S 9C TC JS", "pass", "pass")
    table.show(deal, ms_left=300_000, status="playing", seats=seats, deal_number=3, private=False)
    page.wait_for_selector("#toast:not(:empty)")  # a scripted deal has no record
    page.clock.run_for(5_000)
    card(page, "TH").click(**CORNER)
    inspector.look("a turn")
    table.push(type="error", code="rate_limited", message="Bạn thao tác quá nhanh. Wait a moment and try again.")
    page.wait_for_selector("#toast:not(:empty)")
    inspector.look("a notice")
    page.clock.run_for(5_000)
    for opener in ("[data-opens=menu]", "#open-chat", "[data-opens=terms]", "[data-opens=players]"):
        inspector.sheet(opener)

    deal = after(table.rules, position(*hands, turn=1), "3S", "3C", "3D", "pass", "KH", "2S")
    table.show(deal, ms_left=300_000, private=True)
    page.keyboard.press("Escape")
    page.click("#react")
    card(page, "2D").click(**CORNER)
    inspector.look("reactions, and a play chosen beforehand")
    page.click("#react")
    table.show(deal, pause=Pause(0))
    inspector.look("paused")
    table.show(deal, ms_left=300_000, pause=None)
    page.locator("[data-preference=largeCards]").dispatch_event("click")
    inspector.look("large cards")
    page.locator("[data-preference=largeCards]").dispatch_event("click")

    deal = after(table.rules, position(hands[0], "3S 4C", "3C 2S 2H", "3D", turn=1), "3S", "3C", "3D", "pass", "2S")
    deal = after(table.rules, deal, "2H")
    paid = scoring.payments(table.state.rule_set, deal)
    table.tell(deal=deal, turn=None, session=Session((3,)), payments=(paid,))
    page.wait_for_selector("#result-rows li")
    inspector.look("a deal's end")
    table.tell(seats=(replace(seats[0], left=True), *seats[1:]))
    inspector.look("watching a deal's end")

    inspector.visit(f"{site.url}/learn/", ".my-turn", "the lesson")
    largest = max(
        catalogue.of_rules("northern").values(), key=lambda puzzle: [cards.bit_count() for cards in puzzle.ending]
    )
    inspector.visit(f"{site.url}/puzzles/{largest.id}/", ".my-turn", "a puzzle")
    page.click("#solution")
    while not page.is_visible("#ideas"):
        page.clock.run_for(1_000)
    inspector.look("a puzzle's end")
    assert not inspector.faults, "\n".join(inspector.faults)


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("h1 { width: 40px; overflow: hidden; white-space: nowrap }", "is cut"),
        (".site-header { position: fixed; inset: 0; height: auto; pointer-events: none }", "is covered"),
        (".site-footer { gap: 0 }", "touches"),
        ("main { width: 900px }", "scrolls sideways"),
    ],
)
def test_each_kind_of_fault_is_found(site, new_page, style, fault):
    page = new_page(bypass_csp=True, **PHONE | {"is_mobile": False})
    page.add_init_script(path=FINDER)
    page.goto(f"{site.url}/fair-play/")
    page.add_style_tag(content=style)
    assert fault in " ".join(page.evaluate("layoutFaults()"))
