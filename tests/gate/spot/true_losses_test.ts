import assert from "node:assert/strict";
import { DAY_MS, HOUR_MS } from "../../../exchange/mod.ts";
import { tradingDay, USUAL_FEES } from "../../support/trading_day.ts";
import { d, limit, market } from "../../support/venues/spot.ts";

const BUY = market("BUY", "0.01");
const list = (base: string, quote: string, price: string) => ({ base, quote, price });

/** A day on which these markets are listed too. */
async function dayWith(lines: string, listings: object[], symbols: string, more = {}) {
  const day = await tradingDay(lines, { symbols, ...more });
  await day.restart(0, () => listings.forEach((listing) => day.core.list(listing)));
  return day;
}

const reasonsOf = (day) => day.gateway.state().reasons.map(({ owner }) => owner).join(" ");

Deno.test("a window that begins in a gap begins at that moment's price", async (t) => {
  for (const window of ["per day", "per day Asia/Kolkata", "in 24 hours"]) {
    await t.step(window, async () => {
      await using day = await tradingDay(`max loss 50 USD ${window}`);
      await day.placed(market("BUY", "2"));
      await day.restart(3 * DAY_MS, () => day.core.setPrice("ETHUSDT", "2600"));
      assert.equal(day.used("maxLoss"), "0");
      await day.price("2010");
      assert.equal(await day.says(BUY), "DENIED maxLoss 1180");
      await day.replays();
    });
  }
});

Deno.test("a fall on an earlier day of a gap is no loss of today's", async () => {
  await using day = await tradingDay("max loss 50 USD per day");
  await day.placed(market("BUY", "2"));
  await day.restart(3 * DAY_MS, () => day.core.setPrice("ETHUSDT", "1500"));
  assert.equal(day.used("maxLoss"), "0");
  await day.placed(BUY);
});

Deno.test("a peak in a gap is a peak", async () => {
  await using day = await tradingDay("max drawdown 5% from peak");
  await day.placed(market("BUY", "2"));
  await day.restart(DAY_MS, () => {
    day.core.setPrice("ETHUSDT", "2600");
    day.clock.after(HOUR_MS, () => day.core.setPrice("ETHUSDT", "2000"));
  });
  assert.equal(await day.says(BUY), "DENIED peakDrawdown 1200");
});

Deno.test("a stop that fires in a gap ends the loss there, however far the price then falls", async () => {
  await using day = await tradingDay("allow types market, stop; max loss 300 USD per day");
  await day.placed(market("BUY", "2"));
  await day.placed({ ...market("SELL", "2"), type: "STOP_LOSS", stopPrice: d("1900") });
  await day.restart(2 * HOUR_MS, () => {
    day.core.setPrice("ETHUSDT", "1900");
    day.clock.after(600_000, () => day.core.setPrice("ETHUSDT", "1000"));
  });
  assert.equal(day.used("maxLoss"), "200");
  await day.placed(BUY);
});

Deno.test("entries wait, and exits do not, while a gap's candles cannot be read", async () => {
  await using day = await tradingDay("max loss 50 USD per day");
  await day.placed(market("BUY", "2"));
  await day.restart(DAY_MS, () => {
    day.simulator.inject({ on: "klines", effect: "error", code: -1000, times: 30 });
  });
  assert.equal(await day.says(BUY), "DENIED maxLoss no fresh price");
  await day.placed(market("SELL", "1"));
  await day.settle(120_000);
  await day.placed(BUY);
});

Deno.test("a loss on another agent's coins is realised, and is that agent's", async () => {
  const lines = "allow sides buy, sell; max realised loss 900 USD per day;" +
    "for agent ann { max loss 900 USD per day }";
  await using day = await tradingDay(lines, {
    agents: ["ann", "bob"],
    balances: { USDT: "10000" },
  });
  await day.price("3000");
  await day.placed(market("BUY", "1.5"), { agent: "ann" });
  await day.price("2700");
  await day.placed(market("SELL", "1.5"), { agent: "bob" });
  assert.deepEqual([day.used("dailyLossLimitUsd"), day.used("maxLoss")], ["450", "450"]);
  assert.deepEqual(day.positions(), []);
});

