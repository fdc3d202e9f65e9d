// An agent's orders, on a symbol where the owner has opened a position by hand.
import assert from "node:assert/strict";
import { Decimal } from "../../../exchange/mod.ts";
import { ETH, futuresDay, limitAt, outcomeOf, stopAt } from "../../support/futures_day.ts";

async function byHand(day, ...trades: [side: string, quantity: string][]) {
  await day.run(day.owner("halt_manual"));
  await day.settle();
  for (const [side, quantity] of trades) {
    day.core.place({ symbol: ETH, side, type: "MARKET", quantity });
    await day.settle();
  }
  await day.run(day.owner("resume"));
}

/** The agent has 1 ETH, and the owner 10. */
async function shared(lines = "") {
  const day = await futuresDay(lines);
  await day.buy("1");
  await byHand(day, ["BUY", "10"]);
  return day;
}

const resting = (day) =>
  day.core.openOrders().map(({ quantity, price }) => `${quantity} at ${price}`);

Deno.test("exits that are sent together close no more than the agent's part", async () => {
  await using day = await shared();
  const exit = { symbol: ETH, side: "SELL", type: "MARKET", quantity: "1" };
  const replies = await day.run(Promise.all([1, 2, 3].map(() => day.agent("place_order", exit))));
  assert.deepEqual(replies.map(outcomeOf), ["PLACED", "FAILED", "FAILED"]);
  assert.equal(day.held(), "10");
  await day.replays();
});

Deno.test("a target and a stop may each be for all of the agent's part, but only one of each", async () => {
  await using day = await shared();
  const outcomes = [];
  for (const terms of [limitAt(2100), limitAt(2110), stopAt(1900), stopAt(1890)]) {
    outcomes.push(outcomeOf(await day.sell("1", terms)));
  }
  assert.deepEqual(outcomes, ["PLACED", "FAILED", "PLACED", "FAILED"]);
  await day.price(2200);
  assert.deepEqual([day.held(), day.stops()], ["10", []]);
});

for (const lines of ["", "stop loss 10%"]) {
  Deno.test(`resting exits give way to one at the market, under "${lines}"`, async () => {
    await using day = await shared(lines);
    const { clientOrderId } = await day.sell("1", limitAt(2100));
    await day.sell("1", stopAt(1900));
    assert.equal(outcomeOf(await day.sell("0.4")), "PLACED");
    await day.settle();
    assert.deepEqual(resting(day), ["0.6 at 2100"]);
    assert.deepEqual(day.stops(), [...lines ? ["SELL 0.6 at 1800"] : [], "SELL 0.6 at 1900"]);
    await day.call("cancel_order", { clientOrderId });
    assert.deepEqual(resting(day), []);
    await day.price(1850);
    assert.deepEqual([day.held(), day.stops()], ["10", []]);
    await day.replays();
  });
}

const tooMuch = { quantity: Decimal.of(3), reduceOnly: true };
const EARLIER_EXITS = {
  "for the whole position": [{ closePosition: true, stopPrice: Decimal.of(1900) }, "at 1900"],
  "for too much": [{ ...tooMuch, stopPrice: Decimal.of(1900) }, "at 1900"],
  "that trails": [{ ...tooMuch, trailingDelta: 200 }, "trailing 2"],
  "that takes a profit": [
    { ...tooMuch, type: "TAKE_PROFIT", stopPrice: Decimal.of(2100) },
    "at 2100",
  ],
} as const;
for (const [name, [terms, level]] of Object.entries(EARLIER_EXITS)) {
  Deno.test(`an earlier exit ${name} is cut to the agent's part`, async () => {
    await using day = await futuresDay();
    await day.buy("1");
    const [{ agent }] = day.records("decision");
    const intent = { symbol: ETH, side: "SELL", type: "STOP_LOSS", ...terms };
    assert.equal(outcomeOf(await day.run(day.gateway.place({ agent, intent }))), "PLACED");
    await byHand(day, ["BUY", "10"]);
    await day.settle();
    assert.deepEqual([day.held(), day.stops()], ["11", [`SELL 1 ${level}`]]);
    await day.replays();
  });
}

for (const side of ["BUY", "SELL"]) {
  Deno.test(`a resting entry and its stop are cancelled once the owner has opened by a ${side}`, async () => {
    await using day = await futuresDay("stop loss 5%");
    await day.buy("1", limitAt(1950));
    await byHand(day, [side, "2"]);
    await day.settle();
    assert.deepEqual([resting(day), day.stops()], [[], []]);
    await day.replays();
  });
}

Deno.test("an entry just after the halt meets a position that a silent stream has hidden", async () => {
  await using day = await futuresDay();
  day.simulator.disturbStreams("mute", ["user"]);
  await byHand(day, ["BUY", "2"]);
  assert.match(outcomeOf(await day.buy("1")), /^DENIED (positionsKnown|symbolInUse)$/);
  assert.equal(day.held(), "2");
});

Deno.test("what the owner closes beside a stop is soon taken off that stop", async () => {
  await using day = await futuresDay("stop loss 5%");
  await day.buy("1");
  await byHand(day, ["SELL", "0.4"], ["BUY", "2"]);
  await day.settle(100);
  assert.deepEqual(day.stops(), ["SELL 0.6 at 1900"]);
  await day.replays();
});
