import assert from "node:assert/strict";
import { trading } from "./world.ts";

/** Rare: an id reused after a new bond, false wipes, a fill like a transfer, a leg that stays unknown,
 * and a `resume` before the exchange is reached. */
const ONCE_BROKEN = [940, 954, 1356, 2164, 2249, 3281, 4304, 5469, 4380, 7120, 7312];
const SEEDS = [...Array.from({ length: 150 }, (_, index) => index + 1), ...ONCE_BROKEN];

Deno.test("every promise holds on fixed seeds, which between them meet every kind of trouble", async () => {
  const met = new Set<string>();
  for (const seed of SEEDS) {
    const { broken, tally } = await trading.run(seed);
    assert.deepEqual(broken, [], `See it with: deno task simulate --seed ${seed}`);
    for (const [what, times] of tally) if (times > 0) met.add(what);
  }
  const wanted = ["bypasses", "runs with no bypass", "crashes", "clock jumps", "answers UNKNOWN"];
  assert.deepEqual(wanted.filter((what) => !met.has(what)), []);
});

Deno.test("a seed replays exactly", async () => {
  for (const seed of [4, 167]) {
    assert.deepEqual((await trading.run(seed)).trace, (await trading.run(seed)).trace);
  }
});
