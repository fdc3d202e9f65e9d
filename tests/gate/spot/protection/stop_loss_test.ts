import assert from "node:assert/strict";
import { protectedDay, stop } from "../../../support/protected_day.ts";
import { USUAL_FEES } from "../../../support/trading_day.ts";
import { d, limit, market } from "../../../support/venues/spot.ts";

const STOP = "stop loss 5%";
const eth = (orderId: string) => ({ symbol: "ETHUSDT", orderId: BigInt(orderId) });
const lastOrder = (day) => eth(day.core.orders().at(-1).orderId);

Deno.test("a position gets a stop under its average cost, fees included, and keeps just one", async () => {
  await using day = await protectedDay(STOP, USUAL_FEES);
  await day.buys("1");
  // 2,000 paid for 0.999.
  assert.deepEqual(day.open(), ["SELL 0.999 STOP_LOSS stop 1901.91"]);
  await day.price("2200");
  await day.buys("1");
  assert.deepEqual(day.open(), ["SELL 1.998 STOP_LOSS stop 1997"]);
  await day.endsWell();
});

Deno.test("the stop sells while bonded is dead, and the next start finds nothing amiss", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("2");
  day.crash();
  day.slide(2000, 1200);
  assert.deepEqual([day.held("USDT"), day.held("ETH")], ["9800", "1"]);
  await day.settle(60_000);
  await day.start();
  await day.settle(3_000);
  assert.deepEqual([day.positions(), day.open(), day.held("ETH")], [[], [], "1"]);
  await day.endsWell();
});

Deno.test("an agent sees the stop, cannot cancel it, and sells through it in one call", async () => {
  await using day = await protectedDay(`${STOP}; max open orders 1; max orders 3 per day`);
  await day.buys("1");
  const { orders: [own] } = await day.run(day.agent("list_orders"));
  assert.deepEqual([own.placedBy, own.type], ["bonded", "STOP_LOSS"]);
  const cancel = await day.run(day.agents.cancel("default", own.clientOrderId));
  assert.equal(cancel.status, "FAILED");
  const { positions, balances } = await day.run(day.agent("get_account"));
  assert.equal(positions[0].sellable, "1");
  assert.equal(balances.find(({ asset }) => asset === "ETH").free, "2");

  day.simulator.inject({ on: "order.cancel", effect: "error", code: -1008, times: 9 });
  assert.equal((await day.sends(market("SELL", "0.4"))).orderStatus, "FILLED");
  assert.deepEqual(day.open(), ["SELL 0.6 STOP_LOSS stop 1900"]);
  await day.sends(market("SELL", "0.6"));
  assert.deepEqual([day.open(), day.held("ETH")], [[], "1"]);
  await day.endsWell();
});

Deno.test("sales that come at once share the stop's coins, and take none of the owner's", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  const sell = () => day.agents.place({ agent: "default", intent: market("SELL", "0.3") });
  const replies = await day.run(Promise.all([sell(), sell(), sell(), sell()]));
  assert.deepEqual(replies.map(({ status }) => status), ["PLACED", "PLACED", "PLACED", "DENIED"]);
  await day.settle();
  assert.deepEqual([day.open(), day.held("ETH")], [["SELL 0.1 STOP_LOSS stop 1900"], "1.1"]);
  await day.endsWell();
});

Deno.test("a sale that races the stop is not sent once the stop has sold", async (t) => {
  for (const cancelReplaceAllowed of [true, false]) {
    await t.step(`with${cancelReplaceAllowed ? "" : "out"} cancelReplace`, async () => {
      await using day = await protectedDay(STOP);
      day.core.setRules("ETHUSDT", { cancelReplaceAllowed });
      await day.restart();
      await day.buys("1");
      const selling = day.agents.place({ agent: "default", intent: market("SELL", "1") });
      day.core.setPrice("ETHUSDT", "1899");
      assert.equal((await day.run(selling)).status, "FAILED");
      assert.equal(day.held("ETH"), "1");
      await day.endsWell();
    });
  }
});

Deno.test("a resting entry carries its stop, so that a fill while bonded is down is covered", async () => {
  await using day = await protectedDay(STOP, USUAL_FEES);
  await day.sends(limit("BUY", "1", "1900"));
  assert.deepEqual(day.open(), ["BUY 1 LIMIT at 1900", "SELL pending STOP_LOSS stop 1806.81"]);
  await day.restart(60_000, () => day.slide(2000, 1200));
  assert.deepEqual([day.positions(), day.open(), day.held("ETH")], [[], [], "1"]);
  assert.equal(day.held("USDT"), "9902.389806");
  await day.endsWell();
});

