"""The guided deal, hints, the replay and the review."""

import pytest
from playwright.sync_api import expect

from tests.support import browsing
from tests.support.browsing import CORNER, PHONE, as_client, card, cards_in, my_turn

from .test_accessibility import faults_on


@pytest.mark.parametrize(
    ("locale", "theme", "won"), [("en-GB", "dark", "You win the deal!"), ("vi-VN", "light", "Bạn")]
)
def test_a_first_visitor_is_guided_through_a_whole_deal(site, new_page, locale, theme, won):
    page = new_page(locale=locale, color_scheme=theme, reduced_motion="reduce", **PHONE)
    page.clock.install()
    page.goto(site.url)
    page.tap("#learn")
    page.wait_for_selector(".my-turn")
    assert faults_on(page) == []
    ideas = []
    while not page.is_visible("#play-for-real"):
        page.clock.run_for(60_000 if not ideas else 1_200)  # it is untimed
        if page.locator(".my-turn").count():
            turn = page.get_attribute("#table", "data-turn")
            ideas.append(page.inner_text("#coach"))
            wanted = set(page.locator("#coach .card").evaluate_all("cards => cards.map((card) => card.dataset.card)"))
            while wrong := wanted ^ set(cards_in(page, "[aria-pressed=true]")):
                card(page, min(wrong)).click(**CORNER)
            page.click("#play" if wanted else "#pass")
            expect(page.locator("#table")).not_to_have_attribute("data-turn", turn)
    assert len(set(ideas)) == len(ideas) == 7
    expect(page.locator("#result-title")).to_contain_text(won)
    assert faults_on(page) == []
    page.tap("#play-for-real")
    page.wait_for_selector("#choices")
    expect(page.locator("#learn")).to_have_count(0)


def test_the_lesson_refuses_another_move_kindly_and_keeps_its_place_on_a_reload(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/rules/?game=standard")
    page.get_by_role("link", name="Learn it in one guided deal").click()
    card(page, "3S").click(**CORNER)
    page.click("#play")
    expect(page.locator("#coach")).to_contain_text("Beat a card with a higher one")
    page.click("#pass")
    expect(page.locator("#toast")).to_contain_text("for this lesson")
    page.reload()
    expect(page.locator("#coach")).to_contain_text("Beat a card with a higher one")


def test_a_hint_picks_its_cards_and_says_why_and_steps_through_the_others(site, new_page):
    client = site.guest()
    table_id = client.post("/api/tables/", private=True, turn_seconds=300)["id"]
    client.post(f"/api/tables/{table_id}/bots/")
    page = as_client(new_page(), client)
    page.goto(f"{site.url}/tables/{table_id}/")
    my_turn(page)
    hint = client.post(f"/api/tables/{table_id}/hint/")
    for move in (hint, *hint["others"], hint):
        page.click("#hint")
        expect(page.locator("#advice")).to_have_text(move["why"])
        assert set(cards_in(page, "[aria-pressed=true]")) == set(move["cards"])


@pytest.fixture(scope="module")
def played(site):
    client = site.guest()
    table_id, [socket] = site.table([client], private=True)
    client.post(f"/api/tables/{table_id}/bots/", level="easy")
    socket.play_on()
    return client, table_id, client.get(f"/api/tables/{table_id}/record/")["deals"]


def test_the_replay_is_the_table_with_open_hands_a_move_list_autoplay_and_the_next_deal(site, new_page, played):
    _, table_id, [deal, *_] = played
    page = new_page(**PHONE)
    page.goto(f"{site.url}/tables/{table_id}/deals/1/")
    expect(page.locator(".seat .open-hand .card")).to_have_count(52)
    expect(page.locator("#move-list li")).to_have_count(len(deal["moves"]))
    page.locator("#move-list button").nth(len(deal["moves"]) - 3).tap()
    page.tap("#autoplay")
    expect(page.locator("#step-caption")).to_contain_text("wins the deal")
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "false")
    expect(page.locator(".open-hand .card")).to_have_count(52 - sum(len(move["cards"]) for move in deal["moves"]))
    page.tap("#next-deal")
    expect(page.locator("h1")).to_have_text("Replay of deal 2")


