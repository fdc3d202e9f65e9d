// Protection while an entry has filled, and the book does not have its fills.
import assert from "node:assert/strict";
import { Decimal } from "../../../exchange/mod.ts";
import { ETH, futuresDay, limitAt } from "../../support/futures_day.ts";

const IOC = { timeInForce: "IOC" };

/** The entry's fill is heard, and waits behind a liquidation that is not proved yet. */
async function behindLiquidation(lines: string, more = {}, fillsAt = "2000") {
  const day = await futuresDay(lines, {
    quirks: { liquidationEventsSaySo: false },
    conditions: { evidenceLagMs: 15_000 },
  });
  await day.buy("1");
  await day.settle();
  for (const stop of day.core.openAlgos()) day.core.expireAlgo(stop);
  day.core.conditions.eventLagMs = 200;
  day.core.setPrice(ETH, "1600");
  day.core.setPrice(ETH, fillsAt);
  assert.equal((await day.buy("0.5", more)).status, "PLACED");
  return day;
}

/** From now on only replies tell of anything, and history is half a minute behind. */
async function deaf(lines: string, beforehand?: (day) => Promise<unknown>) {
  const day = await futuresDay(lines);
  await beforehand?.(day);
  await day.settle(3_000);
  Object.assign(day.core.conditions, { stream: "silent", historyLagMs: 30_000 });
  return day;
}

async function holdFrom1900(day) {
  await day.price(1900);
  await day.buy("1");
  await day.price(2000);
}

const sales = (day) =>
  day.records("own_order").filter(({ order }) => order.intent.type === "MARKET")
    .map(({ order }) => `${order.intent.quantity}`);

Deno.test("a market entry has its stop at once, from the mark price of its decision", async () => {
  await using day = await deaf("stop loss 5%");
  const entry = day.buy("1");
  const off = day.core.subscribe(({ execution }) => {
    if (execution?.trade) day.clock.after(0, () => (off(), day.core.setPrice(ETH, "1910")));
  });
  await entry;
  assert.deepEqual(day.stops(), ["SELL 1 at 1900"]);
  await day.price(1890);
  assert.equal(day.held(), "0");
  await day.endsWell();
  await day.replays();
});

Deno.test("a short's limit that fills at once has its stop from the market, not from its limit", async () => {
  await using day = await deaf("stop loss 5%");
  await day.sell("1", limitAt(1910, IOC));
  await day.settle(7_000);
  assert.deepEqual(day.stops(), ["BUY 1 at 2100"]);
  await day.replays();
});

Deno.test("an entry that fills in part has a stop for that part", async () => {
  await using day = await deaf("stop loss 5%");
  day.core.setBook(ETH, { levels: ["0.4"] });
  await day.buy("1", limitAt(2090, IOC));
  await day.settle(7_000);
  assert.deepEqual([day.held(), day.stops()], ["0.4", ["SELL 0.4 at 1900"]]);
  await day.replays();
});

Deno.test("a fill that has been heard gives the stop its price", async () => {
  await using day = await behindLiquidation("stop loss 5%", limitAt(2095, IOC), "2010");
  await day.settle(3_000);
  assert.ok(day.stops().includes("SELL 0.5 at 1909.5"), day.stops().join());
  await day.price(1985);
  assert.equal(day.held(), "0.5");
  await day.replays();
});

Deno.test("a mark price from before the fill sells nothing", async () => {
  await using day = await behindLiquidation("stop loss 2%", {}, "2080");
  await day.settle(5_000);
  assert.deepEqual([day.held(), sales(day)], ["0.5", []]);
  await day.replays();
});

Deno.test("an entry that is past its stop before it has one is closed, once", async () => {
  await using day = await deaf("stop loss 5%", holdFrom1900);
  day.simulator.inject({ on: "algoOrder.place", effect: "error", code: -2021, times: 2 });
  const entry = day.buy("0.5");
  await day.settle(100);
  day.core.setPrice(ETH, "1890");
  await entry;
  await day.settle(8_000);
  assert.deepEqual([day.held(), sales(day)], ["1", ["0.5"]]);
  await day.replays();
});

Deno.test("a sale that is heard of before its entry's fill is not sent again", async () => {
  await using day = await deaf("stop loss 5%", holdFrom1900);
  day.simulator.inject({ on: "algoOrder.place", effect: "error", code: -2021, times: 2 });
  const entry = day.buy("0.5");
  await day.settle(100);
  day.core.conditions.stream = "live";
  day.core.setPrice(ETH, "1890");
  await entry;
  await day.settle(60_000);
  assert.deepEqual([day.held(), sales(day)], ["1", ["0.5"]]);
  await day.replays();
});

Deno.test("the stop of what is held is put back meanwhile", async () => {
  await using day = await deaf("stop loss 5%", (day) => day.buy("1"));
  const [stop] = day.core.openAlgos();
  await day.buy("0.5");
  day.core.conditions.stream = "live";
  day.core.expireAlgo(stop);
  await day.settle(2_000);
  assert.deepEqual(day.stops(), ["SELL 0.5 at 1900", "SELL 1 at 1900"]);
  await day.replays();
});

