"""An evening in real browsers."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, as_client
from tests.support.site import Site

from .test_accessibility import LOOKS, faults_on

AT_TABLE, AT_GATHERING = re.compile(r"/tables/\w+/$"), re.compile(r"/gatherings/\w+/$")
SHORT = {"rules": "southern", "scoring": "cards", "length": 1, "house": {"instant_wins": False}}

FOLLOW_THE_HINTS = """() => {
  const [hint, play, pass, advice] = ["hint", "play", "pass", "advice"].map((id) => document.getElementById(id));
  let asked = {};
  setInterval(() => {
    const turn = document.querySelector(".my-turn")?.dataset.turn;
    if (!turn) return;
    if (asked.turn !== turn) {
      asked = { turn, before: advice.textContent, at: Date.now() };
      hint.click();
    } else if (advice.textContent !== asked.before || Date.now() - asked.at > 500) {
      (play.disabled ? pass : play).click();
    }
  }, 30);
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("gatherings"), TIENLEN_TURN_SECONDS="300") as running:
        yield running


def join(page, link, nickname):
    page.goto(link)
    page.fill("#nickname", nickname)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#standings .own")).to_contain_text(nickname)


def play_deal(pages):
    """Each page of one table presses its own buttons, which is far quicker than driving them all from here."""
    for page in pages:
        page.wait_for_selector("#hand .card")
        page.evaluate(FOLLOW_THE_HINTS)
    pages[0].wait_for_selector("#so-far:not(:empty)", timeout=120_000)


@pytest.mark.timeout(480)
def test_five_play_three_rounds_by_rotation_and_one_of_them_arrives_late(site, new_page):
    pages = [new_page(reduced_motion="reduce", **(PHONE if number % 2 else {})) for number in range(5)]
    host, late, names = pages[0], pages[4], ["Ba", "Má", "Hai", "Tư", "Út"]
    host.goto(site.url)
    host.get_by_role("link", name="Make a gathering").click()
    host.fill("#new-name", "Tết <b>nhà</b>")
    host.fill("#nickname", names[0])
    host.select_option("#new-game", "cards")
    host.select_option("#new-seating", "rotate")
    host.select_option("#new-rounds", "3")
    host.get_by_text("More terms").click()
    host.select_option("#new-length", "1")
    host.get_by_label("Instant wins").uncheck()
    host.get_by_role("button", name="Create the gathering").dblclick()
    expect(host.locator("h1")).to_have_text("Tết <b>nhà</b>")
    host.click("#invite")
    host.wait_for_function("() => document.querySelector('.qr-code').naturalWidth > 0")
    link = host.input_value("#invite-link")
    host.keyboard.press("Escape")
    for page, name in zip(pages[1:4], names[1:4], strict=True):
        join(page, link, name)

    sat_out = []
    for number in (1, 2, 3):
        with host.expect_response("**/round/"):
            host.get_by_role("button", name=f"Start round {number}").click()
        members = host.request.get(link.replace("/gatherings/", "/api/gatherings/")).json()["members"]
        seated = [pages[names.index(member["name"].split()[0])] for member in members if member["table"]]
        for page in seated:
            page.wait_for_url(AT_TABLE)
        if number == 1:
            join(late, link, names[4])
            late.fill("#chat-text", "Con tới rồi")
            late.keyboard.press("Enter")
            host.click("#open-chat")
            expect(host.locator("#chat-lines")).to_contain_text("Con tới rồi")
            host.get_by_role("button", name="Hello!").click()
            expect(late.locator("#chat-lines p").last).to_have_text(re.compile(r"^Ba \(.*Hello!"))
        [watcher] = [page for page in pages if page not in seated]
        sat_out.append(watcher)
        expect(watcher.locator("#news")).to_contain_text("You watch this round.")
        expect(watcher.get_by_role("link", name="Watch")).to_be_visible()
        play_deal(seated)
        expect(seated[0].locator("#so-far")).to_contain_text("In the gathering you have")
        for page in seated:
            page.wait_for_url(AT_GATHERING)

    assert sat_out[0] is late
    assert len(set(sat_out)) == 3
    members = host.request.get(link.replace("/gatherings/", "/api/gatherings/")).json()["members"]
    assert (sum(member["score"] for member in members), sum(member["sessions"] for member in members)) == (0, 12)
    podium = [member["name"].split()[0] for member in members if member["place"] <= 3]  # some may tie
    for page in pages:
        expect(page.locator("#winners strong")).to_have_text(podium)
    expect(late.get_by_role("link", name="Replays")).to_have_count(3)
    expect(late.locator("#chat-lines")).to_contain_text("Con tới rồi")


