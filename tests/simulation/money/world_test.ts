import assert from "node:assert/strict";
import { money } from "./world.ts";

/** Rare: a late fill before a lost peg, a gap just after another, a fill's price before a gap,
 * two agents' fills in one millisecond, a fill in a day's first, and a small move just before a pause. */
const RARE = [249, 331, 1222, 902, 4167, 577];
const SEEDS = [...Array.from({ length: 30 }, (_, index) => index + 1), ...RARE];
const WANTED = [
  "gaps across a window's start",
  "fills in BTC in a gap",
  "pegs lost in a gap",
  "holdings written off",
  "withdrawals",
  "sales of the owner's coins",
  "entries that bonded cancelled",
  "protective orders that it left meanwhile",
  "limits seen reached",
];

Deno.test("bonded's figures are the ledger's on fixed seeds, which reach the rare cases", async () => {
  const met = new Set<string>();
  for (const seed of SEEDS) {
    const { broken, tally } = await money.run(seed);
    assert.deepEqual(broken, [], `See it with: deno task simulate --world money --seed ${seed}`);
    for (const [what, times] of tally) if (times > 0) met.add(what);
  }
  assert.deepEqual(WANTED.filter((what) => !met.has(what)), []);
});

Deno.test("a seed replays exactly", async () => {
  assert.deepEqual((await money.run(4)).trace, (await money.run(4)).trace);
});

Deno.test("the ledger takes nothing from bonded but the simulator's types", () => {
  const folder = new URL("ledger/", import.meta.url);
  const foreign = [...Deno.readDirSync(folder)].flatMap(({ name }) =>
    Deno.readTextFileSync(new URL(name, folder)).match(/import [^;]* from "(?!\.\/)[^;]*/g) ?? []
  );
  assert.deepEqual(
    foreign.filter((line) => !/^import type .*exchange\/sim\/mod\.ts"$/.test(line)),
    [],
  );
});
