import assert from "node:assert/strict";
import { BUY, RESTING, symbol } from "../../../support/bot_rig.ts";
import { eventually } from "../../../support/eventually.ts";
import { futuresRig } from "../../../support/futures_bot_rig.ts";

const STOP = {
  ...{ algoType: "CONDITIONAL", symbol, side: "SELL", type: "STOP_MARKET" },
  ...{ quantity: "0.1", triggerPrice: "1950", reduceOnly: "true" },
};

Deno.test("an agent sees and cancels only its own, and bonded's stop only once it has traded", async () => {
  await using rig = await futuresRig(["stop loss 5%"]);
  const { bot, other, core } = rig;
  const [stream, others] = [await rig.listen(bot), await rig.listen(other)];
  await bot.ok("POST order", { ...BUY, newClientOrderId: "in" });
  const { orderId } = await bot.ok("POST order", {
    ...RESTING,
    side: "SELL",
    price: "2200",
    newClientOrderId: "out",
  });
  assert.equal(orderId, `${core.openOrders()[0].orderId}`);
  const algoId = `${(await eventually(() => core.openAlgos()[0])).algoId}`;
  assert.deepEqual(await bot.ok("GET openAlgoOrders"), []);
  assert.equal(await bot.code("GET algoOrder", { algoId }), -2013);
  assert.equal(await bot.code("DELETE algoOrder", { algoId }), -2011);
  await bot.ok("DELETE algoOpenOrders", { symbol });
  assert.equal(await other.code("DELETE order", { symbol, orderId }), -2011);
  await other.ok("DELETE allOpenOrders", { symbol });
  assert.deepEqual([core.openAlgos().length, core.openOrders().length], [1, 1]);
  for (
    const route of ["/fapi/v3/positionRisk", "openOrders", "allOrders", "userTrades", "income"]
  ) {
    assert.deepEqual(await other.ok(`GET ${route}`, { symbol }), [], route);
  }
  assert.match((await other.send("POST order", BUY)).json.msg, /clause symbolInUse/);

  core.setPrice(symbol, "1890");
  await eventually(() => stream.reports().some((one) => /^bonded-\d+-0 ORDER FILLED$/.test(one)));
  await eventually(() =>
    stream.reports().some((one) => /^out ORDER (CANCELED|EXPIRED)$/.test(one))
  );
  assert.deepEqual(stream.reports().filter((one) => one.includes("ALGO")), []);
  assert.deepEqual(await bot.ok("GET allAlgoOrders", { symbol }), []);
  const ids = (rows) => rows.map((row) => `${row.orderId}`);
  assert.deepEqual(ids(await bot.ok("GET allOrders", { symbol })), ids(core.orders()));
  const amounts = (rows) =>
    rows.map((row) => `${row.incomeType ?? row.type} ${Number(`${row.income ?? row.amount}`)}`)
      .sort();
  assert.deepEqual(
    amounts(await bot.ok("GET income")),
    amounts(core.income().filter(({ tradeId }) => tradeId)),
  );
  const positions = () => stream.events.flatMap(({ a }) => a?.P ?? []).map(({ pa }) => Number(pa));
  await eventually(() => positions().join() === "0.1,0");
  assert.deepEqual([others.reports(), others.events.flatMap(({ a }) => a?.P ?? [])], [[], []]);
});

Deno.test("a stop that fires is in both books, each under its own id", async () => {
  await using rig = await futuresRig();
  const { bot, core } = rig;
  await bot.ok("POST order", BUY);
  const stream = await rig.listen(bot);
  const { algoId } = await bot.ok("POST algoOrder", { ...STOP, clientAlgoId: "stop" });
  assert.equal(core.openAlgos()[0].workingType, "CONTRACT_PRICE");
  await bot.ok("DELETE allOpenOrders", { symbol });
  assert.equal(await bot.code("GET order", { symbol, origClientOrderId: "stop" }), -2013);
  core.setPrice(symbol, "1940");
  await eventually(() => stream.reports().includes("stop ALGO FINISHED"));
  assert.deepEqual(stream.reports(), [
    ...[
      "stop ALGO NEW",
      "stop ALGO TRIGGERED",
      "stop ORDER NEW",
      "stop ORDER FILLED",
      "stop ALGO FINISHED",
    ],
  ]);
  const orderId = `${core.orders()[1].orderId}`;
  assert.partialDeepStrictEqual(await bot.ok("GET allAlgoOrders", { symbol, algoId }), [{
    algoId,
    actualOrderId: orderId,
    algoStatus: "FINISHED",
  }]);
  assert.partialDeepStrictEqual(await bot.ok("GET allOrders", { symbol, orderId }), [{
    orderId,
    type: "MARKET",
    origType: "STOP_MARKET",
    avgPrice: "1940.00000000",
  }]);
  const trades = await bot.ok("GET userTrades", { symbol });
  assert.deepEqual(trades.map(({ realizedPnl }) => Number(realizedPnl)), [0, -6]);
  assert.equal((await bot.ok("GET allOrders", { symbol })).length, 2);
});

