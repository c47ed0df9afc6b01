"""A whole session, by real clicks, in the engines of Safari and Firefox."""

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select

from tests.support import engines
from tests.support.programs import wait_for
from tests.support.site import Site, is_my_turn

SETTLED = "return document.getAnimations().every((each) => each.playState !== 'running')"


@pytest.fixture(scope="module")
def patient_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("engines"), TIENLEN_TURN_SECONDS="600") as running:
        yield running


@pytest.mark.parametrize("engine", [engines.firefox, engines.webkit])
def test_a_stranger_plays_a_session(patient_site, engine):
    def shown(selector):
        return [each for each in browser.find_elements("css selector", selector) if each.is_displayed()]

    def click(selector):
        wait_for(lambda: shown(selector) and browser.execute_script(SETTLED))
        shown(selector)[0].click()

    def picked():
        return set(
            browser.execute_script(
                "return [...document.querySelectorAll('#hand [aria-pressed=true]')].map((card) => card.dataset.card)"
            )
        )

    def pick(name):
        wait_for(lambda: browser.execute_script(SETTLED))
        [card] = shown(f"#hand [data-card='{name}']")
        corner = (12 - card.size["width"] // 2, 20 - card.size["height"] // 2)  # which no other card covers
        ActionChains(browser, duration=0).move_to_element_with_offset(card, *corner).click().perform()

    def turn_or_end():
        state = api.get(f"/api{path}")
        return state if state["status"] == "settled" or is_my_turn(state) else None

    with engine() as browser:
        browser.set_window_size(1_000, 800)
        browser.get(patient_site.url)
        browser.execute_script("localStorage.autoPass = 'false'")
        click("[data-opens=new-table]")
        click("#new-table-form summary")
        Select(shown("#new-length")[0]).select_by_value("1")
        click("#new-table-form button")
        path = wait_for(
            lambda: "/tables/" in browser.current_url and browser.current_url.removeprefix(patient_site.url)
        )
        click("#call-bots")
        api = patient_site.stranger()
        api.http.cookies.set("sessionid", browser.get_cookie("sessionid")["value"])
        while (state := wait_for(turn_or_end))["status"] != "settled":
            turn = f"#table[data-turn='{state['turn']['id']}']"
            wait_for(lambda turn=turn: shown(turn))
            wanted = set(max(state["you"]["legal"], key=len, default=()))
            while wanted and (wrong := wanted ^ picked()):
                pick(min(wrong))
            click("#play" if wanted else "#pass")
            wait_for(lambda turn=turn: not shown(turn))

        assert state["ending"] == "won"
        assert "the session" in wait_for(lambda: shown("#rematch") and shown("#result-title"))[0].text
        assert wait_for(lambda: shown("#fairness"))[0].get_attribute("data-finding") in ("proved", "unseeded")
        assert shown("#result")[0].size["height"] > 200
        assert not shown(".too-old")
