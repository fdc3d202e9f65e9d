import assert from "node:assert/strict";
import { LOG_FILE, MARK_FILE } from "../../../recon/log/mod.ts";
import { protectedDay } from "../../support/protected_day.ts";
import { limit, market } from "../../support/venues/spot.ts";

const followedBy = (first, { symbol: _, ...sequel }) => ({ ...first, sequel });
const REBUY = followedBy(limit("SELL", "0.5", "2050"), limit("BUY", "0.5", "1950"));

async function withRebuy(lines = "") {
  const day = await protectedDay(lines);
  await day.buys("1");
  return Object.assign(day, { sale: await day.sends(REBUY) });
}

const sequels = (day) =>
  day.records("decision").filter(({ sequelTo }) => sequelTo !== undefined)
    .map(({ verdict }) => verdict.breach?.clause ?? verdict.outcome);

Deno.test("a sequel is judged only once its order has filled in full, and gets the mandate's stop", async () => {
  await using day = await withRebuy("stop loss 10%");
  day.core.fill(day.core.orders().find(({ type }) => type === "LIMIT_MAKER"), "0.2");
  await day.settle(3_000);
  assert.deepEqual(sequels(day), []);
  await day.price("2051");
  assert.deepEqual(sequels(day), ["ALLOW"]);
  assert.deepEqual(day.open(), [
    "BUY 0.5 LIMIT at 1950",
    "SELL 0.5 STOP_LOSS stop 1800",
    "SELL pending STOP_LOSS stop 1755",
  ]);
  await day.endsWell();
});

Deno.test("an order that bonded has moved keeps its sequel", async () => {
  await using day = await withRebuy();
  day.adopt("allow types limit, market, maker, stop, oco; stop loss 10%");
  await day.settle(3_000);
  assert.ok(day.records("own_order").some(({ follows }) => follows === day.sale.seq));
  await day.price("2051");
  assert.equal(day.records("decision").at(-1).sequelTo, day.sale.seq);
  assert.deepEqual(sequels(day), ["ALLOW"]);
  await day.endsWell();
});

Deno.test("a sale that its stop has overtaken has no sequel", async () => {
  await using day = await withRebuy("stop loss 10%");
  await day.price("1790");
  assert.deepEqual([sequels(day), day.open(), day.held("ETH")], [[], [], "1"]);
  await day.endsWell();
});

Deno.test("a fill while bonded is off has its sequel when bonded is back", async () => {
  await using day = await withRebuy();
  await day.restart(60_000, () => day.core.setPrice("ETHUSDT", "2051"));
  await day.restart();
  assert.deepEqual([sequels(day), day.open()], [["ALLOW"], ["BUY 0.5 LIMIT at 1950"]]);
  await day.endsWell();
});

Deno.test("a halt denies a sequel for good", async () => {
  await using day = await withRebuy();
  await day.run(day.owner("halt", {}));
  await day.price("2051");
  await day.run(day.owner("resume", {}));
  await day.settle(3_000);
  assert.deepEqual([sequels(day), day.open()], [["halted"], []]);
  await day.endsWell("halt");
});

Deno.test("a cancel that comes too late for the order still ends its sequel", async () => {
  await using day = await withRebuy();
  const cancel = day.agents.cancel("default", day.sale.clientOrderId);
  await day.price("2051");
  assert.equal((await cancel).orderStatus, "FILLED");
  assert.deepEqual([sequels(day), day.open()], [[], []]);
  await day.endsWell();
});

Deno.test("a sequel never sells the owner's coins", async () => {
  await using day = await protectedDay("");
  await day.sends(followedBy(limit("BUY", "0.5", "1990"), market("SELL", "1")));
  await day.price("1989");
  assert.deepEqual([sequels(day), day.held("ETH")], [["side"], "1.5"]);
  await day.endsWell();
});

Deno.test("a power cut after any record of the fill never sends a sequel twice", async () => {
  const sent = new Set();
  for (let records = 1; records <= 6; records++) {
    await using day = await withRebuy();
    const last = day.journal.log.nextSeq + records - 1;
    day.core.setPrice("ETHUSDT", "2051");
    await day.clock.runUntil(() => day.journal.log.nextSeq > last);
    day.crash();
    await day.start();
    await day.settle(120_000);
    assert.equal(sequels(day).length, 1);
    sent.add(day.open().length);
    await day.endsWell();
  }
  assert.ok(sent.has(1) && Math.max(...sent) === 1);
});

Deno.test("a cancel that the exchange refuses leaves the order its sequel", async () => {
  await using day = await withRebuy();
  day.simulator.inject({ on: "order.cancel", effect: "error", code: -2011 });
  await day.run(day.agents.cancel("default", day.sale.clientOrderId));
  await day.price("2051");
  assert.deepEqual(sequels(day), ["ALLOW"]);
  await day.endsWell();
});

Deno.test("a sequel waits while a loss limit lacks the prices of a gap", async () => {
  await using day = await withRebuy("max loss 500 USD in 24 hours");
  await day.restart(3_600_000, () => {
    day.core.setPrice("ETHUSDT", "2051");
    day.simulator.inject({ on: "klines", effect: "error", code: -1000, times: 3 });
  });
  await day.settle(60_000);
  assert.deepEqual(sequels(day), ["ALLOW"]);
  await day.endsWell();
});

Deno.test("the owner's cancel of all orders ends a sequel that waits out an outage", async () => {
  await using day = await withRebuy();
  day.core.conditions.firewall = "rest";
  await day.settle(60_000);
  await day.price("2051");
  const { cancelled, failed } = await day.run(day.owner("cancel_all", {}));
  day.core.conditions.firewall = "open";
  await day.settle(600_000);
  assert.deepEqual([cancelled, failed, sequels(day), day.open()], [1, [], [], []]);
  await day.endsWell();
});

Deno.test("a log that has lost a sequel does not send it again", async () => {
  await using day = await protectedDay("on burn allow exits");
  await day.sends(followedBy(limit("BUY", "1", "1990"), market("SELL", "1")));
  await day.settle(60_000);
  const backup = day.disk.read(LOG_FILE);
  await day.price("1989");
  await day.restart(120_000, () => {
    day.disk.write(LOG_FILE, backup);
    day.disk.remove(MARK_FILE);
  });
  await day.settle(10_000);
  assert.deepEqual([day.held("ETH"), day.book.orders.sequels.anyDue], ["1", false]);
});