Deno.test("the agent's own stop is placed meanwhile, and only once", async () => {
  await using day = await behindLiquidation("max risk 5000 USD", { stopLoss: "1950" });
  await day.settle(3_000);
  assert.deepEqual(day.stops(), ["SELL 0.5 at 1950"]);
  await day.endsWell("FORCED");
  assert.deepEqual(day.stops(), ["SELL 0.5 at 1950"]);
  await day.replays();
});

Deno.test("an entry that is past the agent's own stop is closed", async () => {
  await using day = await deaf("max risk 5000 USD");
  day.simulator.inject({ on: "algoOrder.place", effect: "error", code: -2021, times: 9 });
  const entry = day.buy("1", { stopLoss: "1950" });
  await day.settle(100);
  day.core.setPrice(ETH, "1940");
  await entry;
  await day.settle(5_000);
  assert.deepEqual([day.held(), sales(day)], ["0", ["1"]]);
  await day.endsWell();
  await day.replays();
});

Deno.test("a close sells at once behind a liquidation, and says why it is not done", async () => {
  await using day = await behindLiquidation("stop loss 5%");
  await day.settle(1_000);
  const { done, left } = await day.run(day.owner("close_positions"));
  assert.deepEqual([done, day.held()], [false, "0"]);
  for (const { reason } of left) assert.match(reason, /fills are not booked yet/);
  await day.settle(60_000);
  assert.deepEqual([day.book.trading.protection.closings, day.stops()], [[], []]);
  await day.replays();
});

Deno.test("a close sells what is held and what is unbooked, in one order", async () => {
  await using day = await deaf("stop loss 5%", (day) => day.buy("1"));
  await day.buy("0.5");
  await day.run(day.owner("close_positions"));
  assert.deepEqual([day.held(), sales(day)], ["0", ["1.5"]]);
  await day.settle(90_000);
  assert.deepEqual([sales(day), day.stops(), day.findings()], [["1.5"], [], []]);
  await day.replays();
});

Deno.test("beside the owner's share, a close waits for the fills", async () => {
  await using day = await deaf("stop loss 5%", async (day) => {
    await day.buy("1");
    await day.buy("0.5", limitAt(1990));
    await day.run(day.owner("halt_manual"));
    await day.settle();
    day.core.place({ symbol: ETH, side: "BUY", type: "MARKET", quantity: "2" });
  });
  day.core.fill(day.core.openOrders()[0], "0.2");
  await day.run(day.owner("resume"));
  await day.run(day.owner("close_positions"));
  await day.settle(120_000);
  assert.equal(day.held(), "2");
  await day.replays();
});

/** Its own stop is at 1805, out of the way of the next entry's. */
async function holdsCheaply(day) {
  await day.price(1900);
  await day.buy("1");
  await day.price(2000);
}

for (
  const [exits, refusals] of [
    [{ stopLoss: "1950" }, 0],
    [{ stopLoss: "1950" }, 2],
    [{ stopLoss: "1895", takeProfit: "2200" }, 0],
    [{ takeProfit: "2200" }, 0],
  ] as const
) {
  const name = `${Object.entries(exits).flat().join(" ")}, ${refusals} refusals`;
  Deno.test(`an entry that was closed unbooked gets no exit once it is booked: ${name}`, async () => {
    await using day = await deaf("stop loss 5%", holdsCheaply);
    const jump = () => day.core.setPrice(ETH, "1890");
    if (refusals > 0) {
      day.simulator.inject({
        on: "algoOrder.place",
        effect: "error",
        code: -2021,
        times: refusals,
      });
    }
    const entry = day.buy("0.5", exits);
    const off = day.core.subscribe(({ execution }) => {
      if (execution?.trade) day.clock.after(refusals * 150, () => (off(), jump()));
    });
    await entry;
    await day.settle(100_000);
    assert.deepEqual([day.held(), day.stops()], ["1", ["SELL 1 at 1836.67"]]);
    assert.deepEqual(day.core.openOrders(), []);
    await day.replays();
  });
}

for (const [stopLoss, tighter] of [["1950", "1950"], ["1895", "1900"]]) {
  Deno.test(`a jump past both stops of an entry sells it once: stopLoss ${stopLoss}`, async () => {
    await using day = await deaf("stop loss 5%", holdsCheaply);
    await day.buy("0.5", { stopLoss });
    await day.settle(7_000);
    assert.deepEqual(day.stops(), [`SELL 0.5 at ${tighter}`, "SELL 1 at 1805"]);
    await day.price(1890);
    await day.endsWell();
    assert.deepEqual([day.held(), day.stops()], ["1", ["SELL 1 at 1836.67"]]);
    await day.replays();
  });

  Deno.test(`once it is booked, an entry has both stops: stopLoss ${stopLoss}`, async () => {
    await using day = await deaf("stop loss 5%");
    await day.buy("0.5", { stopLoss });
    await day.endsWell();
    assert.deepEqual(day.stops(), [`SELL 0.5 at ${stopLoss}`, "SELL 0.5 at 1900"].sort());
    await day.replays();
  });
}

