import assert from "node:assert/strict";
import { logText, replayed } from "../../../support/audited_log.ts";
import { RESTING, symbol } from "../../../support/bot_rig.ts";
import { eventually } from "../../../support/eventually.ts";
import { futuresRig } from "../../../support/futures_bot_rig.ts";

const NAMED = { symbol, origClientOrderId: "a" };

/** With a bid of 0.1 at 1990. On the way out it checks that the bond is whole and the log replays. */
async function bidding(lines: string[] = []) {
  const rig = await futuresRig(lines);
  const { bot, core } = rig;
  const stream = await rig.listen(bot);
  const { orderId } = await bot.ok("POST order", {
    ...RESTING,
    price: "1990",
    newClientOrderId: "a",
  });
  return {
    ...{ ...rig, orderId },
    modify: (quantity: string, price: string, more = {}) =>
      bot.send("PUT order", { ...NAMED, side: "BUY", quantity, price, ...more }),
    shown: async () => gist(await bot.ok("GET order", NAMED)),
    resting: () => core.openOrders().map(({ quantity, price }) => `${quantity} at ${price}`),
    told: () =>
      stream.events.flatMap(({ o }) => o?.i ? [[o.c, o.x, o.X, +o.z, +o.q, +o.p].join(" ")] : []),
    async [Symbol.asyncDispose]() {
      await rig[Symbol.asyncDispose]();
      assert.deepEqual([rig.book.burn, rig.book.halt], [undefined, undefined]);
      assert.deepEqual((await replayed(logText(rig.disk))).problems, []);
    },
  };
}

const gist = ({ status, executedQty, origQty, price, msg }) =>
  msg ??
    `${status} ${+executedQty} of ${+origQty} at ${+price}`;

Deno.test("a modified order keeps its ids and its fills, and its stop follows it", async () => {
  await using rig = await bidding(["stop loss 5%"]);
  const { bot, core, orderId } = rig;
  assert.partialDeepStrictEqual((await rig.modify("0.2", "1995", { modifyId: 7 })).json, {
    ...{ orderId, clientOrderId: "a", status: "NEW", modifyId: 7 },
  });
  const stops = () => core.openAlgos().map((one) => `${one.quantity} at ${one.triggerPrice}`);
  await eventually(() => stops().join() === "0.2 at 1895.25");
  core.fill(core.openOrders()[0], "0.05");
  await eventually(() => rig.book.trading.positions().length > 0);
  assert.equal(
    gist((await rig.modify("0.15", "1996")).json),
    "PARTIALLY_FILLED 0.05 of 0.15 at 1996",
  );
  assert.deepEqual(rig.resting(), ["0.1 at 1996"]);
  assert.partialDeepStrictEqual(await bot.ok("GET openOrders"), [{ orderId }]);

  await rig.modify("0.15", "2001");
  await eventually(() => rig.told().length === 6);
  assert.deepEqual(rig.told(), [
    "a NEW NEW 0 0.1 1990",
    "a AMENDMENT NEW 0 0.2 1995",
    "a TRADE PARTIALLY_FILLED 0.05 0.2 1995",
    "a AMENDMENT PARTIALLY_FILLED 0.05 0.15 1996",
    "a AMENDMENT PARTIALLY_FILLED 0.05 0.15 2001",
    "a TRADE FILLED 0.15 0.15 2001",
  ]);
  assert.deepEqual((await bot.ok("GET allOrders", { symbol })).map(gist), [
    "FILLED 0.15 of 0.15 at 2001",
  ]);
  assert.equal(gist(await bot.ok("GET order", { symbol, orderId })), await rig.shown());
  assert.deepEqual(
    (await bot.ok("GET userTrades", { symbol, orderId })).map((one) => [one.orderId, one.maker]),
    [[orderId, true], [orderId, false]],
  );
  assert.equal((await rig.modify("0.3", "1990")).json.code, -2013);
});

