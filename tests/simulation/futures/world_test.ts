import assert from "node:assert/strict";
import { futures } from "./world.ts";

const RARE = [
  241, // A liquidation takes both the agent's share and the owner's.
  247, // An entry fills as it is cancelled, and its stop is needed at once.
  1724, // Fills come while an auto-deleveraging awaits its proof.
  2190, // Funding moves the liquidation price just past a trailing stop.
  4895, // A stranger's close is heard before the open.
  7809, // A modify is taken back in a gap, and the order then fills.
  3878, // A stop fires in a gap, and history shows its fill late.
  4962, // An entry crosses a liquidation whose proof lags.
  7497, // The power is cut as a market entry leaves, beside the stop of one that was lost.
  8026, // An entry fills in part as the position's stop fires.
  19410, // A stranger changes the margin of a position that is then closed.
  19795, // The power is cut as an entry fills, while another stop is on its way.
];
const SEEDS = [...Array.from({ length: 40 }, (_, index) => index + 1), ...RARE];
const WANTED = [
  "closings",
  "crashes",
  "fills that opened a long",
  "fills that opened a short",
  "funding payments",
  "fills that flipped a position",
  "forced orders: LIQUIDATION",
  "bypasses: an order with a forced id",
  "logs replayed",
  "positions that the owner held at the start",
  "funding beside the owner's other side",
  "fills that closed both shares: ADL",
  "fills that closed both shares: by hand",
  "liquidation fees shared",
];

Deno.test("every promise holds on fixed seeds of futures", async () => {
  const met = new Set<string>();
  for (const seed of SEEDS) {
    const { broken, tally } = await futures.run(seed);
    assert.deepEqual(broken, [], `See it with: deno task simulate --world futures --seed ${seed}`);
    for (const what of tally.keys()) met.add(what);
  }
  assert.deepEqual(WANTED.filter((what) => !met.has(what)), []);
});

Deno.test("a seed of futures replays exactly", async () => {
  assert.deepEqual((await futures.run(4)).trace, (await futures.run(4)).trace);
});