Deno.test("a carried stop joins the position's, and goes with a cancelled entry", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  await day.sends(limit("BUY", "1", "1960"));
  const { clientOrderId } = await day.sends(limit("BUY", "1", "1920"));
  await day.price("1950");
  assert.equal((await day.run(day.agents.cancel("default", clientOrderId))).status, "CANCELLED");
  await day.settle();
  assert.deepEqual(day.open(), ["SELL 2 STOP_LOSS stop 1881"]);
  await day.endsWell();
});

Deno.test("what an entry has partly bought is sold at the stop's price, or by the agent", async (t) => {
  const ways = {
    "by bonded": (day) => {
      day.core.setPrice("ETHUSDT", "1800", "0");
      return day.settle(500);
    },
    "by the agent": (day) => day.sends(market("SELL", "0.4")),
  };
  for (const [name, sell] of Object.entries(ways)) {
    await t.step(name, async () => {
      await using day = await protectedDay(STOP);
      const { orderId } = await day.sends(limit("BUY", "1", "1900"));
      day.core.fill(eth(orderId), "0.4");
      await day.settle(2_500);
      assert.deepEqual(day.open(), ["BUY 0.6 LIMIT at 1900", "SELL pending STOP_LOSS stop 1805"]);
      await sell(day);
      assert.deepEqual([day.open(), day.held("ETH")], [[], "1"]);
      await day.endsWell();
    });
  }
});

Deno.test("a resting sale is paired with the stop, and is still the order that was asked for", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  const reply = await day.sends(limit("SELL", "0.6", "2200"));
  assert.deepEqual([reply.type, reply.orderStatus, reply.legs], ["LIMIT", "NEW", undefined]);
  assert.deepEqual(day.open(), [
    "SELL 0.4 STOP_LOSS stop 1900",
    "SELL 0.6 LIMIT_MAKER at 2200",
    "SELL 0.6 STOP_LOSS stop 1900",
  ]);
  await day.run(day.agents.cancel("default", reply.clientOrderId));
  await day.settle();
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS stop 1900"]);

  const again = await day.sends(limit("SELL", "1", "2200"));
  await day.price("1890");
  const { orderStatus, explanation } = await day.lookUp(again.clientOrderId);
  assert.deepEqual([orderStatus, day.held("ETH")], ["EXPIRED", "1"]);
  assert.match(explanation, /stop has sold its coins/);
  await day.endsWell();
});

Deno.test("a resting sale that loses its stop, or outgrows it, is moved under its first ids", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  const first = await day.sends(limit("SELL", "1", "2400"), { idempotencyKey: "k" });
  day.core.fill(eth(first.orderId), "0.25");
  await day.settle(2_500);
  assert.deepEqual(day.open(), ["SELL 0.75 LIMIT_MAKER at 2400", "SELL 0.75 STOP_LOSS stop 1900"]);
  await day.price("2200");
  await day.buys("0.75");
  assert.deepEqual(day.open().filter((one) => one.includes("stop")), [
    "SELL 0.75 STOP_LOSS stop 1995",
    "SELL 0.75 STOP_LOSS stop 1995",
  ]);
  await day.restart();
  const gist = (
    { orderId, orderStatus, executedQty, quantity },
  ) => [orderId, orderStatus, executedQty, quantity];
  for (const id of [first.clientOrderId, "k"]) {
    assert.deepEqual(gist(await day.lookUp(id)), [first.orderId, "PARTIALLY_FILLED", "0.25", "1"]);
  }
  const { orders } = await day.run(day.agent("list_orders"));
  assert.equal(orders.filter(({ type }) => type === "LIMIT").length, 1);
  await day.price("2401");
  assert.deepEqual(gist(await day.lookUp(first.clientOrderId)), [
    first.orderId,
    "FILLED",
    "1",
    "1",
  ]);
  await day.endsWell();
});

Deno.test("the rest of an OCO that has filled in part is sold once the market is past its stop", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  await day.sends(stop("1", "1990", { type: "OCO", price: d("2010") }));
  const resting = day.core.orders().find(({ type }) => type === "LIMIT_MAKER");
  day.core.fill(eth(resting.orderId), "0.25");
  await day.price("1980");
  await day.settle(2_500);
  assert.deepEqual([day.open(), day.held("ETH")], [[], "1"]);
  await day.endsWell();
});

