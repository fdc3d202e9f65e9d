import assert from "node:assert/strict";
import { describeRecord } from "../../../console/report/describe_record.ts";
import { orderRow } from "../../../gate/bots/spot/reports.ts";
import { ordersOf } from "../../../gate/bots/binance/own_orders.ts";
import { type TradingDay, tradingDay, USUAL_FEES } from "../../support/trading_day.ts";
import { d, limit, market } from "../../support/venues/spot.ts";

const ANY_TYPE = "allow types market, limit, stop, oco";
const OUT_OF_RANGE = "EXECUTION_RULE_PRICE_RANGE_EXCEEDED";
const STOP = { ...market("SELL", "1"), type: "STOP_LOSS", stopPrice: d("1900") } as const;
const OCO = { ...STOP, type: "OCO", price: d("2200") } as const;
const ask = (day: TradingDay, tool: string, args = {}) => day.run(day.agent(tool, args));

/** Something happens on the exchange: while bonded watches, or while it is stopped. */
const WAYS = {
  stream: (day: TradingDay, act: () => void) => (act(), day.settle(2_500)),
  history: (day: TradingDay, act: () => void) => day.restart(60_000, act),
};

for (const [way, meanwhile] of Object.entries(WAYS)) {
  Deno.test(`by ${way}: an OCO whose stop-limit fired in a gap is open`, async () => {
    await using day = await tradingDay(ANY_TYPE);
    await day.placed(market("BUY", "1"));
    const { clientOrderId, seq } = await day.placed({ ...OCO, stopLimitPrice: d("1890") });
    await meanwhile(day, () => day.core.setPrice("ETHUSDT", "1700"));
    const found = await day.lookUp(clientOrderId);
    assert.deepEqual(found.legs.map((leg) => leg.orderStatus), ["EXPIRED", "NEW"]);
    assert.deepEqual([found.orderStatus, found.orderId], ["NEW", found.legs[1].orderId]);
    assert.equal((await ask(day, "list_orders")).orders[0].orderStatus, "NEW");
    const [maker, stop] = ordersOf(day.book.orders.request(seq)).map(orderRow);
    assert.deepEqual([maker.expiryReason, stop.isWorking], ["OCO_TRIGGER", true]);
    assert.equal((await ask(day, "cancel_order", { clientOrderId })).orderStatus, "CANCELED");
    assert.equal((await day.lookUp(clientOrderId)).orderStatus, "CANCELED");
  });

  Deno.test(`by ${way}: an unknown status is shown as given, with one notice`, async () => {
    await using day = await tradingDay();
    const { clientOrderId, orderId } = await day.placed(limit("BUY", "1", "1000"));
    const ref = { symbol: "ETHUSDT", orderId: BigInt(orderId) };
    await meanwhile(day, () => day.core.endWithStatus(ref, "FROZEN"));
    await day.restart(60_000);
    const { orderStatus, explanation } = await day.lookUp(clientOrderId);
    assert.equal(orderStatus, "FROZEN");
    assert.match(explanation, /as FROZEN\. bonded does not know that status/);
    const { notices, openOrders } = await day.run(day.owner("get_status"));
    assert.deepEqual([notices.map(({ kind }) => kind), openOrders], [["UNKNOWN_STATUS"], 1]);
    assert.match(notices[0].explanation, /"FROZEN"/);
  });

  for (const order of [STOP, OCO]) {
    Deno.test(`by ${way}: the reason why a fired ${order.type} expired is kept`, async () => {
      await using day = await tradingDay(ANY_TYPE);
      await day.placed(market("BUY", "1"));
      const { clientOrderId } = await day.placed(order);
      await meanwhile(day, () => {
        day.core.setBook("ETHUSDT", { referencePrice: "2000" });
        day.core.setRules("ETHUSDT", { priceRange: "0.05" });
        day.core.setPrice("ETHUSDT", "1700");
      });
      const { orderStatus, expiryReason, explanation } = await day.lookUp(clientOrderId);
      assert.deepEqual([orderStatus, expiryReason], ["EXPIRED", OUT_OF_RANGE]);
      assert(explanation.includes(OUT_OF_RANGE));
      const logged = day.records("order").find(({ reason }) => reason === OUT_OF_RANGE);
      assert(describeRecord(logged).includes(`EXPIRED (${OUT_OF_RANGE})`));
    });
  }
}

Deno.test("an agent is told when an order's status may be out of date", async () => {
  await using day = await tradingDay();
  const { clientOrderId, explanation } = await day.placed(limit("BUY", "1", "1000"));
  assert.equal(explanation, "The exchange reports it as NEW.");
  day.core.conditions.stream = "down";
  day.simulator.disturbStreams("cut");
  await day.settle(5_000);
  assert.match((await day.lookUp(clientOrderId)).explanation, /may be out of date/);
});

Deno.test("an order that the exchange has forgotten is not said to be reported by it", async () => {
  await using day = await tradingDay();
  const { clientOrderId, orderId } = await day.placed(limit("BUY", "1", "1000"));
  day.journal.append({ type: "vanished", symbol: "ETHUSDT", orderId });
  assert.match((await day.lookUp(clientOrderId)).explanation, /^The exchange no longer knows it/);
});

Deno.test("`sellable` can be sold, and the rest is dust", async () => {
  await using day = await tradingDay("", USUAL_FEES);
  const position = async () => {
    const [{ sellable, dust, sellOn }] = (await ask(day, "get_account")).positions;
    return [sellable, dust, sellOn];
  };
  const bought = await day.placed(market("BUY", "0.1234"));
  assert.deepEqual([bought.sellable, bought.dust], ["0.1232", "0.0000766"]);
  assert.deepEqual(await position(), ["0.1232", "0.0000766", "ETHUSDT"]);
  await day.placed(market("SELL", "0.1232"));
  assert.deepEqual(await position(), ["0", "0.0000766", "ETHUSDT"]);

  // Whole lots, but worth 4 USD where the exchange asks for 5.
  await day.placed(market("BUY", "0.01"));
  const sold = await day.placed(market("SELL", "0.008"));
  assert.deepEqual([sold.sellable, sold.dust], ["0", "0.0020666"]);
  assert.deepEqual(await position(), ["0", "0.0020666", "ETHUSDT"]);
  assert.match(await day.says(market("SELL", "0.002")), /^DENIED minNotional/);
});

Deno.test("a position with no market in the mandate is not `sellable`, nor dust", async () => {
  await using day = await tradingDay();
  await day.placed(market("BUY", "1"));
  day.adopt("allow sides buy");
  const [{ sellable, dust, sellOn }] = (await ask(day, "get_account")).positions;
  assert.deepEqual([sellable, dust, sellOn], ["0", undefined, undefined]);
  assert.equal((await day.placed(market("BUY", "1"))).sellable, "0");
});
