// The browser's own reading of cards, against what the engine says in the file that test_scripts.py writes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { sorted } from "../../tables/static/board/cards.js";
import { grouped, kindOf } from "../../tables/static/board/combos.js";
import { hasProfile } from "../../tables/static/board/labels.js";
import { isConsistent } from "../../tables/static/shuffle/shuffle.js";

const { ruleSets, records, profiles } = JSON.parse(readFileSync(process.env.ENGINE_CASES, "utf8"));

for (const { name, rules, kinds, hands } of ruleSets) {
  test(`${name}: a set of cards is the kind of combo that the engine says, or none`, () => {
    assert.equal(new Set(kinds.map(([, kind]) => kind)).size, 1 + new Set(rules.shapes.map(({ kind }) => kind)).size);
    for (const [cards, kind] of kinds) assert.equal(kindOf(cards, rules), kind, cards.join(" "));
  });

  test(`${name}: a hand sorts as the engine ranks it, and is grouped whole into its own combos`, () => {
    for (const { weakestFirst, combos } of hands) {
      assert.deepEqual(sorted([...weakestFirst].reverse(), rules), weakestFirst);
      const groups = grouped(weakestFirst, rules);
      assert.deepEqual(sorted(groups.flat(), rules), weakestFirst);
      for (const group of groups.slice(1)) assert.ok(combos.includes([...group].sort().join()), group.join(" "));
    }
  });
}

test("the engine's shuffles are borne out, and one with two hands swapped is not", () => {
  for (const record of records) {
    const [first, second, ...others] = record.hands;
    assert.deepEqual([record, { ...record, hands: [second, first, ...others] }].map(isConsistent), [true, false]);
  }
});

test("a name is linked where the server would link it", () => {
  for (const [name, linked] of Object.entries(profiles)) assert.equal(hasProfile(name), linked, name);
});
