import assert from "node:assert/strict";
import { bid, buy, offer, stop, toolDay } from "../../support/tool_day.ts";

const EXITS = { stopLoss: "1800", takeProfit: "2200" };

Deno.test("the reply to an entry names its exits, which can be followed and cancelled", async () => {
  await using day = await toolDay("");
  assert.equal((await day.call("check_order", buy("1", EXITS))).status, "WOULD_ALLOW");
  const { clientOrderId, exits } = await day.call("place_order", buy("1", EXITS));
  assert.partialDeepStrictEqual(exits, [
    { type: "LIMIT_MAKER", price: "2200", quantity: "1", orderStatus: "NEW" },
    { type: "STOP_LOSS", stopPrice: "1800", quantity: "1", orderStatus: "NEW" },
  ]);
  await day.call("cancel_order", { clientOrderId: exits[1].clientOrderId });
  await day.restart();
  const later = await day.call("get_order", { id: clientOrderId });
  assert.deepEqual(later.exits.map(({ orderStatus }) => orderStatus), ["CANCELED", "CANCELED"]);

  const resting = await day.call("place_order", bid("1", "1900", { stopLoss: "1800" }));
  assert.partialDeepStrictEqual(resting.exits, [{ stopPrice: "1800", orderStatus: "PENDING_NEW" }]);
  await day.price("1890");
  const [exit] = (await day.call("get_order", { id: resting.clientOrderId })).exits;
  assert.partialDeepStrictEqual(exit, { quantity: "1", orderStatus: "NEW" });
  await day.endsWell();
});

Deno.test("the reply to an entry says when the exchange has refused its exit", async () => {
  await using day = await toolDay("");
  day.simulator.inject({ on: "orderList.place.oco", effect: "error", code: -1013, times: 99 });
  const { exits, explanation } = await day.call("place_order", buy("1", EXITS));
  assert.deepEqual(exits, []);
  assert.match(explanation, /exits are NOT at the exchange/);
});

Deno.test("a stop trails by a percentage, and a take-profit only from its price", async () => {
  await using day = await toolDay("");
  await day.rests(buy("1"));
  const trailing = stop("0.3", "", { trailingPercent: 2.5 });
  assert.equal((await day.call("place_order", trailing)).trailingPercent, "2.5");
  await day.rests({ ...trailing, type: "OCO", price: "2300" });
  await day.rests({ ...trailing, type: "TAKE_PROFIT", stopPrice: "2400" });
  assert.equal(day.open().filter((one) => one.endsWith("trailing 250")).length, 3);
  const mistakes = [
    [{ ...trailing, type: "TAKE_PROFIT" }, /Add `stopPrice`/],
    [{ ...trailing, trailingPercent: "2.555" }, /two decimals/],
    [{ ...offer("0.1", "2100"), trailingPercent: 1 }, /only a SELL stop/],
    [stop("0.1", "2100", { side: "BUY", trailingPercent: 1 }), /only a SELL stop/],
    [{ ...offer("0.1", "2100"), stopLoss: "1900" }, /only a BUY/],
  ] as const;
  for (const [order, advice] of mistakes) {
    assert.match((await day.call("place_order", order)).message, advice);
  }
  day.slide(2000, 2200);
  day.slide(2200, 2140);
  assert.equal(day.held("ETH"), "1.4");
  await day.endsWell();
});

Deno.test("a placeholder is no exit and no trail", async () => {
  await using day = await toolDay("allow types market");
  for (const blank of ["", 0, "0.0", "null", null, "N/A"]) {
    const blanks = { stopLoss: blank, takeProfit: blank, trailingPercent: blank };
    for (const side of ["BUY", "SELL"]) await day.rests(buy("0.1", { side, ...blanks }));
  }
  assert.ok(day.records("decision").every(({ intent }) => Object.keys(intent).length === 4));
});

Deno.test("an agent sees its stops, and the mandate's level only if that is revealed", async (t) => {
  for (const reveals of [false, true]) {
    await t.step(reveals ? "revealed" : "secret", async () => {
      await using day = await toolDay(`stop loss 7.35%${reveals ? "; reveal limits" : ""}`);
      await day.rests(buy("1"));
      const tight = await day.rests(stop("0.2", "1950"));
      await day.rests(stop("0.3", "1500"));
      const tools = ["get_account", "list_orders", "get_mandate_summary"];
      const [account, listed, summary] = await Array.fromAsync(tools, (tool) => day.call(tool));
      const [{ stops, withoutStop }] = account.positions;
      const level = reveals ? "1853" : undefined;
      assert.deepEqual(
        stops.map(({ quantity, placedBy, stopPrice }) => [quantity, placedBy, stopPrice]).sort(),
        [["0.2", undefined, "1950"], ["0.3", "bonded", level], ["0.5", "bonded", level]],
      );
      assert.deepEqual([stops[0].clientOrderId, withoutStop], [tight, "0"]);
      assert.match(summary.protection[0], /Your positions are protected/);
      assert.equal(/"1853"|7\.35/.test(JSON.stringify([account, listed, summary])), reveals);
    });
  }
});

Deno.test("with no clause, nothing is said to be protected", async () => {
  await using day = await toolDay("");
  await day.rests(buy("1"));
  await day.rests(stop("0.25", "1900"));
  assert.equal((await day.call("get_account")).positions[0].withoutStop, "0.75");
  assert.equal((await day.call("get_mandate_summary")).protection, undefined);
});

Deno.test("a stop-limit that the market has jumped is no stop to the agent, the owner or `max risk`", async () => {
  await using day = await toolDay("max risk 2500 USD");
  await day.rests(buy("1"));
  await day.rests({ ...stop("1", "1900"), type: "STOP_LOSS_LIMIT", price: "1890" });
  await day.price("1500");
  const [{ stops, withoutStop }] = (await day.call("get_account")).positions;
  assert.deepEqual([stops, withoutStop, day.used("maxRisk")], [[], "1", "1500"]);
  const [position] = (await day.run(day.owner("get_status"))).positions;
  assert.deepEqual(position.stops, []);
  assert.match(position.exposure, /its stop-limit has fired/);
});

Deno.test("an entry is told when its own stop is tightened to the mandate's", async () => {
  await using day = await toolDay("stop loss 5%");
  const entry = { ...buy("0.2"), type: "LIMIT", price: "1950" };
  const said = async (stopLoss) =>
    (await day.call("place_order", { ...entry, stopLoss })).explanation;
  assert.match(await said("1000"), /Its stop was tightened/);
  assert.doesNotMatch(await said("1900"), /tightened/);
});

Deno.test("an approved entry's reply waits for its exits too", async () => {
  await using day = await toolDay("max order 100 USD else ask; max order 5000 USD");
  const { approvalId } = await day.call("place_order", { ...buy("0.1"), stopLoss: "1900" });
  const { exits, explanation } = await day.run(day.owner("approve", { approvalId }));
  assert.deepEqual(exits.map(({ stopPrice }) => stopPrice), ["1900"]);
  assert.doesNotMatch(explanation, /NOT/);
});

Deno.test("the owner's list names the stop that rests beside a sale", async () => {
  await using day = await toolDay("stop loss 5%");
  await day.rests(buy("1"));
  await day.rests({ ...buy("1"), side: "SELL", type: "LIMIT", price: "2200" });
  const { orders: [{ order }] } = await day.run(day.owner("list_open_orders"));
  assert.match(order, /at 2,200.*, with the mandate's stop at 1,900$/);
});