Deno.test("a gain on the owner's coins hides none of the agents' loss", async (t) => {
  const ways = {
    "sold outright": () => {},
    "assigned first": (day) => day.run(day.owner("assign", { asset: "ETH", amount: "1" })),
  };
  for (const [name, prepare] of Object.entries(ways)) {
    await t.step(name, async () => {
      await using day = await tradingDay(
        "allow sides buy, sell; max realised loss 900 USD per day; max loss 900 USD per day",
      );
      await day.price("3000");
      await day.placed(market("BUY", "0.1", "BTCUSDT"));
      await day.price("57000", "BTCUSDT");
      await day.placed(market("SELL", "0.1", "BTCUSDT"));
      await prepare(day);
      await day.placed(market("SELL", "1"));
      assert.deepEqual([day.used("dailyLossLimitUsd"), day.used("maxLoss")], ["300", "300"]);
    });
  }
});

Deno.test("a block for one symbol sees its coin's loss on any other", async () => {
  const lines = "for ETHUSDT { max realised loss 50 USD per day; max losses 5 per day }";
  await using day = await dayWith(lines, [list("ETH", "USDC", "1900")], "ETHUSDT, ETHUSDC");
  await day.placed(market("BUY", "1"));
  await day.placed(market("SELL", "1", "ETHUSDC"));
  assert.equal(await day.says(BUY), "DENIED dailyLossLimitUsd 100");
  assert.equal(day.used("lossCount"), "1");
});

const holdingXyz = async () => {
  const lines = "max loss 100 USD per day; max exposure 5000 USD";
  const day = await dayWith(lines, [list("XYZ", "USDT", "4")], "ETHUSDT, XYZUSDT");
  await day.placed(market("BUY", "100", "XYZUSDT"));
  return day;
};

Deno.test("a delisted holding is a loss on one day", async () => {
  await using day = await holdingXyz();
  day.core.delist("XYZUSDT");
  await day.settle(30_000);
  assert.equal(await day.says(BUY), "DENIED maxLoss 400");
  await day.restart(3 * DAY_MS);
  assert.equal(day.used("maxLoss"), "0");
  await day.placed(BUY);
  await day.replays();
});

Deno.test("a paused holding keeps its last price, until the pause has lasted two weeks", async () => {
  await using day = await holdingXyz();
  await day.restart(DAY_MS, () => day.core.setRules("XYZUSDT", { status: "BREAK" }));
  assert.deepEqual([day.used("maxLoss"), day.used("maxExposure")], ["0", "400"]);
  await day.placed(BUY);
  await day.restart(14 * DAY_MS);
  await day.settle(10_000);
  assert.equal(day.used("maxLoss"), "400");
});

Deno.test("a renamed holding is no loss, even if it was first taken for delisted", async (t) => {
  for (const waitMs of [0, 60_000]) {
    await t.step(`its coins are swapped after ${waitMs} ms`, async () => {
      await using day = await holdingXyz();
      day.core.delist("XYZUSDT");
      day.core.list(list("NEW", "USDT", "4"));
      await day.settle(waitMs);
      day.core.transfer("XYZ", "-100");
      day.core.transfer("NEW", "100");
      await day.settle(30_000);
      assert.equal(day.used("maxLoss"), "0");
    });
  }
});

Deno.test("a rescaled holding is the same holding in new units", async (t) => {
  const swaps = {
    "a thousand times as many": [["99900"], "0.004", "100000"],
    "a hundredth as many": [["-99"], "400", "1"],
    "all out, and the new ones in": [["-100", "1000"], "0.4", "1000"],
  } as const;
  for (const [name, [transfers, price, held]] of Object.entries(swaps)) {
    for (const down of [false, true]) {
      await t.step(`${name}${down ? ", in a gap" : ""}`, async () => {
        await using day = await holdingXyz();
        const swap = () => {
          day.core.setPrice("XYZUSDT", price);
          for (const amount of transfers) day.core.transfer("XYZ", amount);
        };
        if (down) await day.restart(HOUR_MS, swap);
        else swap();
        await day.settle(30_000);
        assert.deepEqual(day.positions(), [`default ${held} XYZ for 400`]);
        assert.equal(day.used("maxLoss"), "0");
      });
    }
  }
});

Deno.test("a coin that really loses nine tenths is a loss at the next poll", async () => {
  await using day = await holdingXyz();
  await day.price("0.4", "XYZUSDT");
  assert.equal(await day.says(BUY), "DENIED maxLoss 360");
});

const FDUSD = [list("FDUSD", "USDT", "1"), list("ETH", "FDUSD", "2000")];