def test_the_host_changes_the_terms_locks_removes_and_hands_over(site, new_page):
    clients = [site.player() for _ in range(3)]
    id = clients[0].post("/api/gatherings/", name="Club", **SHORT, turn_seconds=17, rounds=7)["id"]
    for client in clients[1:]:
        client.post(f"/api/gatherings/{id}/join/")
    host, friend, pest = (as_client(new_page(), client) for client in clients)
    for page in (host, friend, pest):
        page.goto(f"{site.url}/gatherings/{id}/")
    expect(friend.locator("#hosting")).to_be_hidden()
    host.click("#change-terms")
    host.select_option("#new-game", "places")
    host.locator("#arranging").get_by_role("button", name="Save").click()
    expect(friend.locator("#game")).to_have_text("Southern places")
    kept = clients[0].get(f"/api/gatherings/{id}/")
    assert (kept["rounds"], kept["terms"]["turn_seconds"], kept["terms"]["house"]["instant_wins"]) == (7, 17, False)
    friend.get_by_label("I am resting").click()
    expect(host.locator("#standings tr").nth(1)).to_contain_text("Resting")
    host.get_by_label("Lock the door").click()
    host.get_by_role("button", name=clients[2].name).click()
    host.click("#removing summary")
    host.click("#remove")
    expect(pest.locator("#news")).to_have_text("The host has removed you from this gathering.")
    expect(pest.locator("#join")).to_be_hidden()
    host.get_by_role("button", name=clients[1].name).click()
    host.click("#hand-over")
    expect(friend.get_by_label("Lock the door")).to_be_checked()
    expect(host.locator("#hosting")).to_be_hidden()


@pytest.mark.parametrize("look", LOOKS)
def test_pages_pass_axe_back_does_not_bounce_and_a_round_calls_from_a_replay(site, new_page, look):
    client = site.player(f"{'W' * 29}{len(look) % 10}")
    page = as_client(new_page(reduced_motion="reduce", **LOOKS[look]), client)
    id = client.post("/api/gatherings/", name="W" * 60, bots="easy", **SHORT, public=True)["id"]
    faults = []

    def check(*openers):
        faults.extend(faults_on(page))
        for opener in openers:
            page.click(opener)
            faults.extend(faults_on(page))
            page.keyboard.press("Escape")

    page.goto(f"{site.url}/gatherings/")
    check("[data-opens=new-gathering]")
    page.goto(f"{site.url}/gatherings/{id}/")
    check("#invite", "#change-terms")
    page.click("#start")
    page.wait_for_selector(".my-turn")
    page.go_back()
    expect(page.locator("#to-seat")).to_be_visible()
    check()
    assert AT_GATHERING.search(page.url)
    page.click("#to-seat")
    page.wait_for_url(AT_TABLE)
    play_deal([page])
    page.locator("#result-title").click()
    check()
    page.click("#review-deal")
    page.wait_for_selector("#stepper")
    client.post(f"/api/gatherings/{id}/round/")
    page.wait_for_url(AT_TABLE)
    page.goto(f"{site.url}/gatherings/{id}/")
    page.click("[data-opens=ending]")
    page.click("#end")
    expect(page.locator("#winners li")).to_have_count(1)
    check()
    page.goto(f"{site.url}/gatherings/{id}/rounds/")
    check()
    assert "\n".join(faults) == ""


def test_a_tournament_is_made_and_listed_in_each_viewers_own_time(site, new_page):
    start = (datetime.now(UTC) + timedelta(hours=2)).replace(second=0, microsecond=0)
    host = as_client(new_page(timezone_id="Asia/Ho_Chi_Minh"), site.player())
    viewer = new_page(timezone_id="America/Los_Angeles", locale="en-US")
    viewer.goto(site.url)
    host.goto(f"{site.url}/gatherings/#new")
    host.get_by_text("Make it a tournament").click()
    host.fill("#new-start", f"{start.astimezone(ZoneInfo('Asia/Ho_Chi_Minh')):%Y-%m-%dT%H:%M}")
    host.get_by_label("Public").check()
    host.get_by_role("button", name="Create the gathering").click()
    expect(host.locator("#countdown")).to_have_text(re.compile(r"^1:5\d:\d\d$"))
    row = viewer.locator("#tournaments li")
    expect(row).to_contain_text(f"{start.astimezone(ZoneInfo('America/Los_Angeles')):%-I:%M}")
    expect(row).to_contain_text(re.compile(r"in 1:5\d:\d\d"))
    assert faults_on(viewer) == []