Deno.test("a sale at the touch is sent as it is, and paired once the market has left it", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  const { clientOrderId } = await day.sends(limit("SELL", "1", "2000.5"));
  assert.deepEqual(day.open(), ["SELL 1 LIMIT at 2000.5"]);
  await day.price("1995");
  assert.deepEqual(day.open(), ["SELL 1 LIMIT_MAKER at 2000.5", "SELL 1 STOP_LOSS stop 1900"]);
  assert.equal((await day.run(day.agents.cancel("default", clientOrderId))).status, "CANCELLED");
  await day.settle();
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS stop 1900"]);
  await day.endsWell();
});

Deno.test("an agent's own stop covers its quantity only if it is as tight, and would fill", async (t) => {
  const limited = (price: string) => ({
    type: "STOP_LOSS_LIMIT",
    price: d(price),
    timeInForce: "GTC",
  });
  const trailing = (trailingDelta: number) => ({ stopPrice: undefined, trailingDelta });
  const table = [
    ["tighter", stop("1", "1950"), "STOP_LOSS stop 1950"],
    ["looser", stop("1", "1800"), "STOP_LOSS stop 1900"],
    ["with room to fill", stop("1", "1950", limited("1930")), "STOP_LOSS_LIMIT at 1930 stop 1950"],
    ["with none", stop("1", "1950", limited("1960")), "STOP_LOSS stop 1950"],
    ["trailing closely", stop("1", "1", trailing(300)), "STOP_LOSS trailing 300"],
    ["trailing far", stop("1", "1", trailing(900)), "STOP_LOSS stop 1900"],
  ] as const;
  for (const [name, intent, sent] of table) {
    await t.step(name, async () => {
      await using day = await protectedDay(STOP);
      await day.buys("1");
      const { clientOrderId } = await day.sends(intent);
      await day.settle(2_500);
      assert.deepEqual(day.open(), [`SELL 1 ${sent}`]);
      day.slide(2000, 1850);
      await day.settle();
      assert.equal((await day.lookUp(clientOrderId)).orderStatus, "FILLED");
      await day.endsWell();
    });
  }
});

Deno.test("a stop-limit that the market has jumped is sold by bonded", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  await day.sends(
    stop("1", "1950", { type: "STOP_LOSS_LIMIT", price: d("1930"), timeInForce: "GTC" }),
  );
  await day.price("1850");
  await day.settle(1_000);
  assert.deepEqual([day.open(), day.held("ETH")], [[], "1"]);
  await day.endsWell();
});

Deno.test("a stop that is cancelled or expired is put back, or the position sold", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  day.core.expire(lastOrder(day));
  await day.settle();
  day.core.cancel(lastOrder(day));
  await day.settle();
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS stop 1900"]);
  await day.restart(60_000, () => {
    day.core.expire(lastOrder(day));
    day.core.setPrice("ETHUSDT", "1850");
  });
  assert.deepEqual([day.open(), day.held("ETH"), day.held("USDT")], [[], "1", "9850"]);
  await day.endsWell("outside_cancel");
});

Deno.test("the exchange trails the stop, and selling a little does not loosen it", async () => {
  await using day = await protectedDay(`${STOP} trailing`);
  await day.buys("1");
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS trailing 500"]);
  for (const price of ["2100", "2200", "2150", "2120"]) await day.price(price);
  assert.equal(day.core.orders().length, 2);
  await day.sends(market("SELL", "0.1"));
  assert.deepEqual(day.open(), ["SELL 0.9 STOP_LOSS stop 2090"]);
  await day.price("2210");
  assert.deepEqual(day.open(), ["SELL 0.9 STOP_LOSS trailing 500"]);
  await day.restart(60_000, () => {
    day.slide(2210, 2400);
    day.slide(2400, 2000);
  });
  assert.equal(String(day.core.trades().at(-1).price), "2280");
  // The last position's best price says nothing of the next.
  await day.buys("1");
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS trailing 500"]);
  await day.endsWell();
});

Deno.test("where the exchange has less to offer, bonded makes do", async () => {
  await using day = await protectedDay(`${STOP} trailing`);
  day.core.setRules("ETHUSDT", {
    marketStopsAllowed: false,
    allowTrailingStop: false,
    opoAllowed: false,
  });
  await day.restart();
  assert.match(await day.says(limit("BUY", "1", "1900")), /^DENIED stopLoss/);
  await day.buys("1");
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS_LIMIT at 1710 stop 1900"]);
  await day.price("2200");
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS_LIMIT at 1881 stop 2090"]);
  // It cannot fill, so it is given no time to.
  day.core.setPrice("ETHUSDT", "1800");
  await day.settle(500);
  assert.deepEqual([day.open(), day.held("ETH")], [[], "1"]);
  await day.endsWell();
});