Deno.test("a dollar coin off its peg is worth its market, and entries through it stop", async () => {
  const lines = "max loss 5000 USD per day; max drawdown 50% from peak";
  await using day = await dayWith(lines, FDUSD, "ETHUSDT, ETHFDUSD, FDUSDUSDT");
  await day.price("0.8", "FDUSDUSDT");
  await day.price("2500", "ETHFDUSD");
  await day.placed(market("BUY", "1"));
  await day.placed(market("SELL", "1", "ETHFDUSD"));
  assert.deepEqual([day.total("realised"), day.used("maxLoss")], ["0", "0"]);
  assert.equal(await day.says(market("BUY", "0.01", "ETHFDUSD")), "DENIED peg 0.8");

  await day.price("0.5", "FDUSDUSDT");
  assert.deepEqual([day.used("maxLoss"), day.used("peakDrawdown")], ["750", "750"]);
  assert.equal(String(day.book.trading.equityAt(Infinity)), "9250");
  await day.placed(market("SELL", "2500", "FDUSDUSDT"));
  assert.deepEqual([day.total("realised"), day.used("maxLoss")], ["-750", "750"]);
  await day.price("0.999", "FDUSDUSDT");
  assert.equal(day.book.trading.loggedPrices.has("FDUSD"), false);
  await day.replays();
});

Deno.test("a lost peg cancels the entries that rest on it, and no others", async () => {
  await using day = await dayWith("", FDUSD, "ETHUSDT, ETHFDUSD", {
    balances: { USDT: "9000", FDUSD: "1000" },
  });
  await day.placed(market("BUY", "1"));
  await day.placed(limit("SELL", "1", "3000", "ETHFDUSD"));
  await day.placed(limit("BUY", "0.1", "1500"));
  await day.placed(limit("BUY", "0.1", "1500", "ETHFDUSD"));
  await day.price("0.9", "FDUSDUSDT");
  assert.deepEqual(day.statuses().sort(), ["CANCELED", "FILLED", "NEW", "NEW"]);
  assert.match(day.records("cancel")[0].reason, /FDUSD has left its peg/);
  assert.equal(day.core.orders().find((one) => one.status === "CANCELED").side, "BUY");
});

Deno.test("the owner's own dollar coins falling is less equity, and no loss of the agents'", async () => {
  const balances = { USDT: "1000", FDUSD: "1000" };
  await using day = await dayWith("max loss 50 USD per day", FDUSD, "ETHUSDT", { balances });
  await day.price("0.5", "FDUSDUSDT");
  assert.equal(String(day.book.trading.equityAt(Infinity)), "1500");
  await day.placed(BUY);
});

Deno.test("when other dollar coins cost more than a USDT, it is USDT that has fallen", async () => {
  await using day = await dayWith("", [...FDUSD, list("USDC", "USDT", "1")], "ETHUSDT");
  await day.price("1.25", "FDUSDUSDT");
  await day.placed(BUY);
  await day.price("1.25", "USDCUSDT");
  assert.equal(await day.says(BUY), "DENIED peg 0.8");
});

Deno.test("the way back from a dollar coin is open, and the owner's own stay shut", async () => {
  const more = { ...USUAL_FEES, balances: { USDT: "1000", FDUSD: "500" } };
  await using day = await dayWith("", FDUSD, "FDUSDUSDT", more);
  await day.placed(market("BUY", "100", "FDUSDUSDT"));
  assert.equal(await day.says(market("SELL", "200", "FDUSDUSDT")), "DENIED side SELL");
  await day.placed(market("SELL", "99", "FDUSDUSDT"));
});

Deno.test("with no fresh price there is no figure, entries stop, and nothing is cancelled", async () => {
  await using day = await tradingDay("max loss 50 USD per day");
  await day.placed(market("BUY", "0.02", "BTCUSDT"));
  await day.placed(limit("BUY", "0.01", "1900"));
  const moment = { ...day.gateway.moment(), usd: {} };
  assert.deepEqual(day.gateway.gate.gauges(moment, day.book.trading), []);
  day.simulator.inject({ on: "ticker.price", effect: "error", code: -1000, times: 999 });
  await day.settle(15_000);
  assert.equal(day.used("maxLoss"), "undefined");
  assert.notEqual(day.gateway.state().state, "OPEN");
  assert.match(reasonsOf(day), /no fresh price/);
  assert.deepEqual(day.statuses().sort(), ["FILLED", "NEW"]);
});

Deno.test("the base of a percentage follows deposits and withdrawals", async (t) => {
  const limits = {
    maxLoss: "max loss 3% of equity per day",
    maxDrawdownPct: "max realised loss 3% of balance per day",
  };
  for (const [id, line] of Object.entries(limits)) {
    for (const [moved, outcome] of [["-9000", `DENIED ${id} 40`], ["50000", "PLACED"]]) {
      await t.step(`${line}, ${moved}`, async () => {
        await using day = await tradingDay(line);
        await day.restart(DAY_MS);
        day.core.transfer("USDT", moved);
        await day.settle();
        const quantity = outcome === "PLACED" ? "4" : "0.4";
        await day.placed(market("BUY", quantity));
        await day.price("1900");
        await day.placed(market("SELL", quantity));
        assert.equal(await day.says(BUY), outcome);
      });
    }
  }
});