@pytest.mark.parametrize("where", ["/gatherings/ID/rounds/", "/rules/", "/"])
def test_a_round_calls_from_any_page(site, new_page, where):
    client = site.guest()
    id = client.post("/api/gatherings/", name="Tết", bots="easy", **SHORT)["id"]
    page = as_client(new_page(), client)
    page.goto(site.url + where.replace("ID", id))
    client.post(f"/api/gatherings/{id}/round/")
    page.wait_for_url(AT_TABLE)


def test_a_round_loses_nothing_that_was_being_typed(site, new_page):
    client = site.guest()
    id = client.post("/api/gatherings/", name="Tết", bots="easy", **SHORT)["id"]
    page = as_client(new_page(**PHONE), client)
    page.goto(f"{site.url}/gatherings/{id}/")
    page.fill("#chat-text", "Chúc mừng năm")
    form = page.context.new_page()
    form.goto(f"{site.url}/accounts/signup/")
    form.fill("[name=username]", "Minh")
    client.post(f"/api/gatherings/{id}/round/")
    page.wait_for_url(AT_TABLE)
    expect(page.locator("#chat-text")).to_have_value("Chúc mừng năm")
    expect(form.locator("#called")).to_contain_text("Your round has begun.")
    expect(form.locator("[name=username]")).to_have_value("Minh")
    assert faults_on(form) == []


def test_the_page_offers_to_leave_another_table_clears_a_time_and_says_that_the_door_is_locked(site, new_page):
    client, start = site.guest(), datetime.now(UTC) + timedelta(hours=2)
    id = client.post("/api/gatherings/", name="Tết", starts_at=start.isoformat(), **SHORT)["id"]
    client.post("/api/tables/")
    page = as_client(new_page(reduced_motion="reduce", **PHONE), client)
    page.goto(f"{site.url}/gatherings/{id}/")
    page.get_by_role("button", name="Leave that table").click()
    assert faults_on(page) == []
    page.click("#leave-other-table")
    expect(page.locator("#elsewhere")).to_be_hidden()
    assert client.get("/api/me/")["table"] is None
    page.click("#change-terms")
    page.fill("#new-start", "")
    page.locator("#arranging").get_by_role("button", name="Save").click()
    expect(page.locator("#countdown")).to_be_hidden()
    page.get_by_label("Lock the door").click()
    page.click("#invite")
    expect(page.locator("#invitation-words")).to_contain_text("The door is locked.")


def test_the_podium_has_all_who_tie(site, new_page):
    clients = [site.guest() for _ in range(5)]
    id = clients[0].post("/api/gatherings/", name="Tết")["id"]
    for client in clients[1:]:
        client.post(f"/api/gatherings/{id}/join/")
    tie = f"Member.objects.filter(gathering='{id}').exclude(pk=Gathering.objects.get(pk='{id}').host_id)"
    site.manage("shell", "-c", f"{tie}.update(sessions=1)").check_returncode()
    clients[0].post(f"/api/gatherings/{id}/end/")
    page = new_page(**PHONE)
    page.goto(f"{site.url}/gatherings/{id}/")
    expect(page.locator("#winners .step")).to_have_text(["1"] * 4)
    assert faults_on(page) == []


def test_a_large_gatherings_page_follows_changes_and_joins_by_itself_after_a_429(site, new_page):
    host, *others = [site.guest() for _ in range(30)]
    path = f"/gatherings/{host.post('/api/gatherings/', name='Tết', **SHORT)['id']}/"
    for each in others:
        each.post(f"/api{path}join/")
    page, heard = new_page(expected_errors=["429"], **PHONE), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text)))
    too_fast = {"status": 429, "headers": {"Retry-After": "1"}, "json": {"code": "rate_limited", "message": "No"}}
    page.route("**/api/guest/", lambda route: route.fulfill(**too_fast), times=1)
    join(page, site.url + path, "Út")
    others[0].post("/api/me/name/", name="Bà Ngoại")
    expect(page.locator("#standings")).to_contain_text("Bà Ngoại")
    others[1].post(f"/api{path}leave/")
    expect(page.locator("#standings tr")).to_have_count(30)
    assert any('"changes"' in text for text in heard)
    page.click("#invite")
    expect(page.locator("#only-here")).to_be_visible()
