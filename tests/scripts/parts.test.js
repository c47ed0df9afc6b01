import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { arranged, moved } from "../../tables/static/board/arranging.js";
import { fan, rowBreak } from "../../tables/static/board/fan.js";
import { labels } from "../../tables/static/board/labels.js";
import { tap as tapCard } from "../../tables/static/board/picking.js";
import { whyNot } from "../../tables/static/board/why_not.js";
import { beat } from "../../tables/static/play/auto_pass.js";
import { advice, canPass, canPlay, canQueue } from "../../tables/static/play/selection.js";

const { ruleSets } = JSON.parse(readFileSync(process.env.ENGINE_CASES, "utf8"));
const [, southern, northern] = ruleSets.map(({ rules }) => rules);
const PAGES = ["page.js", "forms.js", "appearance.js"];

test("no part touches the page on import, as there is none here", async () => {
  const ofTables = readdirSync("tables/static").map((folder) => `tables/static/${folder}/`);
  const folders = ["plumbing/static/site/", "accounts/static/accounts/", ...ofTables];
  const parts = folders.flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (name.endsWith(".js") && !PAGES.includes(name) ? folder + name : [])),
  );
  assert.ok(parts.length > 25);
  for (const part of parts) assert.ok(Object.keys(await import(`../../${part}`)).length, part);
});

const ofSizes = (sizes) => sizes.map((size) => Array.from({ length: size }, (_, n) => `${n}S`));
const groupsOf = (text) => text.split(" | ").map((group) => group.split(" "));
const tap = (model, card) =>
  tapCard(model, card, { legal: model.state.you.legal, following: Boolean(model.state.top) });

test("a fan stays in its room, in order, however the hand is grouped", () => {
  for (const groups of [[1], [8], [9], [13], [1, 2, 3, 3, 4], Array(13).fill(1)]) {
    for (const space of [
      { width: 61, room: 344, cut: rowBreak(ofSizes(groups), () => true) },
      { width: 58, room: 452, cut: 0 },
    ]) {
      const places = fan(ofSizes(groups), space);
      assert.equal(
        places.length,
        groups.reduce((sum, size) => sum + size),
      );
      for (const [n, { x, row }] of places.entries()) {
        assert.ok(x >= 0 && x + space.width <= space.room + 1);
        if (places[n - 1]?.row === row) assert.ok(x > places[n - 1].x);
      }
    }
  }
});

test("two rows break between combos, however uneven that leaves them", () => {
  const upper = (sizes) => rowBreak(ofSizes(sizes), () => true);
  assert.deepEqual([[8], [6, 7], [8, 5], [2, 9, 2], [1, 12]].map(upper), [0, 6, 8, 11, 1]);
});

test("a hand by rank keeps a rank in one row", () => {
  assert.equal(
    rowBreak(groupsOf("3S 4S 5S 6S 7S 9S 9C 9D JS QS KS AS 2S"), () => false),
    8,
  );
});

test("a card that is moved joins the group of the one whose place it takes", () => {
  const bySuit = arranged(["4H", "3S", "9H", "KS"], "suit", { suits: "SCDH" });
  assert.deepEqual(bySuit, groupsOf("3S KS | 4H 9H"));
  assert.deepEqual(moved(bySuit, "3S", 2), groupsOf("KS | 4H 3S 9H"));
  assert.deepEqual(moved(groupsOf("3S | 4H"), "4H", 0), groupsOf("4H 3S"));
});

test("the automatic pass takes as long as one of the player's own, and never most of a turn", () => {
  assert.deepEqual([beat([1000, 3000], 15_000, () => 0.5), beat([9000], 5000, () => 0.5)], [3000, 2500]);
});

test("labels keep the given name, and no two are the same", () => {
  assert.deepEqual(labels(["Nguyễn Thị Thu Hà", "An", ""]), ["Thị Thu Hà", "An", ""]);
  assert.deepEqual(labels(["Nguyễn Hải Yến", "Hải Yến"]), ["N. Hải Yến", "Hải Yến"]);
  assert.equal(new Set(labels(["abcdefXXXXXXXvwxyz", "abcdefYYYYYYYvwxyz"])).size, 2);
});

function answering(top, ...legal) {
  const you = { seat: 0, hand: [], barred: [], legal: legal.map((play) => play.split(" ")) };
  const seats = [{ name: "An" }, { name: "Bình" }];
  const state = { you, seats, turn: { id: 1, seat: 0 }, top: top && { seat: 1, cards: top.split(" ") } };
  return { state, rules: southern, online: true, selected: new Set(), pickedAlong: new Set() };
}

test("one tap picks the only answer that holds a card, and tapping its other card changes nothing", () => {
  const model = answering("4S 4C", "7S 7C", "9S 9D");
  for (const card of ["7S", "7C"]) {
    tap(model, card);
    assert.deepEqual([[...model.selected].sort(), canPlay(model)], [["7C", "7S"], true]);
  }
  tap(model, "9D");
  assert.deepEqual([...model.selected].sort(), ["9D", "9S"]);
  tap(model, "9D");
  assert.equal(model.selected.size, 0);
});

test("a tap that leaves one way to finish a lead picks the rest of it", () => {
  const model = answering(null, "5S", "6C", "7D", "5S 6C 7D");
  tap(model, "5S");
  assert.deepEqual([...model.selected], ["5S"]);
  tap(model, "7D");
  assert.deepEqual([...model.selected].sort(), ["5S", "6C", "7D"]);
});

test("nothing is sent twice in a turn, or offline, and a leader cannot pass", () => {
  const model = { ...answering("4S", "7S"), selected: new Set(["7S"]) };
  const allowed = (changes) => [canPlay, canPass, canQueue].map((may) => may({ ...model, ...changes }));
  assert.deepEqual(allowed({}), [true, true, false]);
  assert.deepEqual(allowed({ sentForTurn: 1 }), [false, false, false]);
  assert.deepEqual(allowed({ online: false }), [false, false, false]);
  assert.deepEqual(allowed({ state: answering(null, "7S").state }), [true, false, false]);
});

test("the advice says why a choice cannot be played", () => {
  const of = (cards) => advice({ ...answering("8S 8C", "9S 9D"), selected: new Set(cards.split(" ")) });
  const words = ["Pair ✓", "Too low to beat it.", "To beat: Pair", "Those cards are not a combo."];
  assert.deepEqual(["9S 9D", "4S 4C", "KS", "4S KS"].map(of), words);
});

test("in Northern it says so in that game's terms", () => {
  const of = (cards, top, suits, twos = true) => {
    const turn = { top: top.split(" "), follow: { suits, twos, one_suit: false }, barred: [["KH"]] };
    return whyNot(cards.split(" "), turn, northern);
  };
  assert.equal(of("9D", "7H", "H"), "Follow with hearts, or play a 2.");
  assert.equal(of("5H", "7H", "H"), "Too low to beat it.");
  assert.equal(of("9D 9H", "7S 7C", "SC"), "Follow with a black pair, or play as many 2s.");
  assert.equal(of("8S 8C 8H", "5S 5C 5D", "SCD"), "Follow with ♠ ♣ ♦, or play as many 2s.");
  assert.equal(of("6D 7D 8D", "3H 4H 5H", "H", false), "Follow with a straight in hearts.");
  assert.equal(of("9S 9H", "7S 7C", "SC"), "A pair must be of one colour, unless it is of 2s.");
  assert.equal(of("6D 7D 8H", "3H 4H 5H", "H"), "A straight must be all of one suit.");
  assert.match(of("KH", "7H", "H"), /cannot finish on a 2/);
});