Deno.test("each kind of order reaches the exchange as it was asked for, and raises no finding", async () => {
  await using rig = await futuresRig();
  const { bot, core } = rig;
  await bot.ok("POST order", BUY);
  const end = Math.floor(Date.now() / 1_000) * 1_000 + 3_600_000;
  for (const terms of [{}, { side: "SELL", price: "2100" }]) {
    const row = await bot.ok("POST order", {
      ...RESTING,
      ...terms,
      timeInForce: "GTD",
      goodTillDate: end + 123,
    });
    assert.deepEqual([row.goodTillDate, core.orders().at(-1).goodTillDate], [end, end]);
  }
  assert.equal((await bot.ok("POST order", { ...RESTING, timeInForce: "GTX" })).timeInForce, "GTX");
  const trail = { type: "TRAILING_STOP_MARKET", triggerPrice: "", callbackRate: "1.5" };
  for (
    const terms of [
      { workingType: "MARK_PRICE", priceProtect: "TRUE" },
      { type: "STOP", price: "1940" },
      { type: "TAKE_PROFIT", triggerPrice: "2100", price: "2090" },
      {
        type: "TAKE_PROFIT_MARKET",
        triggerPrice: "2100",
        closePosition: "true",
        timeInForce: "GTE_GTC",
      },
      trail,
      { ...trail, activatePrice: "2050" },
    ]
  ) {
    const { orderType, algoId, workingType, closePosition } = await bot.ok("POST algoOrder", {
      ...STOP,
      ...terms,
    });
    assert.equal(orderType, terms.type ?? STOP.type);
    assert.partialDeepStrictEqual(core.algos().at(-1), {
      type: orderType,
      algoId: BigInt(algoId),
      workingType,
    });
    assert.equal(closePosition, "closePosition" in terms);
  }
  await bot.ok("DELETE algoOpenOrders", { symbol });
  assert.deepEqual([core.openAlgos().length, core.openOrders().length], [0, 3]);
  assert.deepEqual(rig.records("finding"), []);
});

Deno.test("a refusal has Binance's code, names its clause, and changes nothing", async () => {
  await using rig = await futuresRig(["max order 500 USD"]);
  const { bot, core } = rig;
  await bot.ok("POST order", {
    ...RESTING,
    symbol: "BTCUSDT",
    quantity: "0.002",
    price: "59000",
    newClientOrderId: "a",
  });
  const cases = [
    ["POST order", { ...BUY, quantity: "1" }, -2010, /clause maxNotionalUsd/],
    ["POST order", { ...BUY, reduceOnly: "true" }, -2010, /clause side/],
    ["POST order", { ...BUY, newClientOrderId: "a" }, -4116, /duplicated/],
    ["POST order", { ...BUY, positionSide: "LONG" }, -4061, /position side/],
    ["POST order", { ...BUY, type: "STOP_MARKET", stopPrice: "2100" }, -4120, /Algo Order/],
    ["POST order", { ...BUY, price: "2000" }, -1106, /'price'/],
    ["POST order", { ...RESTING, priceMatch: "QUEUE" }, -1100, /priceMatch/],
    [
      "POST algoOrder",
      { ...STOP, reduceOnly: "false", triggerPrice: "2100" },
      -2021,
      /^Order would trigger immediately.$/,
    ],
    ["POST batchOrders", { batchOrders: "[" }, -1100, /list of 1 to 5/],
    ["POST leverage", { symbol, leverage: 6 }, -4028, /clause maxLeverage/],
    ["POST marginType", { symbol, marginType: "ISOLATED" }, -4046, /No need/],
    ["POST marginType", { symbol, marginType: "CROSSED" }, -1020, /clause marginMode/],
    ["POST positionSide/dual", { dualSidePosition: "false" }, -4059, /No need/],
    ["POST positionSide/dual", { dualSidePosition: "true" }, -1020, /only the owner/],
    ["POST multiAssetsMargin", { multiAssetsMargin: "true" }, -1020, /single-asset/],
    ["POST positionMargin", { symbol, amount: 1, type: 2 }, -1020, /does not move/],
    ["PUT order", { symbol, origClientOrderId: "a", price: 1 }, -1102, /'side'/],
    ["POST countdownCancelAll", { symbol }, -1020, /does not serve/],
  ] as const;
  const before = rig.records("configured").length;
  for (const [route, fields, code, words] of cases) {
    const { json } = await bot.send(route, fields);
    assert.equal(json.code, code, json.msg);
    assert.match(json.msg, words);
  }
  assert.deepEqual([core.orders().length, rig.records("configured").length], [1, before]);
});

