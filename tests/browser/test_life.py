"""What the table does by itself: the automatic pass, its moments, reactions, the buzz and the waking screen."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tables.engine import scoring
from tables.engine.deal import Move, make
from tables.engine.session import Session
from tables.state import Pause
from tests.support.browsing import PHONE, as_client, my_turn
from tests.support.cards import after, position
from tests.support.scripted import ScriptedTable

from .test_accessibility import faults_on
from .test_hand import following, with_time_stopped

# The page cannot be heard or felt from here, so note what it asks of the phone.
PHONE_PARTS = """
    window.asked = [];
    navigator.vibrate = () => asked.push("buzz");
    navigator.wakeLock.request = async () => (asked.push("awake"), { release: () => asked.push("sleep") });
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...at) { asked.push("card"); start.apply(this, at); };
    new MutationObserver((changes) => {
        for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
            if (!node.matches?.(".travelling, .petal")) continue;
            const frames = node.getAnimations()[0].effect.getKeyframes();
            asked.push(node.matches(".petal") ? "petal" : [node.textContent, frames[0].transform, frames[5].transform]);
        }
    }).observe(document, { childList: true, subtree: true });
"""


def asked(page):
    return page.evaluate("asked.splice(0)")


def test_a_turn_with_no_play_passes_by_itself_as_slowly_as_its_player_does(site, new_page):
    page = with_time_stopped(new_page(auto_pass=True))
    page.add_init_script("localStorage.passTimes = '[2000]'")
    table = ScriptedTable(site, page)
    table.show(following(table, "7H"))
    page.clock.run_for(1_500)
    table.show(following(table, "2S"))
    expect(page.locator("#advice")).to_have_text("Nothing in your hand beats this. Passing…")
    page.clock.run_for(1_600)
    expect(page.locator("#pass")).to_be_enabled()
    page.clock.run_for(800)
    assert table.until(lambda: table.sent) == [{"type": "pass", "turn": table.state.turn.id}]
    table.push(type="error", code="stale_turn", message="A second tab passed first.")

    table.show(following(table, "7H"))
    assert page.text_content("#toast") == ""
    page.clock.run_for(900)
    page.click("#pass")
    assert page.evaluate("localStorage.passTimes") == "[2000,900]"


def test_nothing_passes_for_someone_whose_turn_has_run_out_until_they_touch_the_page(site, new_page):
    page = new_page(auto_pass=True)
    table = ScriptedTable(site, page)
    table.show(make(table.rules, following(table, "7H"), Move(0, 0, "timeout")))
    table.show(following(table, "2S"))
    expect(page.locator(".my-turn #advice")).to_have_text("Nothing in your hand beats this. Pass.")
    page.keyboard.press("Escape")
    table.show(
        following(table, "2S"), seats=(table.state.player(0), *(replace(p, bot="easy") for p in table.state.seats[1:]))
    )
    assert table.until(lambda: table.sent) == [{"type": "pass", "turn": table.state.turn.id}]


@pytest.mark.parametrize("quiet", [False, True], ids=["lively", "still and silent"])
def test_points_travel_blossom_falls_cards_sound_and_the_phone_buzzes_and_stays_awake(site, new_page, quiet):
    page = new_page(reduced_motion="reduce" if quiet else "no-preference", sound=not quiet, **PHONE)
    page.add_init_script(PHONE_PARTS)
    table = ScriptedTable(site, page, "southern", scoring="places")
    deal = after(table.rules, position("4S 4C 5S 5C 6S 6C KD", "2H KS", "7D 8D", "9S 2S", turn=1), "2H", "pass")
    table.show(deal)
    page.tap(".mat", position={"x": 30, "y": 150})
    page.wait_for_timeout(200)  # for the sound to start
    assert asked(page) == ["awake"]
    table.show(deal := after(table.rules, deal, "pass"))
    assert asked(page) == ([] if quiet else ["buzz"])

    def middle(place):
        box = page.locator(f"[data-place={place}] .face").bounding_box()
        return f"{box['y'] + box['height'] / 2:.0f}"

    table.show(deal := after(table.rules, deal, "4S 4C 5S 5C 6S 6C"))
    expect(page.locator("#flash")).to_have_text("Chop!Bình pays An 2 points")
    seen = asked(page)
    coins = [
        (label, *(f"{float(end.split(', ')[1].split('px')[0]):.0f}" for end in way))
        for label, *way in seen
        if label != "c"
    ]
    assert ("card" in seen, coins) == (
        (False, []) if quiet else (True, [("2 Chop", middle("right"), middle("bottom"))])
    )

    table.show(deal, pause=Pause(0))
    assert "sleep" in asked(page)
    deal = after(table.rules, deal, "pass", "KD")
    paid = scoring.payments(table.state.rule_set, deal)
    ended = {"status": "finished", "ending": "won", "session": Session((0,) * 4), "payments": (paid,) * 4}
    table.tell(deal=deal, turn=None, pause=None, **ended)
    expect(page.locator("#result-flash")).to_have_text("Frozen!Chi, Dũng")
    seen = asked(page)
    labels = [each[0] for each in seen if isinstance(each, list)]
    assert ("petal" in seen, labels) == (
        (False, []) if quiet else (True, ["2 Chop", "4 Frozen", "4 Frozen", "1 Leftovers"])
    )


def test_a_reaction_is_drawn_at_its_seat_and_obeys_mutes_and_blocks(site, new_page):
    people = [site.player() for _ in range(3)]
    table_id, sockets = site.table(people, private=True, turn_seconds=300)
    people[0].post(f"/api/players/{people[2].name}/block/")
    page, friend = (as_client(new_page(reduced_motion="reduce", locale="vi-VN", **PHONE), each) for each in people[:2])
    for each in (page, friend):
        each.goto(f"{site.url}/tables/{table_id}/")
        each.wait_for_selector("#table:not([data-turn=false])")
    friend.tap("#react")
    assert faults_on(friend) == []
    friend.locator("#reactions").get_by_role("button", name="Ôi trời!").tap()
    expect(page.locator("[data-place=right] .bubble [data-reaction=ouch]")).to_be_visible()
    expect(friend.locator("#reactions")).to_be_hidden()

    page.tap("#open-chat")
    page.locator("[data-mute]").click()
    for socket in sockets[1:]:
        socket.send(type="chat", text="Ha ha!")
        socket.receive("chat")
    page.click("#phrases [data-reaction=thanks]")
    expect(page.locator("[data-place=bottom] .bubble [data-reaction=thanks]")).to_be_visible()
    assert page.locator(".bubble [data-reaction=laugh]").count() == 0


def test_the_pile_opens_the_tricks_so_far_which_keep_up_and_tell_of_a_turn(site, new_page):
    client = site.guest()
    table_id, [socket] = site.table([client], private=True, turn_seconds=300)
    client.post(f"/api/tables/{table_id}/bots/")
    socket.play_on(lambda state: state["turn"] and state["turn"]["id"] > 12 and state["turn"]["seat"] == 0)
    page = as_client(new_page(reduced_motion="reduce", **PHONE), client)
    page.goto(f"{site.url}/tables/{table_id}/")
    my_turn(page)
    page.tap("#pile .top")
    for _ in range(2):
        state = my_turn(page)
        expect(page.locator("#trick-list .card")).to_have_count(52 - sum(seat["cards"] for seat in state["seats"]))
        expect(page.locator("#tricks .turn-call")).to_contain_text("Your turn")
        assert faults_on(page) == []
        socket.until(lambda latest, state=state: latest["version"] >= state["version"])
        socket.move()
        socket.until(lambda latest, state=state: latest["version"] > state["version"])
