import assert from "node:assert/strict";
import { BUY, symbol } from "../../../support/bot_rig.ts";
import { eventually } from "../../../support/eventually.ts";
import { adopt } from "../../../support/in_process.ts";
import { formsRig, OTO, OTOCO } from "../../../support/order_forms.ts";
import { mandateOf } from "../../../support/venues/spot.ts";

/** A step of a grid: sell at 2050, and then buy back at 1950. */
const REBUY = {
  ...{ ...OTO, workingSide: "SELL", workingPrice: "2050", workingQuantity: "0.05" },
  ...{ workingClientOrderId: "sale", pendingClientOrderId: "back" },
  ...{ pendingSide: "BUY", pendingPrice: "1950", pendingQuantity: "0.05" },
};

const gist = (rows) => rows.map(({ clientOrderId, status }) => `${clientOrderId} ${status}`).sort();

async function holding(clause?: string) {
  const rig = await formsRig(clause);
  await rig.bot.ok("POST order", { ...BUY, newClientOrderId: "held" });
  await rig.gateway.protector.settle();
  const stream = await rig.bot.subscribed();
  return Object.assign(rig, {
    /** What the stream has told of that order, once it has told of the list's end. */
    async told(id: string) {
      await eventually(() => stream.events.some(({ L }) => L === "ALL_DONE"));
      return stream.reports().filter((one) => one.startsWith(id));
    },
    events: stream.events,
    buys: () => rig.core.orders().filter(({ side }) => side === "BUY").length - 1,
  });
}

for (const clause of ["", "stop loss 10%"]) {
  Deno.test(`a sale and the buy after it are one list, whose ids last, under "${clause}"`, async () => {
    await using rig = await holding(clause);
    const { bot } = rig;
    const list = await bot.ok("POST orderList/oto", REBUY);
    assert.equal(list.contingencyType, "OTO");
    assert.deepEqual(gist(list.orderReports), ["back PENDING_NEW", "sale NEW"]);
    assert.deepEqual(gist(await bot.ok("GET openOrders")), ["back PENDING_NEW", "sale NEW"]);
    const { orderListId, orders: [, { orderId }] } = list;
    assert.equal(rig.buys(), 0);

    await rig.moveTo("2051");
    await rig.reaches("back", "NEW");
    assert.partialDeepStrictEqual(await bot.ok("GET order", { symbol, orderId }), {
      ...{ orderListId, clientOrderId: "back", side: "BUY", origQty: "0.05000000" },
    });
    assert.partialDeepStrictEqual(await bot.ok("GET openOrderList"), [{ orders: list.orders }]);
    const sameId = { ...BUY, newClientOrderId: "back" };
    assert.match((await bot.send("POST order", sameId)).json.msg, /Duplicate/);

    await rig.moveTo("1949");
    assert.deepEqual(await rig.told("back"), [
      "back NEW PENDING_NEW 0",
      "back NEW NEW 0",
      "back TRADE FILLED 0.05",
    ]);
    assert.deepEqual(
      new Set(rig.events.filter(({ c }) => c === "back").map(({ i }) => i)),
      new Set([orderId]),
    );
    assert.equal(rig.events.filter(({ L }) => L === "ALL_DONE").length, 1);
    for (const query of [{}, { startTime: 1 }]) {
      assert.deepEqual(gist(await bot.ok("GET allOrders", { symbol, limit: 3, ...query })), [
        "back FILLED",
        "held FILLED",
        "sale FILLED",
      ]);
      const lists = await bot.ok("GET allOrderList", query);
      assert.deepEqual(lists.map(({ orders }) => orders), [list.orders]);
    }
    assert.partialDeepStrictEqual(await bot.ok("GET myTrades", { symbol, orderId }), [
      { orderId, orderListId, isBuyer: true, price: "1950.00000000" },
    ]);
    assert.equal(await rig.other.code("GET order", { symbol, orderId }), -2013);
  });
}

