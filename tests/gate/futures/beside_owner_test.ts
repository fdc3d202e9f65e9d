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

const TRAILS = {
  "from the start": { type: "STOP_LOSS" },
  "from a price on": { type: "TAKE_PROFIT", stopPrice: Decimal.of(2050) },
};
for (const [name, terms] of Object.entries(TRAILS)) {
  Deno.test(`a stop that trails ${name} keeps its level when it is cut`, async () => {
    await using day = await shared();
    const [{ agent }] = day.records("decision");
    const sale = { symbol: ETH, side: "SELL", reduceOnly: true, quantity: Decimal.ONE };
    await day.run(day.gateway.place({ agent, intent: { ...sale, ...terms, trailingDelta: 500 } }));
    await day.price(2200);
    await day.price(2150);
    await day.sell("0.1");
    await day.price(2100);
    assert.equal(day.held(), "10.9");
    await day.price(2089);
    assert.equal(day.held(), "10");
    await day.replays();
  });
}

Deno.test("exits at the market, one after another, pass a target that is being cut", async () => {
  await using day = await shared();
  const { clientOrderId: id } = await day.sell("1", limitAt(2100));
  const exit = { symbol: ETH, side: "SELL", type: "MARKET", quantity: "0.1" };
  await day.run((async () => {
    for (let sent = 0; sent < 9; sent++) {
      assert.equal(outcomeOf(await day.agent("place_order", exit)), "PLACED");
    }
  })());
  await day.settle(3_000);
  assert.deepEqual(resting(day), ["0.1 at 2100"]);
  const { quantity, explanation } = await day.call("get_order", { id });
  assert.deepEqual([quantity, /lowered since/.test(explanation)], ["0.1", true]);
});

Deno.test("a close passes a target that got no answer", async () => {
  await using day = await shared();
  day.simulator.inject({ on: "order.place", effect: "error", code: -1008 });
  await day.sell("1", limitAt(2100));
  await day.call("close_position", { symbol: ETH });
  assert.equal(day.held(), "10");
});

Deno.test("an exit at the market that is lost leaves the agent's stop", async () => {
  await using day = await shared();
  await day.sell("1", stopAt(1900));
  day.simulator.inject({ on: "order.place", effect: "hang", acts: false });
  await day.sell("1");
  assert.deepEqual([day.stops(), day.records("cancel")], [["SELL 1 at 1900"], []]);
});

Deno.test("a replacement that would reach the owner's part leaves the old exit", async () => {
  await using day = await shared();
  await day.sell("0.5", limitAt(2100));
  const { clientOrderId } = await day.sell("0.5", limitAt(2090));
  const more = { symbol: ETH, side: "SELL", quantity: "0.6", ...limitAt(2090) };
  assert.equal(outcomeOf(await day.call("replace_order", { clientOrderId, ...more })), "FAILED");
  assert.deepEqual(resting(day), ["0.5 at 2100", "0.5 at 2090"]);
});