def test_the_review_is_one_tap_from_the_result(site, new_page, played):
    client, table_id, _ = played
    page = as_client(new_page(**PHONE), client)
    page.goto(f"{site.url}/tables/{table_id}/")
    page.click("#review-deal")
    expect(page.locator("#lessons li").first).to_be_in_viewport(ratio=1, timeout=120_000)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_mistake_is_marked_tried_again_played_on_and_then_shown_under_its_own_move(site, new_page, played, theme):
    client, table_id, deals = played
    # Not every deal has a mistake, so the page is given one: a play, where passing was allowed.
    deal, number = next(
        (deal, number)
        for deal in deals
        for number, move in enumerate(deal["moves"])
        if number and move["seat"] == 0 and move["cards"] and deal["moves"][number - 1]["cards"]
    )
    better = [{"move": number, "cards": [], "chance": 0.5, "why": "It spent a 2 that you could have kept."}]
    review = {"status": "done", "chances": [0.2] * (len(deal["moves"]) + 1), "better": better}
    page = as_client(new_page(color_scheme=theme, reduced_motion="reduce", **PHONE), client)
    page.route("**/review/", lambda route: route.fulfill(json=review))
    page.goto(f"{site.url}/tables/{table_id}/deals/{deal['number']}/")
    expect(page.locator("#lessons")).not_to_contain_text("Better")
    expect(page.locator("#lessons .why")).to_have_text(better[0]["why"])
    page.locator(".mistake").tap()
    expect(page.locator(".open-hand .card")).to_have_count(0)
    assert faults_on(page) == []
    for name in deal["moves"][number]["cards"]:
        browsing.card(page, name).click(**CORNER)
    page.click("#play")
    expect(page.locator("#step-caption")).to_contain_text("That is what you played")
    page.click("#pass")
    expect(page.locator("#toast")).to_have_text("You found it! Now play it on.")
    page.wait_for_selector(".my-turn, #to-review:visible")
    held = cards_in(page)
    page.reload()
    page.wait_for_selector(".my-turn, #to-review:visible")
    assert (cards_in(page), faults_on(page)) == (held, [])
    page.go_back()
    expect(page.locator("#step")).to_have_value(str(number))
    page.click("#next")
    expect(page.locator("#step-caption")).to_contain_text("Better: Pass")
    gone = {name for move in deal["moves"][: number + 1] for name in move["cards"]}
    better[0]["cards"] = [min(set(deal["hands"][0]) - gone)]
    page.reload()
    expect(page.locator(".advised")).to_have_attribute("data-card", better[0]["cards"][0])


def test_nothing_covers_the_review_on_a_low_wide_screen(site, new_page, played):
    client, table_id, _ = played
    page = as_client(new_page(viewport={"width": 1366, "height": 650}), client)
    page.goto(f"{site.url}/tables/{table_id}/deals/1/")
    for top in (0, 200, 10_000):
        page.evaluate("(top) => scrollTo(0, top)", top)
        table, review = (page.locator(each).bounding_box() for each in (".table.replay", "#review-panel"))
        assert table["x"] + table["width"] <= review["x"]


def test_a_deal_in_which_you_made_no_move_offers_no_review(site, new_page, played):
    client, table_id, deals = played
    page = as_client(new_page(), client)
    won_as_dealt = {"deals": [deals[0], deals[1] | {"moves": [], "instant_win": "four_twos"}]}
    page.route("**/record/", lambda route: route.fulfill(json=won_as_dealt))
    page.goto(f"{site.url}/tables/{table_id}/")
    page.click("#deal-number")
    expect(page.locator(".deal-head")).to_have_text(["Deal 2", "Deal 1Review"])