Deno.test("an OTOCO that sells a part sells just that, and the rest keeps its stop", async () => {
  await using rig = await formsRig("stop loss 5%");
  const open = () =>
    rig.core.orders().filter(({ status }) => status === "NEW")
      .map(({ type, quantity }) => `${type} ${quantity}`).sort().join();
  const list = await rig.bot.ok("POST orderList/otoco", { ...OTOCO, pendingQuantity: "0.04" });
  assert.deepEqual(gist(list.orderReports), ["down PENDING_NEW", "entry NEW", "up PENDING_NEW"]);
  await rig.moveTo("1989");
  await rig.reaches("down", "NEW");
  await eventually(() => open() === "LIMIT_MAKER 0.04,STOP_LOSS 0.0599,STOP_LOSS_LIMIT 0.04");
  assert.equal((await rig.amend("up", "0.03", { newClientOrderId: "less" })).status, 200);
  await rig.moveTo("2101");
  await rig.reaches("less", "FILLED");
  await rig.reaches("down", "EXPIRED");
  await eventually(() => open() === "STOP_LOSS 0.0699");
});

Deno.test("the legs of a pending OCO that buys keep their own ids", async () => {
  await using rig = await holding();
  const {
    pendingType: _t,
    pendingPrice: _p,
    pendingTimeInForce: _f,
    pendingClientOrderId: _c,
    ...sale
  } = REBUY;
  await rig.bot.ok("POST orderList/otoco", {
    ...sale,
    ...{ pendingAboveType: "STOP_LOSS", pendingAboveStopPrice: "2200" },
    ...{ pendingBelowType: "LIMIT_MAKER", pendingBelowPrice: "1950" },
    ...{ pendingAboveClientOrderId: "chase", pendingBelowClientOrderId: "dip" },
  });
  await rig.moveTo("2051");
  await rig.reaches("dip", "NEW");
  await rig.moveTo("2201");
  await rig.reaches("chase", "FILLED");
  await rig.reaches("dip", "EXPIRED");
});

Deno.test("a pending order that the mandate denies when it is due expires", async () => {
  await using rig = await holding("max position 250 USD");
  await rig.bot.ok("POST orderList/oto", { ...REBUY, pendingQuantity: "0.2" });
  await rig.moveTo("2051");
  assert.deepEqual(await rig.told("back"), ["back NEW PENDING_NEW 0", "back EXPIRED EXPIRED 0"]);
  assert.equal(rig.records("decision").at(-1).verdict.breach.clause, "maxPosition");
  assert.deepEqual(gist(await rig.bot.ok("GET allOrders", { symbol, startTime: 1, limit: 3 })), [
    "back EXPIRED",
    "held FILLED",
    "sale FILLED",
  ]);
  assert.deepEqual([await rig.bot.ok("GET openOrders"), rig.buys()], [[], 0]);
});

Deno.test("a pending order that the exchange refuses expires", async () => {
  await using rig = await holding();
  await rig.bot.ok("POST orderList/oto", REBUY);
  rig.simulator.inject({ on: "order.place", effect: "error", code: -2010 });
  await rig.moveTo("2051");
  assert.deepEqual(await rig.told("back"), ["back NEW PENDING_NEW 0", "back EXPIRED EXPIRED 0"]);
  assert.equal((await rig.order("back")).status, "EXPIRED");
});

Deno.test("a pending order that could never pass is refused with its list", async () => {
  await using rig = await holding();
  adopt(rig.journal, mandateOf());
  for (
    const [fields, clause] of [
      [{ pendingPrice: "1950.001" }, "priceFilter"],
      [{ pendingQuantity: "0.05001" }, "lotSize"],
      [{ pendingQuantity: "0.001" }, "minNotional"],
      [{ pendingType: "LIMIT_MAKER", pendingTimeInForce: "" }, "orderType"],
    ]
  ) {
    const { json } = await rig.bot.send("POST orderList/oto", { ...REBUY, ...fields });
    assert.equal(json.clause, clause);
  }
  assert.equal(rig.core.orders().length, 1);
});