Deno.test("the mandate's stop takes over when the agent cancels its tighter one", async () => {
  await using day = await deaf("stop loss 5%");
  await day.buy("0.5", { stopLoss: "1950" });
  await day.settle(1_000);
  await day.call("cancel_order", {
    symbol: ETH,
    clientOrderId: day.records("own_order")[0].authorisation.legs[0].clientOrderId,
  });
  await day.settle(1_000);
  assert.deepEqual(day.stops(), ["SELL 0.5 at 1900"]);
  await day.replays();
});

Deno.test("when one stop of a limit entry has sold it, the other is cancelled", async () => {
  await using day = await deaf("stop loss 5%", holdsCheaply);
  await day.buy("0.5", limitAt(2001, { stopLoss: "1950" }));
  await day.settle(1_000);
  day.core.conditions.stream = "live";
  await day.price(1945);
  await day.price(1895);
  assert.deepEqual([day.held(), day.stops()], ["1", ["SELL 1 at 1805"]]);
  await day.endsWell();
  await day.replays();
});

Deno.test("what is held is sold past its stop, and the unbooked entry keeps its own", async () => {
  await using day = await deaf("stop loss 5%", (day) => day.buy("1"));
  const [stop] = day.core.openAlgos();
  await day.price(1920);
  await day.buy("0.1");
  await day.settle(1_000);
  day.core.conditions.stream = "live";
  day.core.expireAlgo(stop);
  await day.price(1890);
  assert.deepEqual([day.held(), day.stops()], ["0.1", ["SELL 0.1 at 1824"]]);
  await day.settle(90_000);
  assert.deepEqual([day.held(), sales(day)], ["0.1", ["1"]]);
  await day.replays();
});

Deno.test("what is held is sold in full after the unbooked entry's stop has fired", async () => {
  await using day = await deaf("stop loss 5%", (day) => day.buy("1"));
  const [stop] = day.core.openAlgos();
  await day.buy("0.1");
  await day.settle(1_000);
  day.core.conditions.stream = "live";
  day.core.expireAlgo(stop);
  await day.price(1890);
  assert.equal(day.held(), "0");
  await day.replays();
});

Deno.test("a stop that has fired unheard is not followed by a sale of the unbooked entry", async () => {
  await using day = await deaf("stop loss 5%", (day) => day.buy("1"));
  await day.price(1920);
  await day.buy("0.1");
  await day.price(1890);
  await day.settle(10_000);
  assert.deepEqual([day.held(), sales(day)], ["0.1", []]);
  await day.replays();
});

Deno.test("what may have been liquidated is not sold in the new entry's place", async () => {
  await using day = await behindLiquidation("stop loss 5%", {}, "1700");
  await day.settle(8_000);
  assert.equal(day.held(), "0.5");
  await day.replays();
});

for (const stopLoss of ["1950", "1850"]) {
  Deno.test(`a stop that got no answer is followed by another, with a stopLoss of ${stopLoss}`, async () => {
    await using day = await deaf("stop loss 5%");
    day.simulator.inject({ on: "algoOrder.place", effect: "error", code: -1008 });
    await day.buy("0.5", { stopLoss });
    await day.settle(10_000);
    assert.deepEqual(day.stops(), ["SELL 0.5 at 1900"]);
    await day.price(1840);
    assert.deepEqual([day.held(), day.records("unprotected")], ["0", []]);
  });
}

Deno.test("stops that get no answer do not pile up, and the owner is told", async () => {
  await using day = await deaf("stop loss 5%");
  day.simulator.inject({ on: "algoOrder.place", effect: "error", code: -1008, times: 99 });
  await day.buy("0.5");
  await day.settle(20_000);
  assert.deepEqual([day.records("own_order").length, day.records("unprotected").length], [2, 1]);
});

for (const fault of [{ effect: "error", code: -2022 }, { effect: "unknown", acts: true }]) {
  Deno.test(`a jump sells an entry once, though its first stop met "${fault.effect}"`, async () => {
    await using day = await deaf("stop loss 5%", holdFrom1900);
    day.simulator.inject({ on: "algoOrder.place", ...fault });
    await day.buy("0.5", { stopLoss: "1950" });
    await day.settle(10_000);
    await day.price(1890);
    assert.equal(day.held(), "1");
  });
}

Deno.test("an entry that is too large for one stop keeps both of its own", async () => {
  await using day = await futuresDay("stop loss 5%", {}, {
    beforehand: ({ core }) => core.setRules(ETH, { marketMaxQty: Decimal.parse("0.5") }),
  });
  await day.settle(3_000);
  Object.assign(day.core.conditions, { stream: "silent", historyLagMs: 30_000 });
  await day.buy("1", limitAt(2001, IOC));
  await day.settle(10_000);
  const half = "SELL 0.5 at 1900";
  assert.deepEqual([day.stops(), day.records("cancel")], [[half, half], []]);
});
