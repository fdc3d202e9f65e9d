// The stops that go ahead of an entry that can rest.
import assert from "node:assert/strict";
import { futuresDay, limitAt, outcomeOf } from "../../support/futures_day.ts";

/** Cuts the power as the next plain order reaches the exchange. Gives the stops that were there. */
async function dieAsItArrives(day, entry: () => Promise<unknown>): Promise<string[]> {
  let stops: string[] | undefined;
  day.core.subscribe(({ execution }) => {
    if (execution?.type !== "NEW" || stops) return;
    stops = day.stops();
    day.crash();
  });
  await entry();
  return stops!;
}

const fills = (day) =>
  day.core.orders().map(({ side, executed, force }) => `${force ?? side} ${executed}`);

for (const marginType of ["ISOLATED", "CROSSED"]) {
  Deno.test(`both stops of a resting entry arrive first, on a symbol that was ${marginType}`, async () => {
    await using day = await futuresDay("stop loss 5%", { marginType });
    const stops = await dieAsItArrives(
      day,
      () => day.buy("1", limitAt(1960, { stopLoss: "1900" })),
    );
    assert.deepEqual(stops, ["SELL 1 at 1862", "SELL 1 at 1900"]);
    await day.start();
    await day.endsWell();
    await day.replays();
  });
}

Deno.test("an entry's stop does not wait for the answer to an earlier one", async () => {
  await using day = await futuresDay("stop loss 5%");
  day.simulator.inject({ on: "algoOrder.place", effect: "hang", acts: false });
  await day.buy("1", limitAt(1900));
  const stops = await dieAsItArrives(day, () => day.buy("0.5", limitAt(1960)));
  assert.deepEqual(stops, ["SELL 0.5 at 1862"]);
});

Deno.test("the stop costs an entry no round trip and no sync", async () => {
  await using day = await futuresDay("stop loss 5%");
  await day.buy("1", limitAt(1900));
  day.disk.syncLatencyMs = 100;
  day.simulator.inject({ on: "algoOrder.place", effect: "delay", ms: 500, acts: true });
  const askedAt = day.core.now();
  await day.buy("0.5", limitAt(1960));
  const waitedMs = day.core.openOrders().at(-1).time - askedAt;
  assert.ok(waitedMs >= 100 && waitedMs < 120, `${waitedMs}`);
});

const FAULTS = {
  refused: { effect: "error", code: -2019 },
  lost: { effect: "hang", acts: false },
};
for (const [fate, fault] of Object.entries(FAULTS)) {
  Deno.test(`the stops of an entry that is ${fate} are taken away, and the position keeps its own`, async () => {
    await using day = await futuresDay("stop loss 5%");
    await day.buy("1");
    day.simulator.inject({ on: "order.place", ...fault });
    await day.buy("0.5", limitAt(1960, { stopLoss: "1920" }));
    await day.endsWell();
    assert.deepEqual([day.core.algos().length, day.stops()], [3, ["SELL 1 at 1900"]]);
    await day.replays();
  });
}

for (const [open, way] of [["buy", 1], ["sell", -1]] as const) {
  const at = (gain: number) => 2000 + way * gain;
  const [opens, closes] = way > 0 ? ["BUY", "SELL"] : ["SELL", "BUY"];

  /** The entry would move the liquidation price past the position's stop. */
  const inProfit = async () => {
    const day = await futuresDay("max leverage 28x; stop loss 3%");
    await day[open]("1");
    await day.price(at(200));
    return day;
  };

  Deno.test(`${open}: an entry that fills while bonded is down gets nothing liquidated`, async () => {
    await using day = await inProfit();
    await dieAsItArrives(day, () => day[open]("0.8", limitAt(at(190))));
    day.slide(at(200), at(-200));
    assert.deepEqual(fills(day), [`${opens} 1`, `${opens} 0.8`, `${closes} 0.8`, `${closes} 1`]);
    await day.start();
    await day.endsWell();
    await day.replays();
  });

  Deno.test(`${open}: the position's stop goes back once that entry is cancelled`, async () => {
    await using day = await inProfit();
    const before = day.stops();
    const reply = await day[open]("0.8", limitAt(at(190)));
    assert.equal(outcomeOf(reply), "PLACED");
    await day.settle();
    assert.deepEqual([day.stops().length, day.stops().includes(before[0])], [2, false]);
    await day.call("cancel_order", { clientOrderId: reply.clientOrderId });
    await day.settle();
    assert.deepEqual(day.stops(), before);
    await day.replays();
  });
}

Deno.test("a limit that is far beyond the market does not have the position sold", async () => {
  await using day = await futuresDay("max leverage 28x; stop loss 2%");
  await day.buy("1");
  await day.settle();
  await day.buy("4", limitAt(2095));
  await day.settle(5_000);
  assert.deepEqual([day.held(), day.stops().join().includes("at 1960")], ["5", true]);
  await day.replays();
});

for (const lines of ["", "stop loss 10%"]) {
  Deno.test(`the refused stop of a refused entry is not sent again, under "${lines}"`, async () => {
    await using day = await futuresDay(lines);
    await day.buy("1");
    const refusal = { effect: "error", code: -2019 };
    day.simulator.inject({ on: "algoOrder.place", ...refusal, times: lines ? 2 : 1 });
    day.simulator.inject({ on: "order.place", ...refusal });
    await day.buy("0.5", limitAt(1960, { stopLoss: "1920" }));
    await day.settle(100_000);
    await day.price(1910);
    assert.equal(day.held(), "1");
    await day.replays();
  });
}
