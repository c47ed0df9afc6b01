"""python -m tests.bench.taps [DEALS [GAME...]]: the gestures that a deal takes on a phone, at default settings.

The player makes `normal`'s moves against three of it, each in the fewest gestures, which a search over the page's own
rules for picking finds. A tap, a sweep, a flick and a press of Pass count one each. The hand stays sorted by rank.
Each gesture is really made, and the server must report the move that was meant.
"""

import json
import statistics
import sys
import tempfile
from collections import Counter

from playwright.sync_api import sync_playwright

from tables.engine.games import GAMES
from tests.support.browsing import PHONE, SETTLED, my_turn, state_of
from tests.support.programs import chromium
from tests.support.site import Site
from tests.support.touch import Finger

FEWEST = """async ({ wanted, legal, following }) => {
    const { tap } = await import("/static/board/picking.js");
    const cards = [...document.querySelectorAll("#hand .card")];
    const names = cards.map((card) => card.dataset.card);
    const rows = cards.map((card) => card.style.getPropertyValue("--up"));
    const tapped = ({ selected, pickedAlong }, card) => {
        const after = { selected: new Set(selected), pickedAlong: new Set(pickedAlong) };
        tap(after, card, { legal, following });
        return after;
    };
    const spelt = (some) => `${[...some].sort()}`;
    const seen = new Set();
    for (let reached = [[{ selected: new Set(), pickedAlong: new Set() }, []]]; reached.length; ) {
        for (const [choice, way] of reached) {
            const plays = (card) => spelt((choice.selected.has(card) ? choice : tapped(choice, card)).selected);
            const card = wanted.find((each) => plays(each) === spelt(wanted));
            if (card) return [...way, ["flick", card]];
        }
        reached = reached.flatMap(([choice, way]) => names.flatMap((first, from) => names.flatMap((last, to) => {
            if (to < from || rows[from] !== rows[to] || (to > from && choice.selected.has(first))) return [];
            const selected = new Set([...choice.selected, ...names.slice(from, to + 1)]);
            const after = to > from ? { selected, pickedAlong: new Set() } : tapped(choice, first);
            const key = `${spelt(after.selected)} ${spelt(after.pickedAlong)}`;
            if (seen.has(key)) return [];
            seen.add(key);
            return [[after, [...way, to > from ? ["sweep", first, last] : ["tap", first]]]];
        })));
    }
}"""


def gestures_by_deal(page, site, game):
    page.goto(f"{site.url}/?chosen={game}")
    page.tap("#play")
    page.wait_for_url("**/tables/*/")
    finger, counts, meant = Finger(page), Counter(), []
    while state := my_turn(page):
        with page.expect_response("**/hint/") as hint:
            page.evaluate("""fetch(`/api${location.pathname}hint/`, {
                method: "POST", headers: { "X-CSRFToken": document.cookie.match(/csrftoken=([^;]*)/)[1] } })""")
        wanted, turn = hint.value.json()["cards"], {"legal": state["you"]["legal"], "following": bool(state["top"])}
        page.evaluate(SETTLED)
        way = page.evaluate(FEWEST, turn | {"wanted": wanted}) if wanted else []
        for gesture, *names in way:
            getattr(finger, gesture)(*names)
        if wanted:
            meant.append(sorted(wanted))
        else:
            page.click("#pass")
        counts[state["deal"]] += len(way) or 1
        page.wait_for_selector(f"#table:not([data-turn='{state['turn']['id']}'])")
    deals = page.request.get(f"{site.url}/api/tables/{state_of(page)['id']}/record/").json()["deals"]
    assert [sorted(m["cards"]) for deal in deals for m in deal["moves"] if m["seat"] == 0 and m["cards"]] == meant
    return list(counts.values())


def main(deals, games):
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        for game in games or GAMES:
            counts = []
            while len(counts) < deals:
                context = browser.new_context(reduced_motion="reduce", **PHONE)
                counts += gestures_by_deal(context.new_page(), site, game)
                context.close()
            figures = {"deals": len(counts), "mean": round(statistics.fmean(counts), 1), "most": max(counts)}
            print(json.dumps({"game": game} | figures), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20, sys.argv[2:])
