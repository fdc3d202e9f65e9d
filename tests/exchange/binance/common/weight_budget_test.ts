import assert from "node:assert/strict";
import { type Spender, WeightBudget } from "../../../../exchange/binance/common/weight_budget.ts";

const used = (weight: number) => ({ "x-mbx-used-weight-1m": String(weight) });

function budgetAt(now: number) {
  const time = { now };
  const budget = new WeightBudget(() => time.now, 6_000);
  const drain = (spender: Spender) => {
    let spent = 0;
    while (budget.trySpend(spender, 10)) spent += 10;
    return spent;
  };
  return { time, budget, drain };
}

Deno.test("own reads get half of a window and bots 30%, whichever comes first", () => {
  const { time, drain } = budgetAt(90_000);
  assert.deepEqual([drain("relay"), drain("prompt")], [1_800, 3_000]);
  time.now = 119_999;
  assert.deepEqual([drain("relay"), drain("prompt")], [0, 0]);
  time.now = 120_000;
  assert.deepEqual([drain("prompt"), drain("relay")], [3_000, 1_800]);
});

Deno.test("beside an endless sweep, steady prompt reads never wait and the half is used", () => {
  for (const [promptEvery2s, settledFromMs] of [[10, 0], [50, 0], [85, 60_000]] as const) {
    const { time, budget, drain } = budgetAt(0);
    for (let minute = 0; minute < 5; minute++) {
      let spent = 0;
      for (let tick = 0; tick < 30; tick++, time.now += 2_000) {
        spent += drain("leisurely");
        if (budget.trySpend("prompt", promptEvery2s)) spent += promptEvery2s;
        else assert.ok(time.now < settledFromMs, `${promptEvery2s} waited at ${time.now}`);
      }
      assert.ok(spent > 2_600 && spent <= 3_000, `spent ${spent}`);
    }
  }
});

Deno.test("when another program uses the address's weight, bots lose their share first", () => {
  const { budget, drain } = budgetAt(60_000);
  budget.hear(used(4_000), 60_000);
  assert.deepEqual([drain("relay"), drain("prompt")], [0, 1_400]);
});

Deno.test("a count from the window before is not held against this one", () => {
  const { budget, drain } = budgetAt(60_010);
  budget.hear(used(5_900), 59_990);
  assert.equal(drain("prompt"), 3_000);
});

Deno.test("a restart in mid-sweep does not sweep the same window again, yet can boot", () => {
  const before = budgetAt(90_000);
  const swept = before.drain("leisurely");
  const { budget, drain } = budgetAt(90_000);
  budget.inherit(used(swept));
  assert.deepEqual([drain("leisurely"), drain("prompt")], [0, 3_000 - swept]);
});

Deno.test("the limits that the exchange states replace the usual one, and all must hold", () => {
  const { time, budget, drain } = budgetAt(0);
  budget.spend("prompt", 100);
  budget.adopt([
    { interval: "MINUTE", intervalNum: 1, limit: 1_200 },
    { interval: "SECOND", intervalNum: 10, limit: 600 },
  ]);
  assert.equal(drain("prompt"), 300);
  time.now = 10_000;
  assert.equal(drain("prompt"), 200);
});

Deno.test("steady readings of the settings come out of the bots' share, and not of the audit's", () => {
  const { time, budget, drain } = budgetAt(60_000);
  assert.deepEqual([budget.trySpend("settings", 1_000), drain("prompt")], [true, 3_000]);
  time.now = 120_000;
  assert.equal(drain("relay"), 1_400);
  assert.deepEqual([budget.trySpend("settings", 1_000), drain("prompt")], [true, 3_000]);
});
