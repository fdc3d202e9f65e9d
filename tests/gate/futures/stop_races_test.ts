import assert from "node:assert/strict";
import { ETH, futuresDay, limitAt, outcomeOf } from "../../support/futures_day.ts";

const forced = (day) => day.core.orders().filter(({ force }) => force).length;

Deno.test("a flip whose position a stop has just closed does not open all of its size", async () => {
  await using day = await futuresDay("max order 2_100 USD; stop loss 5%", {
    conditions: { eventLagMs: 200 },
  });
  await day.buy("1");
  await day.settle();
  day.core.setPrice(ETH, "1890");
  const flip = await day.sell("2");
  await day.settle();
  assert.equal(day.held(), "0");
  assert.equal(flip.status, "FAILED");
});

Deno.test("a flip under a stop ends with a stop on the other side", async () => {
  await using day = await futuresDay("max order 2_100 USD; stop loss 5%");
  await day.buy("1");
  assert.equal(outcomeOf(await day.sell("2")), "PLACED");
  await day.settle();
  assert.deepEqual([day.held(), day.stops()], ["-1", ["BUY 1 at 2100"]]);
});

Deno.test("a flip that the exchange refuses leaves the position its stop", async () => {
  await using day = await futuresDay("stop loss 5%");
  await day.buy("1");
  day.simulator.inject({ on: "order.place", effect: "error", code: -2019 });
  assert.equal((await day.sell("2")).status, "FAILED");
  await day.settle();
  assert.deepEqual([day.held(), day.stops()], ["1", ["SELL 1 at 1900"]]);
});

Deno.test("under cross margin the other side is no hedge, since its own stop may take it first", async () => {
  await using day = await futuresDay("margin cross; max leverage 25x; stop loss 5%", {
    wallet: "200",
    hedgeMode: true,
  });
  assert.equal(outcomeOf(await day.buy("1", { positionSide: "LONG" })), "PLACED");
  assert.equal(outcomeOf(await day.sell("1", { positionSide: "SHORT" })), "DENIED stopLoss");
  assert.equal(outcomeOf(await day.sell("0.5", { positionSide: "SHORT" })), "PLACED");
  day.slide(2_000, 2_110);
  day.slide(2_110, 1_880);
  assert.deepEqual([forced(day), day.core.positions()], [0, []]);
});

Deno.test("under cross margin too, a stop stays ahead of a liquidation price that funding moves", async () => {
  await using day = await futuresDay("margin cross; max leverage 25x; stop loss 5%", {
    wallet: "120",
  });
  assert.equal(outcomeOf(await day.buy("1")), "PLACED");
  day.core.settleFunding(ETH, "0.0075");
  await day.settle(3_000);
  day.slide(2_000, 1_880);
  assert.deepEqual([forced(day), day.held()], [0, "0"]);
});

Deno.test("a trailing stop that arrives after a fall is not left beyond the liquidation price", async () => {
  await using day = await futuresDay("max leverage 28x; stop loss 3% trailing");
  const entry = day.buy("1");
  const stop = day.core.subscribe(({ execution }) => {
    if (execution?.trade) day.clock.after(0, () => (stop(), day.core.setPrice(ETH, "1990")));
  });
  await entry;
  day.slide(1_990, 1_900);
  assert.deepEqual([forced(day), day.held()], [0, "0"]);
});

Deno.test("a trailing stop does not trail from a mark price of before its entry", async () => {
  await using day = await futuresDay("max leverage 28x; stop loss 3% trailing");
  await day.settle(100);
  day.core.setPrice(ETH, "2080");
  await day.sell("1");
  await day.settle(6_000);
  assert.deepEqual([day.held(), day.stops()], ["-1", ["BUY 1 at 2142.4"]]);
});

Deno.test("an entry just after a jump shows no loss at the mark price from before it", async () => {
  await using day = await futuresDay("max loss 50 USD per day else close");
  await day.settle(100);
  day.core.setPrice(ETH, "2080");
  await day.buy("1");
  await day.settle(3_000);
  assert.deepEqual([day.held(), day.records("limit_reached")], ["1", []]);
});

Deno.test("near its liquidation a position may be gone, so all of a flip is an entry", async () => {
  await using day = await futuresDay("max order 2_100 USD; max leverage 20x");
  await day.buy("1");
  await day.price(1950);
  assert.equal(outcomeOf(await day.sell("2")), "DENIED maxNotionalUsd");
  await day.price(1990);
  assert.equal(outcomeOf(await day.sell("2")), "PLACED");
});

