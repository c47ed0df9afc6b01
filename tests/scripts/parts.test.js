import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { fan } from "../../tables/static/board/fan.js";
import { labels } from "../../tables/static/board/labels.js";
import { advice, canPass, canPlay, canQueue, tap } from "../../tables/static/play/selection.js";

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

test("a fan stays in its room, in order, however the hand is grouped", () => {
  for (const groups of [[1], [8], [9], [13], [1, 2, 3, 3, 4], Array(13).fill(1)]) {
    for (const space of [
      { width: 61, room: 344, rows: 2 },
      { width: 58, room: 452, rows: 1 },
    ]) {
      const places = fan(groups, space);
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

test("two rows break between combos", () => {
  const upper = (groups) => fan(groups, { width: 61, room: 344, rows: 2 }).filter(({ row }) => row === "upper").length;
  assert.deepEqual([upper([8]), upper([13]), upper([6, 7]), upper([8, 5])], [0, 7, 6, 8]);
});

test("labels keep the given name, and no two are the same", () => {
  assert.deepEqual(labels(["Nguyễn Thị Thu Hà", "An", ""]), ["Thị Thu Hà", "An", ""]);
  assert.deepEqual(labels(["Nguyễn Hải Yến", "Hải Yến"]), ["N. Hải Yến", "Hải Yến"]);
  assert.equal(new Set(labels(["abcdefXXXXXXXvwxyz", "abcdefYYYYYYYvwxyz"])).size, 2);
});

function answering(top, ...legal) {
  const you = { seat: 0, hand: [], legal: legal.map((play) => play.split(" ")) };
  const seats = [{ name: "An" }, { name: "Bình" }];
  const state = { you, seats, turn: { id: 1, seat: 0 }, top: top && { seat: 1, cards: top.split(" ") } };
  return { state, rules: { pairRuns: [3] }, online: true, selected: new Set(), pickedAlong: new Set() };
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
