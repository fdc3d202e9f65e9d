import assert from "node:assert/strict";
import { ANY_TYPE, botRig, BUY, OCO, RESTING, symbol } from "../../../support/bot_rig.ts";
import { eventually } from "../../../support/eventually.ts";
import { formsRig, OTO, OTOCO } from "../../../support/order_forms.ts";
import { mandateOf } from "../../../support/venues/spot.ts";

const SALE = { ...RESTING, side: "SELL", quantity: "0.08", price: "2200" };

Deno.test("how an order is worked is logged, sent and shown, and a label is not sent", async () => {
  await using rig = await formsRig();
  const how = { icebergQty: "0.02", selfTradePreventionMode: "EXPIRE_BOTH", strategyId: 7 };
  await rig.bot.ok("POST order", { ...RESTING, ...how, stopPrice: "0", newClientOrderId: "a" });
  assert.partialDeepStrictEqual(await rig.order("a"), { ...how, icebergQty: "0.02000000" });
  const { icebergQty, stpMode, strategyId } = rig.core.orders()[0].request;
  assert.deepEqual([String(icebergQty), stpMode, strategyId], ["0.02", "EXPIRE_BOTH", undefined]);
  assert.equal(rig.records("decision")[0].intent.handling.legs[0].strategyId, "7");

  for (
    const [fields, clause] of [
      [{ selfTradePreventionMode: "TRANSFER" }, "exchangeFilter"],
      [{ selfTradePreventionMode: "DECREMENT" }, "exchangeFilter"],
      [{ icebergQty: "0.02005" }, "lotSize"],
    ]
  ) {
    assert.equal((await rig.bot.send("POST order", { ...RESTING, ...fields })).json.clause, clause);
  }
  assert.equal(await rig.bot.code("POST order", { ...BUY, icebergQty: "0.02" }), -1128);
  assert.equal(rig.core.orders().length, 1);
});

Deno.test("a buy that trails is judged at the highest price at which it could fire", async () => {
  await using rig = await formsRig();
  const trailing = { ...BUY, type: "STOP_LOSS", quantity: "0.24", newClientOrderId: "a" };
  assert.equal(
    (await rig.bot.send("POST order", { ...trailing, trailingDelta: 500 })).json.clause,
    "maxNotionalUsd",
  );
  await rig.bot.ok("POST order", { ...trailing, trailingDelta: 400 });
  assert.equal(String(rig.records("decision").at(-1).verdict.order.usd), "499.2");
  await rig.moveTo("2001");
  await rig.moveTo("1900");
  await rig.moveTo("1980");
  await rig.reaches("a", "FILLED");
  assert.equal((await rig.order("a")).trailingDelta, 400);
});

Deno.test("an OCO may have a take-profit and a stop that trails, and each leg is judged", async () => {
  await using rig = await formsRig("max price deviation 1%");
  const { bot } = rig;
  await bot.ok("POST order", BUY);
  const oco = {
    ...OCO,
    aboveType: "TAKE_PROFIT_LIMIT",
    aboveStopPrice: "2100",
    abovePrice: "2095",
    belowStopPrice: "",
    belowTrailingDelta: 300,
  };
  for (
    const [fields, refusal] of [
      [{ abovePrice: "2050" }, /priceDeviation/],
      [{ aboveStopPrice: "2100.001" }, /priceFilter/],
      [{ aboveStopPrice: "1999", abovePrice: "1999" }, /trigger immediately/],
      [{ aboveTrailingDelta: 1 }, /trails by/],
    ]
  ) {
    assert.match((await bot.send("POST orderList/oco", { ...oco, ...fields })).json.msg, refusal);
  }
  await bot.ok("POST orderList/oco", oco);
  assert.deepEqual(rig.core.orders().slice(1).map(({ type }) => type).sort(), [
    "STOP_LOSS",
    "TAKE_PROFIT_LIMIT",
  ]);
  await rig.moveTo("2101");
  await rig.reaches("profit", "FILLED");
  await rig.reaches("stop", "EXPIRED");
});

Deno.test("an OTOCO is one list of three orders, from its entry to its end", async () => {
  await using rig = await formsRig();
  const { bot } = rig;
  const stream = await bot.subscribed();
  const { orderListId, orderReports, contingencyType } = await bot.ok(
    "POST orderList/otoco",
    OTOCO,
  );
  assert.equal(contingencyType, "OTO");
  assert.deepEqual(orderReports.map((one) => `${one.clientOrderId} ${one.status}`).sort(), [
    "down PENDING_NEW",
    "entry NEW",
    "up PENDING_NEW",
  ]);
  assert.equal((await bot.ok("GET openOrders")).length, 3);
  await rig.moveTo("1989");
  await rig.reaches("up", "NEW");
  assert.partialDeepStrictEqual(await rig.order("down"), {
    orderListId,
    origQty: "0.09990000",
    price: "1940.00000000",
  });
  assert.partialDeepStrictEqual(await bot.ok("GET openOrderList"), [{
    listClientOrderId: "bracket",
  }]);
  await rig.moveTo("2101");
  await rig.reaches("up", "FILLED");
  assert.partialDeepStrictEqual(await bot.ok("GET allOrderList"), [{
    orderListId,
    listOrderStatus: "ALL_DONE",
  }]);
  assert.equal((await bot.ok("GET allOrders", { symbol })).length, 3);
  await eventually(() => stream.events.some(({ L }) => L === "ALL_DONE"));
  const of = (id: string) => stream.reports().filter((one) => one.startsWith(id));
  assert.deepEqual(of("up"), ["up NEW PENDING_NEW 0", "up NEW NEW 0", "up TRADE FILLED 0.0999"]);
  assert.deepEqual(of("entry"), ["entry NEW NEW 0", "entry TRADE FILLED 0.1"]);
});

