// Orders that are sent together, while the first waits for a reading of the leverage.
import assert from "node:assert/strict";
import { ETH, futuresDay, limitAt, outcomeOf, stopAt } from "../../support/futures_day.ts";

const entry = (price = 1990) => ({ side: "BUY", quantity: "1", ...limitAt(price) });
const stop = (quantity: string) => ({ side: "SELL", quantity, reduceOnly: true, ...stopAt(1900) });

/** Gives the outcomes, and the orders' places in the list, in the order in which they were judged. */
async function together(day, ...orders: object[]) {
  await day.settle(5_000);
  const before = day.records("decision").length;
  const replies = await day.run(Promise.all(
    orders.map((order, n) => day.agent("place_order", { symbol: ETH, reason: `${n}`, ...order })),
  ));
  const judged = day.records("decision").slice(before).map(({ reason }) => reason).join("");
  return [replies.map(outcomeOf), judged];
}

for (const isFirst of [false, true]) {
  Deno.test(`a stop is judged after its entry${isFirst ? ", the symbol's first" : ""}`, async () => {
    await using day = await futuresDay();
    if (!isFirst) {
      await day.buy("0.1");
      await day.sell("0.1");
    }
    assert.deepEqual(await together(day, entry(), stop("1")), [["PLACED", "PLACED"], "01"]);
    assert.deepEqual(day.stops(), ["SELL 1 at 1900"]);
    await day.replays();
  });
}

Deno.test("orders that wait keep their order, and an exit of what is held passes them", async () => {
  await using day = await futuresDay();
  await day.buy("0.1");
  const orders = [entry(), stop("1.1"), entry(1980), stop("0.1"), stop("2.1")];
  assert.deepEqual(await together(day, ...orders), [orders.map(() => "PLACED"), "30124"]);
  await day.replays();
});
