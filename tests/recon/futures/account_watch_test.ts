import assert from "node:assert/strict";
import { Decimal } from "../../../exchange/mod.ts";
import { ETH, futuresDay } from "../../support/futures_day.ts";

Deno.test("correcting one position's entry price does not hide another's change", async () => {
  await using day = await futuresDay();
  await day.sell("1");
  const short = (symbol: string, entryPrice: number) => ({
    ...{ symbol, side: "SHORT", quantity: Decimal.ONE, margin: Decimal.of(400) },
    entryPrice: Decimal.of(entryPrice),
  });
  const believe = (...positions) => {
    day.journal.append({ type: "positions", at: day.clock.now(), positions, prices: {} });
    day.reconciler.accountWatch.hear();
  };
  believe(short(ETH, 2010));
  await day.settle(40_000);
  believe(short(ETH, 2010), short("BNBUSDT", 600));
  await day.settle(150_000);
  assert.match(day.book.halt ?? "", /UNEXPLAINED change of -1 in the short position in BNBUSDT/);
});

/** The owner changes the leverage and resumes, while a reading from before that is on its way. */
async function resumedBehindAReading() {
  const day = await futuresDay("stop loss 4%");
  await day.settle(20_000);
  await day.run(day.owner("halt_manual"));
  await day.settle(2_000);
  day.simulator.inject({ on: "accountConfig", effect: "delay", ms: 4_000, acts: true });
  await day.call("check_order", { symbol: ETH, side: "BUY", type: "MARKET", quantity: "0.1" });
  day.core.setLeverage(ETH, 3);
  await day.settle(300);
  await day.run(day.owner("resume"));
  return day;
}

Deno.test("a reading from before the owner's change does not make that a finding", async () => {
  await using day = await resumedBehindAReading();
  await day.settle(90_000);
  assert.deepEqual(day.findings(), []);
});

Deno.test("nor does that reading excuse a change that comes seconds after the halt", async () => {
  await using day = await resumedBehindAReading();
  await day.settle(4_500);
  day.core.conditions.stream = "silent";
  day.core.setLeverage(ETH, 50);
  await day.settle(90_000);
  assert.match(day.records("finding")[0]?.explanation, /from 3x .* to 50x/);
});

const FLEETING = {
  "whose position is then closed": async (day) => {
    day.core.addMargin(ETH, "100");
    await day.sell("1");
  },
  "that is too small for a reading to tell from a fee": (day) => day.core.addMargin(ETH, "-1"),
};
for (const [name, change] of Object.entries(FLEETING)) {
  Deno.test(`a change of margin ${name} is found, and only once`, async () => {
    await using day = await futuresDay("", { conditions: { duplicateEvents: true } });
    await day.buy("1");
    await day.price(2_100);
    await change(day);
    await day.endsWell("RECONFIGURED");
    assert.match(day.book.entriesHalt, /^The margin of the long position in ETHUSDT was/);
    await day.replays();
  });
}

Deno.test("a change of margin that is undone at once is found both ways", async () => {
  await using day = await futuresDay();
  await day.sell("1");
  await day.settle(20_000);
  for (const amount of ["100", "-100"]) day.core.addMargin(ETH, amount);
  await day.settle();
  assert.deepEqual(day.records("finding").map(({ explanation }) => explanation), [
    "The margin of the short position in ETHUSDT was raised by 100, and not by bonded",
    "The margin of the short position in ETHUSDT was lowered by 100, and not by bonded",
  ]);
});

Deno.test("a change of margin in a manual halt is the owner's, though it is heard after it", async () => {
  await using day = await futuresDay("", { conditions: { eventLagMs: 200 } });
  await day.buy("1");
  await day.run(day.owner("halt_manual"));
  await day.settle();
  day.core.addMargin(ETH, "100");
  await day.settle(100);
  await day.run(day.owner("resume"));
  await day.endsWell("halt");
  assert.equal(Math.round(Number(day.book.trading.netPositions()[0].margin)), 500);
  await day.replays();
});
