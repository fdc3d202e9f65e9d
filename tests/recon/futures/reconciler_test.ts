import assert from "node:assert/strict";
import { Decimal } from "../../../exchange/mod.ts";
import { DEFAULT_QUIRKS } from "../../../exchange/sim/futures/quirks.ts";
import { ETH, futuresDay, limitAt, outcomeOf, stopAt } from "../../support/futures_day.ts";

/** Each case happens under a running server, and again while none runs. */
function runningAndDown(name: string, lines: string, before, happen, after) {
  for (const down of [false, true]) {
    Deno.test(`${name} (${down ? "down" : "running"})`, async () => {
      await using day = await futuresDay(lines);
      await before(day);
      await day.settle(3_000);
      if (down) await day.run(day.stop());
      await happen(day);
      await day.settle(down ? 3_600_000 : 1_000);
      if (down) await day.start();
      await day.settle(90_000);
      await after(day);
    });
  }
}

const long = (day) => day.buy("1");

function assertLossIsTrue(day) {
  const lost = Decimal.of(10_000).minus(day.core.equity);
  assert.equal(`${day.used("maxLoss").rounded(4)}`, `${lost.rounded(4)}`);
}

const FORCES = {
  liquidation: ({ core }) => core.setPrice(ETH, "1605"),
  "auto-deleveraging": ({ core }) => core.deleverage(ETH, { price: "1990" }),
  settlement: ({ core }) => core.delist(ETH, "1950"),
};
for (const [kind, force] of Object.entries(FORCES)) {
  runningAndDown(
    `a ${kind} halts, burns nothing, and is the agent's loss`,
    "max loss 900 USD per day",
    long,
    force,
    async (day) => {
      assert.match(day.records("finding")[0].explanation, new RegExp(kind));
      assert.deepEqual([day.book.burn, day.book.trading.positions()], [undefined, []]);
      assert.equal(outcomeOf(await day.buy("0.01", { symbol: "BTCUSDT" })), "DENIED halted");
      assertLossIsTrue(day);
      await day.endsWell("FORCED");
    },
  );
}

const BYPASSES = {
  "an order with a liquidation's id": ({ core }) =>
    core.place({
      symbol: ETH,
      side: "SELL",
      type: "MARKET",
      quantity: "1",
      clientOrderId: "autoclose-1",
    }),
  "an order with a settlement's id": ({ core }) =>
    core.place({
      symbol: ETH,
      side: "SELL",
      type: "MARKET",
      quantity: "1",
      clientOrderId: "settlement_autoclose-1",
    }),
  "an order that looks like the stop firing": ({ core }) =>
    core.place({
      symbol: ETH,
      side: "SELL",
      type: "MARKET",
      quantity: "1",
      reduceOnly: true,
      clientOrderId: core.openAlgos()[0].clientAlgoId,
    }),
  "a stop on another symbol, cancelled again": ({ core }) =>
    core.cancelAlgo({
      algoId: core.placeAlgo({
        symbol: "BTCUSDT",
        side: "BUY",
        type: "STOP_MARKET",
        quantity: "0.01",
        triggerPrice: "70000",
      }).algoId,
    }),
};
for (const [name, bypass] of Object.entries(BYPASSES)) {
  runningAndDown(`${name} burns the bond`, "stop loss 5%", long, bypass, (day) => {
    assert.match(day.book.burn, /^(FOREIGN|MISMATCHED) /);
    assert.equal(day.findings().length, 1);
  });
}

runningAndDown(
  "a modify that is changed back burns the bond",
  "",
  (day) => day.buy("1", limitAt(1950)),
  async (day) => {
    const order = { symbol: ETH, orderId: day.core.openOrders()[0].orderId };
    await day.settle(10);
    for (const quantity of ["5", "1"]) day.core.modify(order, { quantity, price: "1950" });
  },
  (day) => assert.match(day.book.burn, /^MISMATCHED /),
);

const CHANGES = {
  leverage: ({ core }) => core.setLeverage(ETH, 10),
  "margin mode": ({ core }) => core.setMarginType("BTCUSDT", "ISOLATED"),
  "a position's margin": ({ core }) => core.addMargin(ETH, "100"),
};
for (const [name, change] of Object.entries(CHANGES)) {
  runningAndDown(
    `a change of ${name} from outside halts entries alone`,
    "",
    long,
    change,
    async (day) => {
      assert.equal(outcomeOf(await day.buy("0.1")), "DENIED halted");
      assert.equal(outcomeOf(await day.sell("1")), "PLACED");
      await day.run(day.owner("resume"));
      assert.equal(outcomeOf(await day.buy("0.1")), "PLACED");
      assert.equal((await day.call("get_account")).positions[0].leverage, 5);
      await day.endsWell("RECONFIGURED");
    },
  );
}