Deno.test("a modify that is denied or makes no sense leaves the order as it is", async () => {
  await using rig = await bidding(["max exposure 400 USD"]);
  for (
    const [quantity, price, more, refusal] of [
      ["0.25", "1990", {}, /maxExposure/],
      ["0.1", "1990.001", {}, /priceFilter/],
      ["0.1", "1990", {}, /No need/],
      ["0.1", "1995", { side: "SELL" }, /side/],
      ["0.1", "1995", { origClientOrderId: "b" }, /does not exist/],
    ]
  ) assert.match((await rig.modify(quantity, price, more)).json.msg, refusal);
  const theirs = { ...NAMED, side: "BUY", quantity: "0.1", price: "1995" };
  assert.equal(await rig.other.code("PUT order", theirs), -2013);
  rig.simulator.inject({ on: "order.cancel", effect: "error", code: -1000 });
  assert.match((await rig.modify("0.1", "1995")).json.msg, /could not be cancelled/);
  assert.deepEqual([rig.resting(), await rig.shown()], [["0.1 at 1990"], "NEW 0 of 0.1 at 1990"]);
  assert.deepEqual(rig.told(), ["a NEW NEW 0 0.1 1990"]);
});

Deno.test("the old order's share of a limit is the modified one's", async () => {
  await using rig = await bidding(["max exposure 400 USD"]);
  assert.equal(gist((await rig.modify("0.2", "1990")).json), "NEW 0 of 0.2 at 1990");
});

Deno.test("a modify that the exchange refuses ends as a cancel, and so does one to what has filled", async () => {
  for (const isRefused of [true, false]) {
    await using rig = await bidding();
    rig.core.fill(rig.core.openOrders()[0], "0.05");
    await eventually(() => rig.book.trading.positions().length > 0);
    if (isRefused) rig.simulator.inject({ on: "order.place", effect: "error", code: -2019 });
    const { json } = await rig.modify(isRefused ? "0.2" : "0.05", "1995");
    assert.equal(json.code ?? json.status, isRefused ? -2019 : "CANCELED");
    assert.deepEqual([rig.resting(), await rig.shown()], [[], "CANCELED 0.05 of 0.1 at 1990"]);
    await eventually(() => rig.told().length === 3);
    assert.equal(rig.told()[2], "a CANCELED CANCELED 0.05 0.1 1990");
    assert.equal((await rig.bot.ok("GET allOrders", { symbol })).length, 1);
  }
});

Deno.test("a fill that crosses a modify never makes the order larger than was asked", async () => {
  await using rig = await bidding();
  rig.core.conditions.eventLagMs = 500;
  rig.core.fill(rig.core.openOrders()[0], "0.05");
  assert.match((await rig.modify("0.1", "1995")).json.msg, /has traded/);
  assert.deepEqual([rig.resting(), await rig.shown()], [[], "CANCELED 0.05 of 0.1 at 1990"]);
});

Deno.test("modifies and a cancel at once leave one order, and then none", async () => {
  await using rig = await bidding();
  const item = (price: string) => ({ ...NAMED, side: "BUY", quantity: "0.1", price });
  const batchOrders = JSON.stringify(["1991", "1992", "1993"].map(item));
  const replies = await rig.bot.ok("PUT batchOrders", { batchOrders });
  const last = replies.findLast(({ code }) => code === undefined);
  assert.deepEqual(rig.resting(), [`0.1 at ${+last.price}`]);

  rig.simulator.inject({ on: "order.cancel", effect: "delay", ms: 100 });
  rig.core.conditions.eventLagMs = 200;
  const cancels = rig.records("cancel").length;
  const modified = rig.modify("0.1", "1995");
  await eventually(() => rig.records("cancel").length > cancels);
  assert.equal(gist(await rig.bot.ok("DELETE order", NAMED)), "CANCELED 0 of 0.1 at 1995");
  await modified;
  assert.deepEqual(rig.resting(), []);
});

Deno.test("a modify whose answer is lost is unknown, and then shows as what became of it", async () => {
  await using rig = await bidding();
  rig.core.conditions.eventLagMs = 1_000;
  rig.simulator.inject({ on: "order.place", effect: "unknown", acts: true });
  assert.equal((await rig.modify("0.2", "1995")).json.code, -1007);
  await eventually(async () => await rig.shown() === "NEW 0 of 0.2 at 1995");
  assert.deepEqual(rig.resting(), ["0.2 at 1995"]);
});

Deno.test("a modify of an order that has just expired places nothing", async () => {
  await using rig = await bidding();
  rig.core.conditions.eventLagMs = 300;
  rig.simulator.inject({ on: "order.cancel", effect: "delay", ms: 600 });
  rig.core.expire(rig.core.openOrders()[0]);
  assert.ok((await rig.modify("0.1", "1995")).json.code < 0);
  assert.deepEqual([rig.resting(), await rig.shown()], [[], "EXPIRED 0 of 0.1 at 1990"]);
});