Deno.test("the leverage in force can be asked for again and again, and is logged once", async () => {
  await using rig = await futuresRig();
  const { bot } = rig;
  const set = (leverage) => bot.send("POST leverage", { symbol, leverage });
  await set(3);
  await bot.ok("POST order", BUY);
  const logged = rig.records("configure").length;
  assert.partialDeepStrictEqual((await set(3)).json, { symbol, leverage: 3 });
  assert.equal(rig.records("configure").length, logged);
  assert.equal((await set(2)).json.clause, "symbolInUse");
});

Deno.test("in hedge mode each side is a position of its own", async () => {
  await using rig = await futuresRig([], { beforehand: ({ core }) => core.setHedgeMode(true) });
  const { bot } = rig;
  assert.deepEqual(await bot.ok("GET positionSide/dual"), { dualSidePosition: true });
  assert.equal(await bot.code("POST order", BUY), -4061);
  await bot.ok("POST order", { ...BUY, positionSide: "LONG" });
  await bot.ok("POST order", { ...BUY, side: "SELL", positionSide: "SHORT", quantity: "0.3" });
  const rows = await bot.ok("GET /fapi/v3/positionRisk");
  assert.deepEqual(rows.map((row) => `${row.positionSide} ${Number(row.positionAmt)}`), [
    "LONG 0.1",
    "SHORT -0.3",
  ]);
});

Deno.test("with a budget, the wallet is the budget's at every door", async () => {
  await using rig = await futuresRig(["for agent bot {", "budget 1_000 USD", "}"]);
  const { bot, other, core } = rig;
  const stream = await rig.listen(bot);
  await bot.ok("POST order", BUY);
  const socket = await rig.connect("/ws-fapi/v1", bot.keys);
  const seen = [
    (await bot.ok("GET /fapi/v3/account")).totalWalletBalance,
    (await socket.signed("v2/account.balance")).result[0].balance,
    await eventually(() => stream.events.findLast(({ a }) => a)?.a.B[0].wb),
    (await rig.agent("get_account", {}, "bot")).balances.map(({ free, locked }) =>
      +free + +locked
    )[0].toFixed(8),
  ];
  assert.deepEqual(seen, Array(4).fill("999.90000000"));
  assert.equal(
    Number((await other.ok("GET /fapi/v2/balance"))[0].balance),
    Number(`${core.wallet}`),
  );
  const { json } = await bot.send("POST order", { ...BUY, quantity: "2.5" });
  assert.deepEqual([json.code, json.clause], [-2019, "budget"]);
});

