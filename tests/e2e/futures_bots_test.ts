import assert from "node:assert/strict";
import ccxt from "ccxt";
import { eventually } from "../support/eventually.ts";
import { installed } from "../support/installed.ts";
import { LEAKY, pasted, requireOnly } from "../support/printed_clients.ts";
import { futuresMandate } from "../support/venues/futures.ts";

const [pair, symbol] = ["ETH/USDT:USDT", "ETHUSDT"];
const MANDATE = futuresMandate(
  "allow sides long, short",
  "allow types market, limit, maker, stop",
  "max order 12_000 USD",
  "stop loss 10%",
);
const STOPS = { trigger: true };

Deno.test("unmodified clients trade futures with what `agent add` prints", LEAKY, async (t) => {
  await using site = await installed("futures", {
    mandate: MANDATE,
    simulator: { rateLimits: true },
  });
  const server = await site.serve();
  const printed = await site.prints("agent", "add", "perp");
  const { core } = site.served;
  const usdm = (name = "ccxt") => {
    const client = pasted(
      printed.replace("new ccxt.", `new ${name}.`),
      /new ccxt[.\w]*\.binanceusdm\([^]*?\n {2}\}\)/,
    );
    requireOnly(server.apiUrl, client.urls.api);
    return Object.assign(client, { enableRateLimit: false });
  };
  const isFlat = () =>
    eventually(() =>
      core.position(symbol, "BOTH").amount.isZero() && core.openAlgos().length === 0
    );

  await t.step("ccxt", async () => {
    const binance = usdm();
    assert.equal((await binance.loadMarkets())[pair].precision.amount, 0.001);
    assert.equal((await binance.fetchTicker(pair)).last, 2000);
    assert.equal((await binance.fetchOrderBook(pair)).asks[0][0], 2000);
    assert.equal((await binance.fetchMarkOHLCV(pair, "1m")).at(-1)[4], 2000);
    assert.equal((await binance.fetchFundingRate(pair)).fundingRate, 0.0001);
    assert.equal((await binance.fetchTradingFee(pair)).taker, 0.0005);
    assert.equal((await binance.fetchPositionMode()).hedged, false);
    await assert.rejects(binance.setMarginMode("isolated", pair), ccxt.MarginModeAlreadySet);
    await assert.rejects(binance.setMarginMode("cross", pair), /marginMode/);
    await assert.rejects(binance.setLeverage(6, pair), /maxLeverage/);
    await binance.setLeverage(4, pair);
    assert.equal((await binance.fetchLeverage(pair)).longLeverage, 4);

    const entry = await binance.createOrder(pair, "market", "sell", 1);
    assert.deepEqual([entry.id, entry.average], [`${core.orders()[0].orderId}`, 2000]);
    const [position] = await binance.fetchPositions([pair]);
    assert.partialDeepStrictEqual(position, {
      side: "short",
      contracts: 1,
      marginMode: "isolated",
      collateral: 500,
    });
    assert.equal(
      position.liquidationPrice,
      Number(`${core.margins.liquidationPrice(core.position(symbol, "BOTH")).rounded(8)}`),
    );
    const exit = await binance.createOrder(pair, "limit", "buy", 1, 1850, { reduceOnly: true });
    const edited = await binance.editOrder(exit.id, pair, "limit", "buy", 1, 1900);
    assert.partialDeepStrictEqual(edited, { id: exit.id, price: 1900, status: "open" });
    core.setPrice(symbol, "1900", "0.4");
    await eventually(async () => (await binance.fetchOrder(exit.id, pair)).filled === 0.4);
    assert.equal((await binance.cancelOrders([exit.id], pair))[0].status, "canceled");
    await assert.rejects(binance.cancelOrder(exit.id, pair), ccxt.OrderNotFound);

    const stop = await binance.createOrder(pair, "market", "buy", 0.6, undefined, {
      stopLossPrice: 2050,
      reduceOnly: true,
    });
    const open = await binance.fetchOpenOrders(pair, undefined, undefined, STOPS);
    assert.deepEqual(open.map(({ id }) => id), [stop.id]);
    core.settleFunding(symbol, "0.001");
    await eventually(async () => (await binance.fetchFundingHistory(pair))[0]?.amount === 1.14);
    core.setPrice(symbol, "2060");
    await eventually(async () =>
      (await binance.fetchOrder(stop.id, pair, STOPS)).status === "closed"
    );
    await isFlat();
    assert.deepEqual(
      (await binance.fetchMyTrades(pair)).map(({ id, amount, price }) =>
        `${id} ${amount} ${price}`
      ),
      core.trades().map(({ id, quantity, price }) => `${id} ${quantity} ${price}`),
    );
    assert.equal((await binance.fetchBalance()).USDT.total, Number(`${core.wallet}`));

    core.setPrice(symbol, "2000");
    const far = { symbol: pair, type: "limit", side: "buy", amount: 1, price: 1900 };
    assert.equal((await binance.createOrders([far, far])).length, 2);
    await binance.cancelAllOrders(pair);
    await assert.rejects(binance.createOrder(pair, "market", "buy", 7), (error: Error) => {
      assert.match(error.message, /maxNotionalUsd/);
      return error instanceof ccxt.InvalidOrder;
    });
    // Until the next mark price comes, the gate finds it outside the band around the last one.
    await eventually(() =>
      binance.createOrder(pair, "limit", "buy", 1, 2100, { postOnly: true })
        .then(() => false, (error) => error instanceof ccxt.OrderImmediatelyFillable)
    );
    await isFlat();
  });

  await t.step("ccxt with its default options, and every origin at bonded", async () => {
    const { options: _, ...configuration } = (await site.ok("agent", "add", "defaults")).bots.ccxt;
    const binance = new ccxt.binance({ ...configuration, enableRateLimit: false });
    requireOnly(server.apiUrl, binance.urls.api);
    assert.deepEqual(
      new Set(Object.values(await binance.loadMarkets()).map((one) => one?.type)),
      new Set(["swap"]),
    );
    assert.deepEqual(await binance.fetchPositions(), []);
  });

  await t.step("ccxt.pro", async () => {
    const binance = usdm("ccxt.pro");
    await binance.loadHttpProxyAgent();
    await binance.loadMarkets();
    try {
      assert.equal((await binance.watchMarkPrice(pair)).markPrice, 2000);
      assert.deepEqual(await binance.watchPositions([pair]), []);
      const [orders, positions] = [binance.watchOrders(pair), binance.watchPositions([pair])];
      await eventually(() =>
        Object.entries(binance.clients).some(([url, { isConnected }]) =>
          /listenKey/.test(url) && isConnected
        )
      );
      const { id } = await binance.createOrderWs(pair, "market", "buy", 2);
      assert.equal((await orders)[0].id, id);
      assert.deepEqual((await positions).map(({ side, contracts }) => [side, contracts]), [[
        "long",
        2,
      ]]);
      await binance.createOrderWs(pair, "market", "sell", 2, undefined, { reduceOnly: true });
      await isFlat();
    } finally {
      await binance.close();
    }
  });

  await t.step("@binance/derivatives-trading-usds-futures", async () => {
    const client = pasted(printed, /new DerivativesTradingUsdsFutures\([^]*?\n {2}\}\)/);
    const ask = async (method: string, fields?: object) =>
      await (await client.restAPI[method](fields)).data();
    const [api, streams] = [
      await client.websocketAPI.connect(),
      await client.websocketStreams.connect(),
    ];
    try {
      const heard = new Set();
      const { listenKey } = await ask("startUserDataStream");
      assert.equal((await api.keepaliveUserDataStream()).data.listenKey, listenKey);
      const feeds = [
        streams.userData(listenKey),
        streams.markPriceStream({ symbol, updateSpeed: "1s" }),
        streams.diffBookDepthStreams({ symbol }),
      ];
      for (const feed of feeds) feed.on("message", ({ e }) => heard.add(e));
      await eventually(() => heard.has("markPriceUpdate"));

      assert.equal((await ask("changeInitialLeverage", { symbol, leverage: 2 })).leverage, 2);
      const buy = {
        symbol,
        side: "BUY",
        type: "LIMIT",
        timeInForce: "GTC",
        quantity: 1,
        price: 1990,
      };
      const { orderId } = await ask("newOrder", { ...buy, newClientOrderId: "own" });
      assert.equal(orderId, core.openOrders()[0].orderId);
      core.setPrice(symbol, "1990", "0.5");
      await eventually(async () =>
        (await ask("queryOrder", { symbol, orderId })).status === "PARTIALLY_FILLED"
      );
      assert.equal(
        (await api.cancelOrder({ symbol, origClientOrderId: "own" })).data.status,
        "CANCELED",
      );
      assert.equal(Number((await api.positionInformationV2()).data[0].positionAmt), 0.5);
      const stop = { algoType: "CONDITIONAL", symbol, side: "SELL", type: "STOP_MARKET" };
      const { algoId } = await ask("newAlgoOrder", {
        ...stop,
        triggerPrice: 1950,
        closePosition: "true",
        priceProtect: "true",
      });
      core.setPrice(symbol, "1940");
      await eventually(async () =>
        (await ask("queryAlgoOrder", { algoId })).algoStatus === "FINISHED"
      );
      await isFlat();
      assert.equal(
        Number((await ask("accountInformationV3")).totalWalletBalance),
        Number(`${core.wallet}`),
      );
      const far = { ...buy, price: 1800 };
      const batch = await ask("placeMultipleOrders", {
        batchOrders: [far, { ...far, quantity: 7 }],
      });
      assert.deepEqual(batch.map(({ status, clause }) => status ?? clause), [
        "NEW",
        "maxNotionalUsd",
      ]);
      await assert.rejects(ask("newOrder", { ...far, quantity: 7 }), {
        name: "BadRequestError",
        message: /maxNotionalUsd/,
      });
      await eventually(() => heard.has("depthUpdate") && heard.has("ACCOUNT_UPDATE"));
      assert.deepEqual([...heard].sort(), [
        ...["ACCOUNT_CONFIG_UPDATE", "ACCOUNT_UPDATE", "ALGO_UPDATE", "ORDER_TRADE_UPDATE"],
        ...["depthUpdate", "markPriceUpdate"],
      ]);
    } finally {
      await api.disconnect();
      await streams.disconnect();
    }
  });

  const { bond, halted } = await site.status();
  assert.deepEqual({ bond, halted }, { bond: "INTACT", halted: false });
});