Deno.test("a resting entry's stop stays ahead of the liquidation of the position that it joins", async () => {
  await using day = await futuresDay("max leverage 28x; stop loss 3%");
  await day.buy("0.1", limitAt(1960));
  assert.deepEqual(day.stops(), ["SELL 0.1 at 1901.2"]);
  await day.buy("1");
  await day.settle();
  assert.equal(day.stops().length, 2);
  await day.run(day.stop());
  day.slide(2000, 1880);
  assert.deepEqual([day.held(), forced(day)], ["0", 0]);
});

Deno.test("an entry that fills far from the last mark price has its stop at once", async () => {
  await using day = await futuresDay("stop loss 5%");
  await day.buy("0.1");
  await day.settle();
  day.core.setPrices(ETH, { last: "1950" });
  await day.buy("0.9");
  assert.deepEqual(day.stops(), ["SELL 0.1 at 1900", "SELL 1 at 1857.25"]);
  await day.price(1950);
  assert.deepEqual(day.stops(), ["SELL 1 at 1857.25"]);
});

Deno.test("no entry follows a reply that does not confirm the leverage or the margin mode", async () => {
  for (const on of ["leverage.set", "marginType.set"]) {
    await using day = await futuresDay();
    day.simulator.inject({ on, effect: "delay", ms: 1, acts: false });
    assert.deepEqual([(await day.buy("1")).status, day.held()], ["FAILED", "0"]);
  }
});

Deno.test("a stop that has fired unheard is not followed by a sale of the owner's share", async () => {
  await using day = await futuresDay("stop loss 5%");
  await day.buy("1");
  await day.run(day.owner("halt_manual"));
  await day.settle();
  day.core.place({ symbol: ETH, side: "BUY", type: "MARKET", quantity: "1" });
  await day.settle(3_000);
  await day.run(day.owner("resume"));
  await day.settle(3_000);
  day.simulator.disturbStreams("mute", ["user"]);
  day.core.setPrice(ETH, "1890");
  await day.settle(30_000);
  assert.equal(day.held(), "1");
});

Deno.test("a lost limit entry that could fill at once has the mandate's stop, and no tighter", async () => {
  await using day = await futuresDay(
    "margin cross; max leverage 50x; max order 500_000 USD; stop loss 5%",
  );
  day.simulator.inject({ on: "order.place", effect: "error", code: -1007 });
  await day.buy("60", limitAt(2050));
  assert.deepEqual(day.stops(), ["SELL 60 at 1900"]);
});

Deno.test("a trailing stop that meets a crash on its way is not waited for", async () => {
  await using day = await futuresDay("margin cross; stop loss 3% trailing");
  const off = day.journal.listen(({ type }) => {
    if (type !== "own_order") return;
    day.core.setPrice(ETH, "1800");
    off();
  });
  await day.buy("1");
  await day.settle(1_200);
  assert.deepEqual([day.held(), day.stops()], ["0", []]);
});

Deno.test("a short's stop is given time to fire, whatever stop-limit rests beyond it", async () => {
  await using day = await futuresDay("stop loss 2%");
  await day.sell("1");
  await day.settle();
  await day.buy("1", { type: "STOP", stopPrice: "2070", price: "2090", reduceOnly: true });
  await day.settle(3_000);
  day.core.conditions.stream = "silent";
  day.core.setPrice("ETHUSDT", "2045");
  await day.settle(1_900);
  assert.deepEqual(day.records("own_order").map(({ purpose }) => purpose), ["stop"]);
});

Deno.test("an entry that fills in part behind another resting one is stopped before a liquidation", async () => {
  await using day = await futuresDay("max leverage 28x; stop loss 3%");
  await day.buy("1", limitAt(1990));
  await day.buy("1", limitAt(1950));
  await day.settle();
  await day.run(day.stop());
  day.slide(2000, 1951);
  day.core.fill(day.core.openOrders()[0], "0.05");
  for (let mark = 1950; mark > 1900; mark--) day.core.setPrices(ETH, { mark: `${mark}` });
  assert.deepEqual([day.held(), forced(day)], ["0", 0]);
});

Deno.test("what is left of a flipped position bears only its part of the flip's fee", async () => {
  await using day = await futuresDay("max leverage 20x; stop loss 3%");
  await day.sell("8");
  assert.equal((await day.buy("9")).status, "PLACED");
  await day.settle(300_000);
  await day.sell("0.9");
  await day.settle(5_000);
  await day.price(1980);
  assert.deepEqual([day.held(), day.stops()], ["0.1", ["SELL 0.1 at 1940"]]);
});