Deno.test("a listen key needs no signature, and its stream ends with the agent", async () => {
  await using rig = await futuresRig();
  const start = async (apiKey) =>
    await (await fetch(`${rig.url}/fapi/v1/listenKey`, {
      method: "POST",
      headers: { "x-mbx-apikey": apiKey },
    })).json();
  assert.equal((await start("x".repeat(64))).code, -2015);
  await (await rig.connect(`/private/ws/${"x".repeat(64)}`)).closed;
  const { listenKey } = await start(rig.bot.keys.apiKey);
  const stream = await rig.connect(`/private/ws?listenKey=${listenKey}`);
  rig.journal.append({ type: "agent_revoked", agent: "bot" });
  await stream.closed;
  assert.deepEqual(stream.events.map(({ e }) => e), ["listenKeyExpired"]);
  assert.equal((await start(rig.bot.keys.apiKey)).code, -1002);
});

const CLOSED_BY_OTHERS = {
  "a liquidation": {
    close: ({ core }) => core.setPrice(symbol, "1000"),
    id: /^autoclose-/,
    kind: "LIQUIDATION",
  },
  "auto-deleveraging": {
    close: ({ core }) => core.deleverage(symbol, { price: "2100" }),
    id: /^adl_autoclose$/,
    kind: "ADL",
  },
  "an outside order that also opens a short": {
    close: ({ core }) => core.place({ ...BUY, side: "SELL", quantity: "0.3" }),
    id: /^bonded-\d+-0$/,
  },
};

for (const [what, { close, id, kind }] of Object.entries(CLOSED_BY_OTHERS)) {
  Deno.test(`a bot whose position is closed by ${what} is shown the order and its fill`, async () => {
    await using rig = await futuresRig();
    const { bot, other, core } = rig;
    const [stream, others] = [await rig.listen(bot), await rig.listen(other)];
    await bot.ok("POST order", { ...BUY, newClientOrderId: "in" });
    await close(rig);
    await eventually(() => stream.reports().length >= 4);

    const orderId = `${core.orders().at(-1).orderId}`;
    const told = stream.events.flatMap(({ o }) => o?.S === "SELL" ? [o] : []);
    assert.deepEqual(told.map((o) => [`${o.i}`, o.X, Number(o.l), o.R]), [
      [orderId, "NEW", 0, true],
      [orderId, "FILLED", 0.1, true],
    ]);
    const row = await bot.ok("GET order", { symbol, orderId });
    assert.match(row.clientOrderId, id);
    assert.deepEqual(await bot.ok("GET order", { symbol, origClientOrderId: told[0].c }), row);
    assert.deepEqual((await bot.ok("GET allOrders", { symbol })).slice(1), [row]);
    assert.deepEqual(await bot.ok("GET forceOrders"), kind ? [row] : []);
    for (const autoCloseType of ["LIQUIDATION", "ADL"]) {
      const rows = await bot.ok("GET forceOrders", { symbol, autoCloseType });
      assert.deepEqual(rows, autoCloseType === kind ? [row] : []);
    }
    const trades = await bot.ok("GET userTrades", { symbol });
    assert.deepEqual(trades.map(({ side, qty }) => [side, Number(qty)]), [
      ["BUY", 0.1],
      ["SELL", 0.1],
    ]);
    if (kind === "LIQUIDATION") {
      assert.deepEqual([row.timeInForce, trades[1].maker], ["IOC", false]);
    }
    const [income] = await bot.ok("GET income", { incomeType: "REALIZED_PNL" });
    assert.equal(trades[1].realizedPnl, income.income);
    assert.equal(await bot.code("DELETE order", { symbol, orderId }), -2011);

    assert.equal(await other.code("GET order", { symbol, orderId }), -2013);
    assert.deepEqual([await other.ok("GET forceOrders"), others.reports()], [[], []]);
  });
}

Deno.test("with a budget, the stream tells of the agent's own part of a payment", async () => {
  await using rig = await futuresRig(["for agent bot {", "budget 1_000 USD", "}"]);
  const { bot, other, core } = rig;
  await bot.ok("POST order", BUY);
  await rig.owner("halt", { manual: true });
  core.place({ ...BUY, quantity: "0.9" });
  await eventually(() => rig.records("fill").length === 2);
  const streams = [await rig.listen(bot), await rig.listen(other)];
  core.settleFunding(symbol, "0.001");
  const change = ({ events }) => events.find(({ a }) => a?.m === "FUNDING_FEE")?.a.B[0].bc;
  await eventually(() => streams.every(change));
  assert.deepEqual(streams.map(change), ["-0.20000000", "-2.00000000"]);
});
