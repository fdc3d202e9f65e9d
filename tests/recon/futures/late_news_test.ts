import assert from "node:assert/strict";
import { DAY_MS, Decimal } from "../../../exchange/mod.ts";
import { LOG_FILE, MARK_FILE } from "../../../recon/log/mod.ts";
import { ETH, futuresDay, limitAt } from "../../support/futures_day.ts";

const LOSES_UNSYNCED = () => 0.3;
const START = Decimal.of(10_000);

/** bonded is off while the price falls to 1890, and for so long that the exchange forgets its stops. */
async function fallsWhileForgotten(day) {
  await day.run(day.stop());
  await day.settle(2.5 * DAY_MS);
  day.core.setPrice(ETH, "1920");
  day.core.setPrice(ETH, "1890");
  await day.settle(DAY_MS);
  await day.start();
}

const positions = (day) =>
  day.book.trading.positions().map(({ side, quantity, cost }) => `${side} ${quantity} for ${cost}`);

Deno.test("a stop that ended in a long gap, and that the exchange has forgotten, is placed again", async () => {
  await using day = await futuresDay("stop loss 5%");
  await day.buy("1");
  await day.run(day.stop());
  day.core.expireAlgo(day.core.openAlgos()[0]);
  await day.settle(4 * DAY_MS);
  await day.start();
  await day.settle();
  assert.deepEqual(day.stops(), ["SELL 1 at 1900"]);
});

Deno.test("an entry that fills while a forced order awaits its proof is booked after it", async () => {
  await using day = await futuresDay("stop loss 5%", { conditions: { evidenceLagMs: 3_000 } });
  await day.buy("1");
  const entry = day.sell("1.5", limitAt(1990));
  day.core.deleverage(ETH);
  await entry;
  await day.settle(10_000);
  assert.deepEqual(positions(day), ["SHORT 1.5 for 3000"]);
  assert.deepEqual(day.stops(), ["BUY 1.5 at 2100"]);
  assert.deepEqual(day.findings(), ["FORCED"]);
});

Deno.test("an entry after a stop that fired on a silent stream is booked after it", async () => {
  await using day = await futuresDay("stop loss 5%");
  await day.buy("1");
  day.simulator.disturbStreams("mute", ["user"]);
  day.core.setPrice(ETH, "1890");
  day.core.setPrice(ETH, "2000");
  await day.sell("1.5", limitAt(1990));
  await day.settle(20_000);
  assert.deepEqual(positions(day), ["SHORT 1.5 for 3000"]);
  assert.deepEqual(day.findings(), []);
});

Deno.test("an order that is first heard of under the id of its cancel is no bypass", async () => {
  await using day = await futuresDay("", { quirks: { cancelRenamesOrder: true } });
  day.simulator.inject({ on: "order.place", acts: true, effect: "hang" });
  day.simulator.disturbStreams("mute", ["user"]);
  day.agent("place_order", { symbol: ETH, side: "BUY", quantity: "1", ...limitAt(1950) }).catch(
    () => {},
  );
  await day.settle(100);
  day.crash();
  day.core.cancel(day.core.openOrders()[0]);
  await day.start();
  assert.deepEqual(day.findings(), []);
});

Deno.test("a fill on a stream that has just come back is booked after those of the gap", async () => {
  await using day = await futuresDay();
  await day.buy("1", { stopLoss: "1900" });
  await day.sell("1.5", limitAt(2050));
  day.simulator.disturbStreams("cut", ["user"]);
  day.core.setPrice(ETH, "1890");
  day.simulator.inject({ on: "time", effect: "delay", ms: 3_000, times: 3 });
  await day.clock.runUntil(() => day.simulator.streams.subscribers.size > 0);
  await day.price(2060);
  await day.settle(20_000);
  assert.deepEqual(positions(day), ["SHORT 1.5 for 3075"]);
  assert.deepEqual(day.findings(), []);
});

Deno.test("no entry follows a change of leverage whose reply cannot be read", async () => {
  await using day = await futuresDay();
  day.simulator.inject({ on: "leverage.set", effect: "garble" });
  const { status, explanation } = await day.buy("1");
  assert.equal(status, "FAILED");
  assert.match(explanation, /not sent: ETHUSDT could not be set to 5x/);
  assert.equal((await day.buy("1")).status, "PLACED");
  assert.equal(day.core.contract(ETH).leverage, 5);
});

Deno.test("a modify that shrinks an exit is found, though the exit ends before the next poll", async () => {
  await using day = await futuresDay();
  await day.buy("1");
  await day.sell("1", limitAt(2050));
  day.core.modify(day.core.openOrders()[0], { price: "2050", quantity: "0.5" });
  await day.price(2060);
  assert.deepEqual(day.findings(), ["MISMATCHED"]);
});