Deno.test("an order that would leave coins with no stop is denied", async () => {
  await using day = await protectedDay(`${STOP}; allow sides buy, sell`);
  const denied = async (intent, why: RegExp) =>
    assert.match((await day.order(intent)).explanation, why);
  await denied(market("BUY", "0.0026"), /under the exchange's minimum/);
  await denied({ ...stop("1", "2100"), side: "BUY" }, /waits for a trigger/);
  await day.buys("0.0027");
  await day.buys("0.9973");
  await denied(limit("SELL", "0.0024", "2200"), /under the exchange's minimum/);
  await denied(limit("SELL", "1.5", "2200"), /more than the position/);
  for (const price of ["2200", "2300", "2400", "2500"]) {
    await day.sends(limit("SELL", "0.1", price));
  }
  await denied(limit("SELL", "0.1", "2600"), /6 open stop orders/);
  await day.sends(market("SELL", "0.1"));
  await day.buys("0.1");
  assert(day.open().includes("SELL 0.6 STOP_LOSS stop 1900"));
  await day.endsWell();
});

Deno.test("the stop outlives a halt, a burn and a revocation, and goes with its clause", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  await day.sends(limit("SELL", "0.5", "2200"));
  await day.run(day.owner("halt"));
  await day.run(day.owner("cancel_all"));
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS stop 1900"]);
  day.core.place({ symbol: "DOGEUSDT", side: "BUY", type: "MARKET", quantity: "100" });
  day.journal.append({ type: "mandate_revoked", hash: day.book.authority.adopted.hash });
  day.journal.append({ type: "agent_added", agent: "ann", nonce: "ann" });
  await day.settle();
  day.core.expire(eth(day.core.orders("ETHUSDT").at(-1).orderId));
  await day.restart();
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS stop 1900"]);
  day.adopt("stop loss 10%");
  await day.settle();
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS stop 1800"]);
  day.adopt("");
  await day.settle();
  assert.deepEqual(day.open(), []);
  await day.endsWell("halt", "finding");
});

Deno.test("a stop follows its scope, and each agent has its own", async () => {
  const lines = "for agent ann { stop loss 2% }; for ETHUSDT { stop loss 5% }";
  await using day = await protectedDay(lines, { agents: ["ann", "bob"] });
  await day.buys("1", {}, { agent: "ann" });
  await day.buys("0.5", {}, { agent: "bob" });
  await day.sends(market("BUY", "0.01", "BTCUSDT"), { agent: "bob" });
  assert.deepEqual(day.open(), ["SELL 0.5 STOP_LOSS stop 1900", "SELL 1 STOP_LOSS stop 1960"]);
  await day.endsWell();
});

Deno.test("in a manual halt the owner can take the stop away, and sell by hand", async () => {
  await using day = await protectedDay(STOP);
  await day.buys("1");
  await day.run(day.owner("halt_manual"));
  await day.settle();
  day.core.cancel(lastOrder(day));
  await day.settle(6_000);
  assert.deepEqual(day.open(), []);
  await day.run(day.owner("resume"));
  await day.settle();
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS stop 1900"]);
  await day.endsWell("halt", "outside_cancel");
});

Deno.test("a stop that the exchange refuses is tried again, and the log says so once", async () => {
  await using day = await protectedDay(STOP);
  const buying = day.placed(market("BUY", "1"));
  const off = day.journal.listen(({ type }) => {
    if (type !== "fill") return;
    day.simulator.inject({ on: "order.place", effect: "error", code: -2010, times: 6 });
    off();
  });
  await buying;
  await day.settle(30_000);
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS stop 1900"]);
  await day.endsWell("unprotected");
});

Deno.test("a stop whose reply is lost is not placed twice", async (t) => {
  for (const acts of [true, false]) {
    await t.step(acts ? "it was placed" : "it was not", async () => {
      await using day = await protectedDay(STOP);
      await day.buys("1");
      day.simulator.inject({ on: "order.cancelReplace", effect: "drop", acts });
      await day.buys("1");
      await day.settle(120_000);
      assert.deepEqual(day.open(), ["SELL 2 STOP_LOSS stop 1900"]);
      await day.replays();
    });
  }
});
