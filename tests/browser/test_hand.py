"""The table's controls, in positions that the test chooses."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tables.engine.deal import Move, make
from tests.support.browsing import CORNER, PHONE, card, cards_in
from tests.support.cards import after, cards, position
from tests.support.scripted import ScriptedTable

MINE = "3S 4H 5D 6C 8H 8D 9S JH JD JC KS AH 2D"
HANDS = (MINE, "4S 7C 7S QH", "5S TH TD TC TS", "6H 7H 7D 2S 2H 2C")
FOUR_PAIRS = "7S 7C 8S 8C 9C 9D TS TC"
PICKED = "[aria-pressed=true]"


@pytest.fixture
def table(site, new_page):
    return ScriptedTable(site, new_page(reduced_motion="reduce"))


def with_time_stopped(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page


def following(table, top):
    return after(table.rules, position(*HANDS, turn=3), top)


def tap(page, *names):
    for name in names:
        card(page, name).click(**CORNER)


def test_play_is_enabled_only_for_a_legal_selection_and_says_why_otherwise(table):
    page, advice = table.page, table.page.locator("#advice")
    table.show(position(*HANDS, opening=True))
    expect(page.locator("#pass")).to_be_disabled()
    for taps, why in [([], "It must include 3♠"), (["9S"], "must include 3♠"), (["KS"], "not a combo")]:
        tap(page, *taps)
        expect(advice).to_contain_text(why)
        expect(page.locator("#play")).to_be_disabled()
    page.keyboard.press("Escape")
    table.show(following(table, "2S"))
    expect(advice).to_have_text("Nothing in your hand beats this. Pass.")
    table.show(following(table, "7H"))
    tap(page, "4H")
    expect(advice).to_have_text("Too low to beat it.")
    tap(page, "4H", "9S")
    page.dblclick("#play")
    expect(page.locator("#play")).to_be_disabled()
    assert table.until(lambda: table.sent) == [{"type": "play", "cards": ["9S"], "turn": table.state.turn.id}]


def test_cards_that_fit_no_play_are_dimmed_and_one_tap_picks_the_only_play(table):
    table.show(following(table, "7H 7D"))
    assert cards_in(table.page, ":not(.dim)") == ["8H", "8D", "JH", "JD", "JC"]
    tap(table.page, "8D")
    assert cards_in(table.page, PICKED) == ["8H", "8D"]
    tap(table.page, "8H")
    assert cards_in(table.page, PICKED) == ["8H", "8D"]
    tap(table.page, "8H")
    assert cards_in(table.page, PICKED) == []
    tap(table.page, "8D")
    tap(table.page, "JC")
    assert cards_in(table.page, PICKED) == ["JC"]


def test_a_drag_selects_across_cards_and_the_hand_sorts_by_combo(table):
    page = table.page
    table.show(position(*HANDS))
    card(page, "3S").drag_to(card(page, "6C"), source_position=CORNER["position"], target_position=CORNER["position"])
    page.click("#sort")
    page.click("#sort")
    assert cards_in(page) == "9S KS AH 2D 3S 4H 5D 6C 8H 8D JH JD JC".split()  # noqa: SIM905
    assert cards_in(page, PICKED) == ["3S", "4H", "5D", "6C"]
    page.keyboard.press("Enter")
    assert table.until(lambda: table.sent)[0]["cards"] == ["3S", "4H", "5D", "6C"]


def test_a_finger_stays_in_its_row_and_can_take_back_an_overshoot(site, new_page):
    table = ScriptedTable(site, new_page(reduced_motion="reduce", **PHONE))
    table.show(position(*HANDS))
    screen = table.page.context.new_cdp_session(table.page)
    for kind, name, drift in [("touchStart", "3S", 0), ("touchMove", "8D", 0), ("touchMove", "5D", 70)]:
        box = card(table.page, name).bounding_box()
        screen.send(
            "Input.dispatchTouchEvent",
            {"type": kind, "touchPoints": [{"x": box["x"] + 15, "y": box["y"] + 30 + drift}]},
        )
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(table.page.locator("#advice")).to_have_text("Straight of 3 ✓")
    assert cards_in(table.page, PICKED) == ["3S", "4H", "5D"]


@pytest.mark.parametrize(("top", "sent"), [(["7H"], [["9S"]]), (["2S"], []), (None, [["9S"]])])
def test_a_play_chosen_while_waiting_is_made_as_an_answer_or_a_lead_or_else_the_page_says_why(table, top, sent):
    table.show(position(*HANDS, turn=3, top=Move(0, cards("3H"))))
    tap(table.page, "9S")
    table.page.click("#queue")
    table.show(following(table, *top) if top else position(*HANDS))
    table.page.evaluate("document.querySelector('#back').click()")
    table.until(lambda: {"type": "back"} in table.sent)
    assert [message["cards"] for message in table.sent[:-1]] == sent
    expect(table.page.locator("#toast")).to_have_text("" if sent else "The cards that you chose cannot be played now.")


def test_the_automatic_pass_is_made_only_when_nothing_beats(table):
    page = table.page
    table.show(following(table, "7H"))
    page.click("[data-opens=menu]")
    page.get_by_role("switch", name="Pass for me when nothing beats").check()
    table.show(following(table, "7D"))
    table.show(following(table, "2S"))
    assert table.until(lambda: table.sent) == [{"type": "pass", "turn": table.state.turn.id}]


def test_the_table_shows_the_trick_a_bomb_a_pass_a_short_hand_and_the_last_seconds(site, new_page):
    page = with_time_stopped(new_page(reduced_motion="reduce"))
    table = ScriptedTable(site, page)
    table.show(after(table.rules, position(*HANDS), "3S", "7C"))
    table.show(after(table.rules, table.state.deal, "TH TD TC TS"))
    assert page.locator("#flash").text_content() == "Bomb!"
    table.show(after(table.rules, table.state.deal, "pass"), ms_left=4_000)
    expect(page.locator("#top-caption")).to_have_text("Chi · Four of a kind")
    expect(page.locator("#earlier .card")).to_have_count(2)
    expect(page.locator("[data-place=left] .tag")).to_have_text("Passed")
    expect(page.locator(".short[data-place=top] .tag")).to_have_text("Last card!")
    expect(page.locator(".hurry[data-place=bottom]")).to_be_visible()


def test_a_page_that_was_just_opened_says_i_am_back_and_later_the_button_does(table):
    away = (replace(table.state.player(0), timeouts=2), *table.state.seats[1:])
    table.show(position(*HANDS, turn=2), seats=away)
    assert table.until(lambda: table.sent) == [{"type": "back"}]
    table.sockets[0].close()
    table.until(lambda: len(table.sockets) == 2)
    table.show(position(*HANDS, turn=3))
    table.page.get_by_role("button", name="I'm back").click()
    table.page.evaluate("document.querySelector('#phrases button').click()")
    table.until(lambda: table.sent[-1]["type"] == "chat")
    assert [message["type"] for message in table.sent] == ["back", "back", "chat"]


def test_a_silently_dead_connection_is_noticed_within_5_seconds_and_retried_with_jitter(site, new_page):
    page = with_time_stopped(new_page())
    # Outside the lobby the notices have a socket of their own, whose retries would be counted among the table's.
    page.add_init_script("document.onreadystatechange = () => document.body.classList.add('in-lobby')")
    table = ScriptedTable(site, page)
    table.show(position(*HANDS))
    table.is_dead = True
    expect(page.locator("#connection")).to_be_empty()
    page.clock.run_for(5_000)
    assert page.locator("#connection").text_content() == "Reconnecting…"

    page.evaluate("waits = []; const wait = setTimeout; setTimeout = (f, ms) => (waits.push(ms), wait(f, ms)); 0")
    page.clock.run_for(120_000)
    waits = page.evaluate("waits")
    assert len(set(waits)) == len(waits) > 4
    assert waits[0] <= 500
    assert all(1_250 <= wait <= 2_500 for wait in waits[3:])


def test_a_chop_out_of_turn_is_on_the_play_button(site, new_page):
    table = ScriptedTable(site, with_time_stopped(new_page()), "southern")
    deal = after(table.rules, position(f"{FOUR_PAIRS} KH", "2S 4S", "5S", "6S", turn=1), "2S")
    table.show(deal)
    tap(table.page, "8C")
    table.page.get_by_role("button", name="Chop!").click()
    [chop] = table.until(lambda: table.sent)
    table.show(make(table.rules, deal, Move(0, cards(" ".join(chop["cards"])))))
    assert table.page.locator("#flash").text_content() == "Chop!"


@pytest.mark.parametrize("size", [(360, 640), (640, 360)], ids=["upright", "on its side"])
def test_all_13_cards_can_be_told_apart_and_hit_on_a_small_phone(site, new_page, size):
    viewport = {"viewport": {"width": size[0], "height": size[1]}}
    table = ScriptedTable(site, new_page(reduced_motion="reduce", **(PHONE | viewport)))
    table.show(position(*HANDS))
    # Each card's rank and suit, and the middle of each button, must be what a finger there would touch.
    covered = table.page.locator("#hand .card, #play, #pass").evaluate_all("""(all) => all.filter((each) => {
        const { left, top, width, height } = each.getBoundingClientRect();
        const points = each.id ? [[width / 2, height / 2]] : [[3, 3], [25, 3], [3, 44], [25, 44]];
        return points.some(([x, y]) => !each.contains(document.elementFromPoint(left + x, top + y)));
    }).map((each) => each.id || each.dataset.card)""")
    assert (len(cards_in(table.page)), covered) == (13, [])


def test_markup_in_a_name_or_a_chat_line_stays_text_and_a_speaker_can_be_muted(table):
    page, markup = table.page, "<img src=x id=injected>"
    seats = (table.state.player(0), replace(table.state.player(1), name=markup), *table.state.seats[2:])
    table.show(after(table.rules, position(*HANDS, turn=1), "4S"), seats=seats)
    table.say(seat=1, text=markup, id=1)
    expect(page.locator("[data-place=right] .bubble")).to_have_text(markup)
    page.click("#open-chat")
    expect(page.locator("#chat-lines p")).to_have_text(f"{markup}: {markup}")
    assert page.locator("#injected").count() == 0
    page.get_by_role("button", name="Mute").click()
    table.say(seat=1, text="again", id=2)
    table.say(seat=2, text="hello", id=3)
    expect(page.locator("#chat-lines p")).to_have_text([re.compile("img"), "Chi: hello"])


def test_combos_stand_apart_and_a_tap_on_the_felt_puts_a_selection_back(site, new_page):
    table = ScriptedTable(site, new_page(reduced_motion="reduce", **PHONE))
    page = table.page
    table.show(position("3S 3H 5D 5C 7H 8D 9S TH JD QC", *HANDS[1:]))
    tap(page, "3S")
    page.click("#sort")
    page.click("#sort")
    pair, next_pair = (card(page, name).bounding_box() for name in ("3S", "5D"))
    assert pair["x"] + pair["width"] < next_pair["x"]
    assert cards_in(page, PICKED) == ["3S"]
    page.tap(".mat", position={"x": 30, "y": 150})
    expect(page.locator(f"#hand {PICKED}")).to_have_count(0)


def test_the_parts_work_on_a_page_that_is_no_table_and_two_do_not_mix(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/learn/")
    setup = page.text_content("#setup")
    page.goto(f"{site.url}/rules/")
    page.evaluate(
        """async (setup) => {
        const names = ["holding", "pile", "seats"];
        const parts = await Promise.all(names.map((name) => import(`/static/board/${name}.js`)));
        const { createHolding, createPile, createSeats } = Object.assign({}, ...parts);
        for (const [id, cards] of Object.entries({ one: ["3S", "4S"], two: ["KH"] })) {
            const [lesson, held, middle] = [1, 2, 3].map(() => document.createElement("div"));
            [lesson.id, held.className] = [id, "hand"];
            lesson.append(middle, held);
            document.querySelector("main").prepend(lesson);
            const { rules } = JSON.parse(setup);
            const pile = createPile(middle, { rules });
            createSeats(lesson, { winsNeeded: 1 }).draw({ seats: [null], labels: [id], viewpoint: 0, mover: null });
            const changed = () => pile.draw({ plays: [[...holding.selected]], caption: "" });
            const holding = createHolding(held, { rules, changed });
            holding.take({ deal: id, cards, legal: [] });
            holding.draw();
        }
    }""",
        setup,
    )
    page.click("#two [data-card=KH]")
    expect(page.locator("#two .top .card")).to_have_attribute("data-card", "KH")
    expect(page.locator("#one .card")).to_have_count(2)
    expect(page.locator("#one [data-place=bottom] .name")).to_have_text("one")