Deno.test("neither a flip's fee nor the old position's funding is a change of the new one's margin", async () => {
  await using day = await futuresDay("", {
    quirks: { isolatedPaysOpeningFee: true },
    conditions: { historyLagMs: 1_500 },
  });
  await day.buy("1");
  day.core.settleFunding(ETH, "-0.003");
  await day.sell("1.05");
  await day.clock.runUntil(() => day.records("income").length > 0);
  assert.equal(`${day.book.trading.netPositions()[0].margin}`, "20");
  await day.endsWell();
});

Deno.test("leverage that is put back unheard just after bonded's change stops entries, and is found", async () => {
  await using day = await futuresDay("stop loss 10%");
  await day.buy("0.02");
  await day.run(day.stop());
  day.core.setLeverage(ETH, 20);
  await day.start();
  await day.settle(500);
  assert.equal(day.gateway.state().state, "EXITS_ONLY");
  assert.equal((await day.buy("0.95")).status, "DENIED");
  await day.settle(35_000);
  assert.deepEqual(day.findings(), ["RECONFIGURED"]);
});

Deno.test("a lost short's stop is not cancelled as an entry, also before the symbols are known", async () => {
  await using day = await futuresDay("stop loss 10%");
  await day.settle();
  const backup = day.disk.read(LOG_FILE);
  await day.settle(60_000);
  await day.sell("0.1");
  await day.run(day.stop());
  day.disk.write(LOG_FILE, backup);
  day.disk.remove(MARK_FILE);
  await day.start();
  await day.settle(90_000);
  assert.equal(day.book.orders.strays().length, 1);
  await day.run(day.stop());
  day.simulator.inject({ on: "exchangeInfo", effect: "hang", times: 100 });
  await day.start();
  await day.run(day.owner("cancel_all"));
  assert.deepEqual(day.stops(), ["BUY 0.1 at 2200"]);
});

Deno.test("no position is opened at a leverage that was raised while the stream was silent", async () => {
  await using day = await futuresDay("stop loss 4%");
  await day.buy("0.1");
  await day.sell("0.1");
  await day.settle(2_000);
  day.core.conditions.stream = "silent";
  day.core.setLeverage(ETH, 100);
  assert.equal((await day.buy("0.5")).clause, "halted");
  assert.deepEqual([day.held(), day.findings()], ["0", ["RECONFIGURED"]]);
});

Deno.test("an entry whose fills wait behind an unproved liquidation gets a stop meanwhile", async () => {
  await using day = await futuresDay("stop loss 5%", {
    quirks: { liquidationEventsSaySo: false },
    conditions: { evidenceLagMs: 15_000 },
  });
  await day.buy("1");
  await day.settle();
  day.core.expireAlgo(day.core.openAlgos()[0]);
  day.core.conditions.eventLagMs = 200;
  day.core.setPrice(ETH, "1600");
  day.core.setPrice(ETH, "2000");
  assert.equal((await day.buy("0.5")).status, "PLACED");
  await day.settle(2_000);
  assert.ok(day.stops().includes("SELL 0.5 at 1900"), day.stops().join());
  await day.endsWell("FORCED");
  assert.deepEqual([day.held(), day.stops()], ["0.5", ["SELL 0.5 at 1900"]]);
});

Deno.test("an entry's margin is booked rightly though a power cut lost word of its leverage", async () => {
  let lost = 0;
  for (let lagMs = 50; lagMs <= 100; lagMs += 10) {
    await using day = await futuresDay();
    await day.settle();
    day.disk.syncLatencyMs = 30;
    const buy = () =>
      day.agent("place_order", { symbol: ETH, side: "BUY", type: "MARKET", quantity: "0.5" })
        .catch(() => {});
    buy();
    await day.settle(lagMs);
    buy();
    await day.clock.runUntil(() => day.core.orders().length > 0);
    day.crash(LOSES_UNSYNCED);
    await day.start();
    if (day.records("configured").at(-1)?.seq > day.records("fill")[0]?.seq) lost++;
    await day.endsWell();
  }
  assert.ok(lost > 0, "No run lost the answer");
});

for (const triggeredOrderInheritsId of [true, false]) {
  const name = `the order of a forgotten stop burns nothing, with ${
    triggeredOrderInheritsId ? "the stop's" : "another"
  } id`;
  Deno.test(name, async () => {
    await using day = await futuresDay("stop loss 5%", { quirks: { triggeredOrderInheritsId } });
    await day.buy("1");
    await day.sell("1", { type: "STOP_LOSS_LIMIT", stopPrice: "1950", price: "1940" });
    await fallsWhileForgotten(day);
    assert.deepEqual(day.core.orders().map(({ status }) => status), [
      "FILLED",
      "EXPIRED",
      "FILLED",
    ]);
    await day.endsWell();
    await day.replays();
  });
}

