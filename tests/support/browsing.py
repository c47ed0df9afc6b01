"""Using the site's pages as a person does."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from .site import PASSWORD

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
# A corner that no other card covers.
CORNER = {"position": {"x": 12, "y": 16}}
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def as_client(page, client):
    """Give a page the sign-in of a protocol client."""
    page.context.add_cookies(
        [{"name": name, "value": value, "url": client.url} for name, value in client.http.cookies.items()]
    )
    return page


def sign_up(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=email]", f"{name.encode().hex()}@example.org")
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    with page.expect_navigation(wait_until="load"):
        page.click("main form button")


def start_with_bots(page, press):
    """At a quick-play table, which bots fill by themselves if the machine is slow enough."""
    page.wait_for_selector("#call-bots:visible, #hand .card")
    while not page.locator("#hand .card").count():
        if page.is_visible("#call-bots"):
            with suppress(PlaywrightTimeout):
                press(page.locator("#call-bots"), timeout=2_000)
        page.wait_for_timeout(50)


def state_of(page):
    return page.request.get(page.url.replace("/tables/", "/api/tables/")).json()


def cards_in(page, selector=""):
    return page.locator(f"#hand .card{selector}").evaluate_all("cards => cards.map((card) => card.dataset.card)")


def card(page, name):
    return page.locator(f"#hand [data-card='{name}']")


def my_turn(page):
    """The state, once the page offers a move; None once the session is over."""
    while True:
        page.wait_for_selector(".my-turn, #after-session:visible", timeout=60_000)
        state = state_of(page)
        if state["status"] != "playing":
            return None
        if state["turn"] and state["turn"]["seat"] == state["you"]["seat"]:
            shown = f"[data-turn='{state['turn']['id']}']"
            page.wait_for_selector(f"#table{shown}")
            return state


def make_move(page, state, *, pick, play, pass_):
    """The longest legal play, else a pass."""
    wanted = set(max(state["you"]["legal"], key=len, default=()))
    while wanted and (wrong := wanted ^ set(cards_in(page, "[aria-pressed=true]"))):
        pick(min(wrong))
    play() if wanted else pass_()
    expect(page.locator("#table")).not_to_have_attribute("data-turn", str(state["turn"]["id"]))


def by_mouse(page):
    return {
        "pick": lambda name: card(page, name).click(**CORNER),
        "play": lambda: page.click("#play"),
        "pass_": lambda: page.click("#pass"),
    }


def play_to_the_end(page, hands=None):
    while state := my_turn(page):
        make_move(page, state, **(hands or by_mouse(page)))
    expect(page.locator("#rematch")).to_be_visible()
    return state_of(page)