Deno.test("an OTO is cancelled before or after its entry fills, and never hides an entry", async () => {
  await using rig = await formsRig("stop loss 5%");
  const { bot, core } = rig;
  const { pendingQuantity: _, ...opo } = OTO;
  assert.equal(await bot.code("POST orderList/opo", { ...opo, pendingSide: "BUY" }), -1014);
  assert.match(
    (await bot.send("POST orderList/oto", { ...OTO, pendingPrice: "1000" })).json.msg,
    /must be above 1990/,
  );
  assert.equal(
    (await bot.send("POST orderList/oto", { ...OTO, workingQuantity: "1", pendingQuantity: "1" }))
      .json.clause,
    "maxNotionalUsd",
  );
  assert.deepEqual(core.orders(), []);

  await bot.ok("POST orderList/oto", OTO);
  assert.equal(
    (await bot.ok("DELETE orderList", { symbol, listClientOrderId: "bracket" })).listOrderStatus,
    "ALL_DONE",
  );
  await bot.ok("POST orderList/oto", OTO);
  await rig.moveTo("1989");
  await rig.reaches("up", "NEW");
  const open = () =>
    core.orders().filter(({ status }) => status === "NEW").map(({ type }) => type).sort().join();
  assert.equal(open(), "LIMIT_MAKER,STOP_LOSS");
  assert.equal(
    (await bot.ok("DELETE order", { symbol, origClientOrderId: "up" })).status,
    "CANCELED",
  );
  await eventually(() => open() === "STOP_LOSS");
  assert.deepEqual(await bot.ok("GET openOrders"), []);
});

Deno.test("an amend keeps the order, frees its money, and excuses no other", async () => {
  await using rig = await botRig({ mandate: mandateOf(`${ANY_TYPE}\nmax position 250 USD`) });
  const { bot, other, core } = rig;
  const amend = (fields, by = bot) =>
    by.send("PUT order/amend/keepPriority", { symbol, origClientOrderId: "a", ...fields });
  const { orderId } = await bot.ok("POST order", { ...RESTING, newClientOrderId: "a" });
  const stream = await bot.subscribed();
  assert.equal((await bot.send("POST order", RESTING)).json.clause, "maxPosition");
  assert.equal((await amend({ newQty: "0.02" }, other)).json.code, -2013);
  for (const newQty of ["0.1", "0.2", "0.02005"]) {
    assert.equal((await amend({ newQty })).json.code, -2038);
  }

  assert.partialDeepStrictEqual(
    (await amend({ newQty: "0.02", newClientOrderId: "b" })).json.amendedOrder,
    {
      ...{ orderId, origClientOrderId: "a", clientOrderId: "b", qty: "0.02000000" },
    },
  );
  assert.deepEqual(core.orders().map(({ quantity }) => String(quantity)), ["0.02"]);
  await eventually(() => stream.reports()[0] === "b REPLACED NEW 0");
  await bot.ok("POST order", RESTING);
  assert.equal(rig.book.burn, undefined);
  core.amend(core.orders()[0], core.orders()[0].quantity.minus(core.market(symbol).rules.stepSize));
  await eventually(() => rig.book.burn);
});

Deno.test("an amended sale leaves no coin without its stop, also once bonded has moved it", async () => {
  await using rig = await formsRig("stop loss 5%");
  const { bot, core } = rig;
  const stopped = () =>
    core.orders().filter(({ status, type }) => status === "NEW" && type === "STOP_LOSS")
      .reduce((sum, { quantity }) => sum + Math.round(Number(String(quantity)) * 1e4), 0);
  await bot.ok("POST order", BUY);
  await bot.ok("POST order", { ...SALE, newClientOrderId: "a" });
  await rig.gateway.protector.settle();
  assert.equal((await rig.amend("a", "0.06")).status, 200);
  await eventually(() => stopped() === 999);
  await rig.moveTo("2080");
  await bot.ok("POST order", BUY);
  await rig.gateway.protector.settle();
  assert.equal((await rig.order("a")).origQty, "0.06000000");
  assert.equal((await rig.amend("a", "0.03")).json.amendedOrder.qty, "0.03000000");
  await eventually(() => stopped() === 1998);
});

Deno.test("an amend is not sent without a durable record, and a lost reply is looked up", async () => {
  await using rig = await formsRig();
  await rig.bot.ok("POST order", { ...RESTING, newClientOrderId: "a" });
  rig.simulator.inject({
    on: "order.amend.keepPriority",
    effect: "error",
    code: -1007,
    acts: true,
  });
  assert.equal((await rig.amend("a", "0.08")).json.amendedOrder.qty, "0.08000000");
  rig.disk.failSyncs = true;
  assert.match((await rig.amend("a", "0.05")).json.msg, /cannot write its log/);
  rig.disk.failSyncs = false;
  assert.equal(String(rig.core.orders()[0].quantity), "0.08");
});
