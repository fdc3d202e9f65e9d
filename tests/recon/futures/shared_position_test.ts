// Who pays for a position of which the owner has a share.
import assert from "node:assert/strict";
import { periodOf } from "../../../console/owner/statement/period.ts";
import { statementOf } from "../../../console/owner/statement/statement.ts";
import { LOG_FILE, LogReader } from "../../../recon/mod.ts";
import { ETH, futuresDay } from "../../support/futures_day.ts";

/** The agent has 0.5 ETH, for a fee of 0.5 USD, and the owner is free to trade by hand. */
async function manual(lines = "max loss 50 USD per day else close", simulator = {}) {
  const day = await futuresDay(lines, simulator);
  await day.buy("0.5");
  await day.run(day.owner("halt_manual"));
  await day.settle();
  return day;
}

async function byHand(day, side: string, quantity: string, more = {}) {
  day.core.place({ symbol: ETH, side, type: "MARKET", quantity, ...more });
  await day.settle(3_000);
}

async function reported(day) {
  await day.run(day.journal.synced());
  const log = new LogReader(day.disk.open(LOG_FILE));
  return statementOf(log, "futures", periodOf({}, log, day.clock.now()))!.figures.total;
}

/** As the budget, a bot's income rows and the report have it. */
async function assertFunding(day, received: number) {
  const [{ agent }] = day.records("decision");
  const rows = [...day.journal.archive.earnings(agent, false, { from: 0 })];
  const figures = [
    day.book.trading.total("funding", {}, 0).negated(),
    rows.reduce((sum, { amount }) => sum + Number(amount), 0),
    (await reported(day)).fundingUsd,
  ];
  assert.deepEqual(figures.map(Number), [received, received, received]);
}

for (const [rate, received] of [["-0.003", 3], ["0.003", -3]] as const) {
  Deno.test(`the agent has only its share of the funding, at a rate of ${rate}`, async () => {
    await using day = await manual();
    await byHand(day, "BUY", "10");
    await day.run(day.owner("resume"));
    day.core.settleFunding(ETH, rate);
    await day.settle(70_000);
    await assertFunding(day, received);
    assert.deepEqual([day.held(), day.records("limit_reached")], ["10.5", []]);
    await day.price(1890);
    await day.settle(5_000);
    assert.equal(day.held(), "10");
    await day.replays();
  });
}

Deno.test("funding goes by the shares of its own moment, though it is booked before the fills", async () => {
  await using day = await manual("max loss 500 USD per day");
  Object.assign(day.core.conditions, { stream: "silent", historyLagMs: 50_000 });
  await byHand(day, "BUY", "10");
  day.core.settleFunding(ETH, "0.003");
  await day.settle(1_000);
  await byHand(day, "SELL", "10");
  await day.settle(200_000);
  await assertFunding(day, -3);
  await day.replays();
});

for (const rate of ["-0.003", "0.003"]) {
  Deno.test(`against the owner's short, the agent's funding counts as paid: ${rate}`, async () => {
    await using day = await manual(undefined, { hedgeMode: true });
    await byHand(day, "SELL", "9.5", { positionSide: "SHORT" });
    day.core.settleFunding(ETH, rate);
    await day.settle(70_000);
    await assertFunding(day, -3);
    await day.replays();
  });
}

Deno.test("the agent pays its share of a liquidation's fee", async () => {
  await using day = await manual("");
  await byHand(day, "BUY", "4.5");
  await day.price(Math.floor(Number(day.book.trading.netPositions()[0].margin) / -5 + 2005));
  await day.settle(70_000);
  const [{ amount }] = day.core.income("INSURANCE_CLEAR");
  assert.ok(amount.isNegative());
  assert.equal(
    Number((await reported(day)).liquidationFeesUsd).toFixed(6),
    (-amount / 10).toFixed(6),
  );
  await day.replays();
});

Deno.test("the agent pays its share of the fee when the owner closes both shares", async () => {
  await using day = await manual();
  await byHand(day, "BUY", "10");
  await byHand(day, "SELL", "10.5");
  const { fills, feesUsd, volumeUsd, gainUsd } = await reported(day);
  const figures = [day.used("maxLoss"), fills, feesUsd, volumeUsd, gainUsd];
  assert.deepEqual(figures.map((one) => Math.round(Number(one) * 10) / 10), [1, 2, 1, 2000, -1]);
  await day.replays();
});

Deno.test("an agent that has left just before a liquidation pays none of its fee", async () => {
  await using day = await manual("");
  await byHand(day, "BUY", "4.5");
  await day.run(day.owner("resume"));
  await day.sell("0.5");
  await day.price(Math.floor(Number(day.book.trading.netPositions()[0].margin) / -4.5 + 2005));
  await day.settle(70_000);
  assert.ok(day.core.income("INSURANCE_CLEAR")[0].amount.isNegative());
  assert.equal(Number((await reported(day)).liquidationFeesUsd), 0);
  await day.replays();
});

/** A forced order's proof comes 10 s late, and the owner buys meanwhile. */
async function behindADeleveraging(quantity: string) {
  const day = await manual("", { conditions: { evidenceLagMs: 10_000 } });
  day.core.deleverage(ETH, { quantity });
  await day.settle(100);
  await byHand(day, "BUY", "2");
  return day;
}

Deno.test("a forced order takes nothing from a share that the owner opens after it", async () => {
  await using day = await behindADeleveraging("0.2");
  day.core.settleFunding(ETH, "0.003");
  await day.settle(70_000);
  assert.deepEqual(day.book.trading.positions().map(({ quantity }) => `${quantity}`), ["0.3"]);
  await assertFunding(day, -1.8);
  await day.replays();
});

Deno.test("funding that is booked ahead of its position still comes out of the margin", async () => {
  await using day = await behindADeleveraging("0.5");
  day.core.settleFunding(ETH, "0.0075");
  await day.settle(12_000);
  assert.deepEqual(day.records("margin").slice(1), []);
  const [{ margin }] = day.book.trading.netPositions();
  assert.equal(
    Math.round(Number(margin)),
    Math.round(Number(day.core.position(ETH).isolatedWallet)),
  );
  await day.replays();
});

Deno.test("the owner's close waits for a purchase that history hid at the start", async () => {
  await using day = await manual("", { conditions: { historyLagMs: 3_000, accountLagMs: 3_000 } });
  day.crash();
  day.core.place({ symbol: ETH, side: "BUY", type: "MARKET", quantity: "2" });
  await day.start();
  await byHand(day, "SELL", "1");
  await day.settle(20_000);
  assert.deepEqual(day.book.trading.positions().map(({ quantity }) => `${quantity}`), ["0.5"]);
  await day.replays();
});
