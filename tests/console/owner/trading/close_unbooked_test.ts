// An entry has filled, and the book does not have its fills yet.
import assert from "node:assert/strict";
import { futuresDay } from "../../../support/futures_day.ts";
import { protectedDay } from "../../../support/protected_day.ts";
import { limit } from "../../../support/venues/spot.ts";

const close = (day, selection = {}) => day.run(day.owner("close_positions", selection));
const closings = (day) => day.book.trading.protection.closings.length;

function goDeaf({ core }, historyLagMs: number) {
  Object.assign(core.conditions, { stream: "silent", historyLagMs });
}

/** Half of a resting buy has filled unheard, which only the reply to its cancel will tell. */
async function halfFilled(lines: string) {
  const day = await protectedDay(lines);
  await day.buys("1");
  await day.sends(limit("BUY", "1", "1990"));
  goDeaf(day, 8_000);
  day.core.setPrice("ETHUSDT", "1990", "0.5");
  return day;
}

Deno.test("futures: a close is not done before an entry's fills are booked, and closes them", async () => {
  await using day = await futuresDay("stop loss 5%");
  goDeaf(day, 8_000);
  await day.buy("1");
  const entry = [{ asset: "ETHUSDT", side: "LONG", quantity: "1", dust: false }];
  assert.partialDeepStrictEqual((await day.run(day.owner("preview_close"))).positions, entry);
  const report = await close(day);
  assert.partialDeepStrictEqual(report, { done: false, left: entry });
  assert.match(report.left[0].reason, /fills are not booked yet/);
  await day.settle(60_000);
  assert.deepEqual([day.held(), day.stops(), closings(day)], ["0", [], 0]);
});

Deno.test("futures: an entry outside a close's scope does not hold it open", async () => {
  await using day = await futuresDay();
  await day.buy("0.01", { symbol: "BTCUSDT" });
  await day.sell("0.01", { symbol: "BTCUSDT" });
  goDeaf(day, 30_000);
  await day.buy("1");
  assert.partialDeepStrictEqual(await close(day, { symbol: "BTCUSDT" }), { done: true });
  await day.settle(10_000);
  assert.deepEqual([day.held(), closings(day)], ["1", 0]);
});

for (const acts of [true, false]) {
  Deno.test(`futures: a closing waits for an unanswered entry that ${acts ? "filled" : "never arrived"}, and ends`, async () => {
    await using day = await futuresDay();
    goDeaf(day, 8_000);
    day.simulator.inject({ on: "order.place", effect: "error", code: -1007, acts });
    await day.buy("1");
    assert.equal((await close(day)).done, false);
    await day.settle(150_000);
    assert.deepEqual([day.held(), closings(day)], ["0", 0]);
  });
}

Deno.test("futures: resume ends a closing whose fills never come", async () => {
  await using day = await futuresDay();
  goDeaf(day, 86_400_000);
  await day.buy("1");
  await close(day);
  await day.settle(60_000);
  assert.equal(closings(day), 1);
  await day.run(day.owner("resume"));
  assert.equal(closings(day), 0);
});

Deno.test("Spot: a close is not done before a cancelled buy's fills are booked, and sells them", async () => {
  await using day = await halfFilled("");
  const report = await close(day);
  assert.equal(report.done, false);
  assert.partialDeepStrictEqual(report.left.at(-1), { asset: "ETH", quantity: "0.5", dust: false });
  await day.settle(60_000);
  assert.deepEqual([Number(day.held("ETH")).toFixed(3), closings(day)], ["1.000", 0]);
  await day.endsWell();
});

Deno.test("Spot: `else close` does not say closed while a buy's fills are unbooked", async () => {
  await using day = await halfFilled("max loss 10 USD per day else close");
  await day.settle(60_000);
  const types = day.records().map(({ type }) => type);
  assert.equal(day.records("closed").length, 1);
  assert.ok(types.lastIndexOf("fill") < types.indexOf("closed"));
  assert.equal(Number(day.held("ETH")).toFixed(3), "1.000");
  await day.endsWell();
});