for (const stage of ["waits", "is due", "rests"]) {
  Deno.test(`a pending order is cancelled while it ${stage}`, async () => {
    await using rig = await holding();
    await rig.bot.ok("POST orderList/oto", REBUY);
    if (stage !== "rests") assert.equal((await rig.amend("back", "0.04")).json.code, -2038);
    if (stage === "is due") {
      rig.simulator.inject({ on: "depth", effect: "throttle", seconds: 60 });
      await rig.bot.send("GET depth", { symbol });
    }
    if (stage !== "waits") rig.core.setPrice(symbol, "2051");
    if (stage === "is due") {
      await eventually(() => rig.book.orders.sequels.anyDue);
      assert.deepEqual(gist(await rig.bot.ok("GET openOrders")), ["back PENDING_NEW"]);
    }
    if (stage === "rests") await rig.reaches("back", "NEW");
    const cancel = () => rig.bot.send("DELETE order", { symbol, origClientOrderId: "back" });
    assert.equal((await cancel()).json.status, "CANCELED");
    assert.equal((await rig.told("back")).at(-1), "back CANCELED CANCELED 0");
    assert.equal((await rig.order("sale")).status, stage === "waits" ? "CANCELED" : "FILLED");
    assert.equal((await cancel()).json.code, -2011);
    assert.deepEqual(await rig.bot.ok("GET openOrders"), []);
    assert.equal(rig.buys(), Number(stage === "rests"));
  });
}

Deno.test("on a symbol with no OPO, the sale of all that was bought is a sequel too", async () => {
  const beforehand = ({ core }) => core.setRules(symbol, { opoAllowed: false });
  await using rig = await formsRig("", { beforehand });
  await rig.bot.ok("POST orderList/oto", OTO);
  assert.equal(rig.core.orders().length, 1);
  await rig.moveTo("1989");
  await rig.reaches("up", "NEW");
  assert.equal(String(rig.core.orders()[1].quantity), "0.0999");
});

Deno.test("a pending order is cancelled while the fills before it are not booked", async () => {
  await using rig = await holding();
  const { orders: [{ orderId }] } = await rig.bot.ok("POST orderList/oto", REBUY);
  Object.assign(rig.core.conditions, { stream: "silent", historyLagMs: 3_000 });
  rig.core.setPrice(symbol, "2051");
  const { intake, exchange } = rig.gateway.session;
  intake.order(await exchange.order(symbol, { orderId: String(orderId) }), "history");
  const { status } = await rig.bot.ok("DELETE order", { symbol, origClientOrderId: "back" });
  assert.deepEqual([status, await rig.bot.ok("GET openOrders")], ["CANCELED", []]);
});

Deno.test("a page of orders has a pending one just after its working order", async () => {
  await using rig = await holding();
  for (const round of [1, 2]) {
    const ids = { workingClientOrderId: `sale${round}`, pendingClientOrderId: `back${round}` };
    await rig.bot.ok("POST orderList/oto", { ...REBUY, ...ids });
    await rig.bot.ok("DELETE openOrders", { symbol });
  }
  await rig.bot.ok("POST order", { ...BUY, newClientOrderId: "later" });
  const page = (more) => rig.bot.ok("GET allOrders", { symbol, ...more });
  const names = (rows) => rows.map(({ clientOrderId }) => clientOrderId);
  assert.deepEqual(names(await page({ limit: 2 })), ["back2", "later"]);
  const walked = [];
  for (let orderId = 1, row; ([row] = await page({ orderId, limit: 1 })).length > 0;) {
    walked.push(row);
    orderId = row.orderId + 1;
  }
  assert.deepEqual(names(walked), ["held", "sale1", "back1", "sale2", "back2", "later"]);
});
