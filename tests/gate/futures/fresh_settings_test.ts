import assert from "node:assert/strict";
import { ETH, futuresDay, outcomeOf } from "../../support/futures_day.ts";

const SLOW = { effect: "delay", ms: 2_500 };
const UNREADABLE = { effect: "garble" };

function raiseUnheard({ core }) {
  core.conditions.stream = "silent";
  core.setLeverage(ETH, 100);
}

/** When each reading of the leverage is asked for, from now on. */
function readings({ gateway: { session: { exchange } }, clock }): number[] {
  const [times, read] = [[] as number[], exchange.marginSettings.bind(exchange)];
  exchange.marginSettings = () => (times.push(clock.now()), read());
  return times;
}

/** How long the order waits for its verdict. */
async function waitOf(day, send: () => Promise<object>): Promise<number> {
  const began = day.clock.now();
  let waitMs = NaN;
  const off = day.journal.listen(({ type }) => {
    if (type === "decision") waitMs = day.clock.now() - began;
  });
  assert.partialDeepStrictEqual(await send(), { status: "PLACED" });
  off();
  return waitMs;
}

for (const fault of [SLOW, UNREADABLE]) {
  Deno.test(`no entry is made while the leverage cannot be read: ${fault.effect}`, async () => {
    await using day = await futuresDay("stop loss 4%");
    await day.buy("0.1");
    await day.sell("0.1");
    await day.settle(2_000);
    raiseUnheard(day);
    day.simulator.inject({ on: "symbolConfig", times: 3, ...fault });
    const denial = { status: "DENIED", clause: "positionsKnown", retry: "later" };
    assert.partialDeepStrictEqual(await day.buy("0.5"), denial);
    assert.equal((await day.buy("0.5")).status, "DENIED");
    assert.equal(day.held(), "0");
  });
}

for (
  const [what, hedgeMode, side, more] of [
    ["an addition", false, "buy", {}],
    ["a flip", false, "sell", {}],
    ["a new side", true, "sell", { positionSide: "SHORT" }],
  ] as const
) {
  Deno.test(`${what} is not made at a leverage that was raised unheard`, async () => {
    await using day = await futuresDay("", { hedgeMode });
    await day.buy("0.1");
    await day.settle(3_000);
    raiseUnheard(day);
    assert.equal(outcomeOf(await day[side](hedgeMode ? "0.1" : "0.5", more)), "DENIED halted");
    assert.deepEqual(day.findings(), ["RECONFIGURED"]);
  });
}

Deno.test("an exit neither waits for the leverage nor asks for it, and the state stays open", async () => {
  await using day = await futuresDay();
  await day.buy("1");
  await day.settle(4_000);
  assert.equal(day.gateway.state().state, "OPEN");
  day.simulator.inject({ on: "symbolConfig", times: 9, ...SLOW });
  const asked = readings(day);
  for (const more of [{}, { reduceOnly: true }, { quantity: undefined, quoteOrderQty: "400" }]) {
    assert.equal(await waitOf(day, () => day.sell("0.2", more)), 0);
  }
  assert.deepEqual(asked, []);
  assert.equal(outcomeOf(await day.sell("1")), "DENIED positionsKnown");
  assert.equal(day.gateway.state().state, "OPEN");
  assert.equal(await waitOf(day, () => day.sell("0.4")), 0);
});

Deno.test("an entry that finds the reading ageing is sent first, and the next reading after it", async () => {
  await using day = await futuresDay();
  await day.buy("0.1");
  await day.settle(4_000);
  await day.buy("0.1");
  await day.settle(1_500);
  const asked = readings(day);
  const { at } = await day.buy("0.1");
  assert.equal(asked.length, 1);
  assert.ok(asked[0]! > Date.parse(at) + 5);
});

Deno.test("check_order reads the leverage as an order would", async () => {
  await using day = await futuresDay();
  await day.settle(4_000);
  const order = { symbol: ETH, side: "BUY", type: "MARKET", quantity: "1" };
  assert.equal((await day.call("check_order", order)).status, "WOULD_ALLOW");
});

Deno.test("a failing read is not asked again for every entry, and entries go on once it works", async () => {
  await using day = await futuresDay();
  await day.settle(4_000);
  day.simulator.inject({ on: "symbolConfig", effect: "error", code: -1102 });
  const asked = readings(day);
  for (let n = 0; n < 5; n++) assert.equal((await day.buy("0.1")).status, "DENIED");
  assert.equal(asked.length, 1);
  await day.settle(1_500);
  assert.equal((await day.buy("0.1")).status, "PLACED");
});

for (const everyMs of [300, 1_000, 1_200]) {
  Deno.test(`an agent that enters every ${everyMs} ms never waits, within the weight`, async () => {
    await using day = await futuresDay("allow symbols ETHUSDT, BTCUSDT, BNBUSDT, DOGEUSDT");
    await day.buy("0.02");
    const [asked, began] = [readings(day), day.clock.now()];
    for (let due = began; due < began + 130_000; due += everyMs) {
      await day.settle(Math.max(due - day.clock.now(), 0));
      assert.equal(await waitOf(day, () => day.buy("0.02")), 0, `at ${due - began} ms`);
    }
    assert.equal(day.simulator.traffic.throttled, 0);
    assert.ok(asked.length <= 110, `${asked.length} readings`);
    await day.settle(2_000);
    const busy = asked.length;
    await day.settle(10_000);
    assert.ok(asked.length <= busy + 1, "Only polls read while nobody trades");
  });
}