runningAndDown(
  "a change of the position mode halts entries, and is followed",
  "",
  () => {},
  ({ core }) => core.setHedgeMode(true),
  async (day) => {
    await day.run(day.owner("resume"));
    await day.sell("1");
    assert.equal(day.held("SHORT"), "-1");
    await day.endsWell("RECONFIGURED");
  },
);

runningAndDown(
  "funding, a transfer and a stop that fires raise nothing",
  "max loss 900 USD per day",
  async (day) => {
    await day.sell("1");
    await day.buy("0.4", stopAt(2050));
  },
  (day) => {
    day.core.settleFunding(ETH, "-0.001");
    day.slide(2000, 2060);
    day.core.transfer("-500");
    day.core.transfer("500");
  },
  async (day) => {
    assertLossIsTrue(day);
    const { orders } = await day.call("list_orders");
    assert.partialDeepStrictEqual(orders[0], {
      type: "STOP_LOSS",
      orderStatus: "FILLED",
      executedQty: "0.4",
    });
    await day.endsWell();
  },
);

Deno.test("proof of a liquidation may lag, and entries wait for it", async () => {
  await using day = await futuresDay("", {
    quirks: { liquidationEventsSaySo: false },
    conditions: { evidenceLagMs: 15_000 },
  });
  await day.buy("1");
  await day.price(1600);
  assert.equal(outcomeOf(await day.buy("0.01", { symbol: "BTCUSDT" })), "DENIED positionsKnown");
  const { state, reasons: [{ owner }] } = day.gateway.state();
  assert.match(`${state} ${owner}`, /^EXITS_ONLY Order \d+ on ETHUSDT is not bonded's/);
  await day.endsWell("FORCED");
});

Deno.test("a stream that goes silent hides no order", async () => {
  await using day = await futuresDay("allow symbols ETHUSDT");
  await day.settle(5_000);
  day.core.conditions.stream = "silent";
  day.bypass();
  await day.settle(40_000);
  assert.match(day.book.burn, /^FOREIGN /);
});

Deno.test("a listen key that someone ends is noticed, and the stream comes back", async () => {
  await using day = await futuresDay("stop loss 5%");
  day.simulator.listenKeys.endAll();
  await day.settle(15_000);
  assert.equal(outcomeOf(await day.buy("1")), "PLACED");
  assert.equal(day.records("fill")[0].source, "stream");
  await day.endsWell();
});

Deno.test("an order or a stop whose reply is lost is sent once, and found", async () => {
  await using day = await futuresDay("stop loss 5%");
  day.core.conditions.stream = "silent";
  for (const on of ["order.place", "algoOrder.place"]) {
    day.simulator.inject({ on, acts: true, effect: "unknown" });
  }
  assert.equal((await day.buy("1")).status, "UNKNOWN");
  await day.settle(20_000);
  day.core.conditions.stream = "live";
  await day.endsWell();
  assert.deepEqual([day.core.orders().length, day.stops().length, day.held()], [1, 1, "1"]);
});

Deno.test("the owner's trades in a manual halt close the agent's position, and raise nothing", async () => {
  await using day = await futuresDay("stop loss 5%; max loss 900 USD per day");
  await day.buy("1");
  await day.run(day.owner("halt_manual"));
  await day.price(1950);
  day.core.setLeverage("BTCUSDT", 7);
  day.core.place({ symbol: ETH, side: "SELL", type: "MARKET", quantity: "1" });
  await day.settle(10_000);
  day.core.setMarginType("BTCUSDT", "ISOLATED");
  await day.run(day.owner("resume"));
  await day.endsWell("halt");
  assert.deepEqual([day.book.trading.positions(), day.stops()], [[], []]);
  assertLossIsTrue(day);
});

for (const [quirk, usual] of Object.entries(DEFAULT_QUIRKS)) {
  if (quirk === "portfolioMarginClosesFapi") continue;
  Deno.test(`an ordinary day raises nothing where ${quirk} is ${!usual}`, async () => {
    await using day = await futuresDay("stop loss 5% trailing; max loss 900 USD per day", {
      quirks: { [quirk]: !usual },
    });
    await day.sell("1", { takeProfit: "1900" });
    const { clientOrderId } = await day.sell("1", limitAt(2050));
    await day.call("cancel_order", { clientOrderId });
    await day.buy("0.3");
    day.core.settleFunding(ETH, "0.001");
    await day.run(day.stop());
    await day.start();
    day.slide(2000, 2110);
    await day.endsWell();
    assert.deepEqual([day.held(), day.stops(), day.core.openOrders()], ["0", [], []]);
    assertLossIsTrue(day);
  });
}
