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

Deno.test("the agent pays its share of the fee when the owner closes both shares", async () => {
  await using day = await manual();
  await byHand(day, "BUY", "10");
  await byHand(day, "SELL", "10.5");
  const { fills, feesUsd, volumeUsd, gainUsd } = await reported(day);
  const figures = [day.used("maxLoss"), fills, feesUsd, volumeUsd, gainUsd];
  assert.deepEqual(figures.map((one) => Math.round(Number(one) * 10) / 10), [1, 2, 1, 2000, -1]);
  await day.replays();
});