Deno.test("a deposit changes neither the dollars lost nor a limit that they reached", async (t) => {
  const limits = {
    peakDrawdown: "max drawdown 3% from peak",
    maxLoss: "max loss 3% of equity per day",
  };
  for (const [id, line] of Object.entries(limits)) {
    await t.step(line, async () => {
      await using day = await tradingDay(line);
      await day.placed(market("BUY", "2"));
      await day.price("1800");
      day.core.transfer("USDT", "50000");
      await day.settle(2_500);
      assert.equal(await day.says(BUY), `DENIED ${id} 400`);
    });
  }
});

Deno.test("a reached limit stays reached until its day ends, across a restart", async () => {
  await using day = await tradingDay("max loss 100 USD per day");
  await day.placed(market("BUY", "2"));
  await day.price("1955");
  // Too small a move to be logged for its own sake.
  await day.price("1949");
  await day.price("2100");
  assert.equal(await day.says(BUY), "DENIED maxLoss 102");
  await day.restart(HOUR_MS);
  assert.equal(await day.says(BUY), "DENIED maxLoss 102");
  assert.equal(day.gateway.state().state, "EXITS_ONLY");
  await day.placed(market("SELL", "1"));
  await day.restart(11 * HOUR_MS);
  await day.placed(BUY);
  await day.replays();
});

Deno.test("only a limit that the day's worst has not reached lifts it", async () => {
  await using day = await tradingDay("max loss 100 USD per day");
  await day.placed(market("BUY", "2"));
  await day.price("1900");
  await day.price("2000");
  for (const wider of ["150 USD", "2% of equity"]) {
    day.adopt(`max loss ${wider} per day`);
    assert.equal(await day.says(BUY), "DENIED maxLoss 200", wider);
  }
  day.adopt("max loss 201 USD per day");
  await day.placed(BUY);
});

Deno.test("a later gain does not lift a realised loss that was reached", async () => {
  await using day = await tradingDay("max realised loss 50 USD per day");
  await day.placed(market("BUY", "2"));
  await day.price("1900");
  await day.placed(market("SELL", "1"));
  await day.price("2300");
  await day.placed(market("SELL", "1"));
  assert.equal(await day.says(BUY), "DENIED dailyLossLimitUsd 100");
});

Deno.test("a rolling limit lifts when the price comes back", async () => {
  await using day = await tradingDay("max loss 100 USD in 24 hours");
  await day.placed(market("BUY", "2"));
  await day.price("1900");
  assert.equal(await day.says(BUY), "DENIED maxLoss 200");
  await day.price("2000");
  await day.placed(BUY);
});

Deno.test("the state names only the markets of a dollar coin that has left its peg", async () => {
  await using day = await dayWith("", FDUSD, "ETHUSDT, ETHFDUSD");
  await day.settle(5_000);
  assert.deepEqual(day.gateway.state(), { state: "OPEN", reasons: [] });
  await day.placed(market("BUY", "1"));
  await day.placed(market("SELL", "1", "ETHFDUSD"));
  await day.price("0.8", "FDUSDUSDT");
  assert.equal(reasonsOf(day), "A dollar coin has left its peg, which stops entries on ETHFDUSD.");
  assert.partialDeepStrictEqual(await day.run(day.owner("close_positions")), {
    done: false,
    left: [{ asset: "FDUSD", quantity: "2000", usd: "1600" }],
  });
});

Deno.test("no entry counts on the old price of a holding that is about to be written off", async () => {
  await using day = await holdingXyz();
  await day.restart(0, () => day.core.delist("XYZUSDT"));
  assert.match(await day.says(BUY), /^DENIED/);
  await day.settle(30_000);
  const { left: [{ reason }] } = await day.run(day.owner("close_positions"));
  assert.equal(reason, "No market is trading XYZ");
});

Deno.test("a fall that fills a bid in a gap is counted to its end", async () => {
  await using day = await tradingDay("max loss 100 USD per day");
  await day.placed(limit("BUY", "1", "1900"));
  await day.run(day.stop());
  for (const price of ["1600", "2000"]) {
    day.core.setPrice("ETHUSDT", price);
    await day.settle(HOUR_MS);
  }
  await day.start();
  await day.settle(5_000);
  assert.equal(await day.says(BUY), "DENIED maxLoss 300");
});