Deno.test("a stranger's order that has traded is not taken for that of a forgotten stop", async () => {
  await using day = await futuresDay("stop loss 5%");
  await day.buy("1");
  await day.run(day.stop());
  await day.settle(2.5 * DAY_MS);
  day.core.expireAlgo(day.core.openAlgos()[0]);
  day.core.place({ symbol: ETH, side: "SELL", type: "MARKET", quantity: "1", reduceOnly: true });
  await day.settle(DAY_MS);
  await day.start();
  await day.settle();
  assert.deepEqual(day.findings(), ["FOREIGN"]);
});

Deno.test("the fee of a liquidation counts though the position was opened in the same instant", async () => {
  await using day = await futuresDay("max leverage 28x; max loss 500 USD per day");
  await day.sell("0.5", limitAt(2010));
  await day.price(2080);
  await day.endsWell("FORCED");
  assert.equal(day.records("income").filter(({ kind }) => kind === "insurance").length, 1);
  assert.equal(
    `${day.used("maxLoss").rounded(4)}`,
    `${day.core.wallet.negated().plus(START).rounded(4)}`,
  );
  await day.replays();
});

Deno.test("what a flip leaves is stopped before liquidation, though it pays the whole fee", async () => {
  await using day = await futuresDay("max leverage 28x; stop loss 3%", {
    quirks: { isolatedPaysOpeningFee: true },
  });
  await day.sell("0.7");
  await day.buy("0.733");
  day.slide(2000, 1930);
  await day.endsWell();
  await day.replays();
});

for (const eventBeforeReply of [true, false]) {
  const first = eventBeforeReply ? "event" : "reply";
  Deno.test(`a cancel that renames an order of unknown outcome burns nothing: ${first} first`, async () => {
    await using day = await futuresDay("", {
      quirks: { cancelRenamesOrder: true, eventBeforeReply },
    });
    day.simulator.inject({ on: "order.place", acts: true, effect: "hang" });
    day.simulator.disturbStreams("mute", ["user"]);
    const order = { symbol: ETH, side: "BUY", quantity: "1", ...limitAt(1950) };
    day.agent("place_order", { ...order, idempotencyKey: "lost" }).catch(() => {});
    await day.settle(100);
    day.crash();
    await day.settle(DAY_MS);
    const starting = day.start();
    await day.settle(0);
    const cancelling = day.agent("cancel_order", { symbol: ETH, clientOrderId: "lost" });
    await starting;
    await day.run(cancelling);
    assert.deepEqual(day.core.orders().map(({ status }) => status), ["CANCELED"]);
    await day.endsWell();
    await day.replays();
  });
}

Deno.test("a fill waits for an earlier one whose order a lookup does not show yet", async () => {
  await using day = await futuresDay("max loss 500 USD per day", {
    conditions: { lookupLagMs: 1_000 },
  });
  await day.buy("1", { stopLoss: "1950" });
  await day.settle(2_000);
  day.simulator.disturbStreams("mute", ["user"]);
  day.core.setPrice(ETH, "1940");
  await day.buy("1");
  await day.settle(3_000);
  await day.endsWell();
  assert.deepEqual(positions(day), ["LONG 1 for 1940"]);
  assert.deepEqual(day.records("fill").map(({ side }) => side), ["BUY", "SELL", "BUY"]);
  await day.replays();
});

Deno.test("several forgotten stops with one limit each have their own order", async () => {
  const quirks = { triggeredOrderInheritsId: false };
  await using day = await futuresDay("stop loss 5%", { quirks });
  await day.buy("1");
  for (const stopPrice of ["1950", "1948", "1947", "1945"]) {
    await day.sell("0.25", { type: "STOP_LOSS_LIMIT", stopPrice, price: "1940" });
  }
  await fallsWhileForgotten(day);
  await day.settle(5_000);
  await day.endsWell();
});

Deno.test("a stranger's order that has traded is not taken for one that was lost an hour before", async () => {
  await using day = await futuresDay("");
  await day.buy("0.1");
  await day.sell("0.1");
  day.simulator.inject({ on: "order.place", acts: false, effect: "unknown" });
  await day.buy("1", { type: "LIMIT_MAKER", price: "1950" });
  await day.settle(3_600_000);
  assert.equal(day.records("absent").length, 1);
  day.core.conditions.stream = "silent";
  const terms = { side: "BUY", type: "LIMIT", timeInForce: "GTX", price: "1950", quantity: "1" };
  day.core.place({ symbol: ETH, ...terms });
  day.core.fill(day.core.openOrders()[0], "0.9");
  await day.settle(200);
  day.core.conditions.stream = "live";
  day.core.cancel(day.core.openOrders()[0]);
  await day.settle(200_000);
  assert.deepEqual(day.findings(), ["FOREIGN"]);
});
