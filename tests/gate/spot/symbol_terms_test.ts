import assert from "node:assert/strict";
import { MINUTE_MS } from "../../../exchange/mod.ts";
import { runControl } from "../../../exchange/sim/spot/controls.ts";
import { tradingDay, USUAL_FEES } from "../../support/trading_day.ts";
import { d, limit, market } from "../../support/venues/spot.ts";
import { wire } from "../../support/wire.ts";

const control = (day, name: string, body: object) =>
  assert.equal(runControl(day.simulator, name, JSON.stringify(body)).status, 200);

const check = async (day, intent) => wire(await day.run(day.agents.check("default", intent)));

/** Whether the exchange itself would take the order. */
function exchangeTakes({ core }, intent) {
  try {
    return Boolean(core.test(intent));
  } catch {
    return false;
  }
}

Deno.test("check_order agrees with the exchange on both sides of MAX_ASSET", async () => {
  await using day = await tradingDay();
  await day.restart(0, () => {
    control(day, "max-asset", { asset: "ETH", limit: "0.5" });
    control(day, "max-asset", { asset: "USDT", limit: "1200" });
  });
  const spend = (amount) => ({
    ...market("BUY", "1"),
    quantity: undefined,
    quoteOrderQty: d(amount),
  });
  const cases = [
    [limit("BUY", "0.5", "1900"), true],
    [limit("BUY", "0.5001", "1900"), false],
    [spend("1000"), true],
    [spend("1001"), false],
    [market("BUY", "0.02", "BTCUSDT"), true],
    [market("BUY", "0.02001", "BTCUSDT"), false],
  ] as const;
  for (const [intent, taken] of cases) {
    const { clause } = await check(day, intent);
    assert.deepEqual([clause, exchangeTakes(day, intent)], [
      taken ? undefined : "exchangeFilter",
      taken,
    ]);
  }
});

Deno.test("a MAX_ASSET that is set while it runs costs one refusal", async () => {
  await using day = await tradingDay();
  control(day, "max-asset", { asset: "ETH", limit: "0.5" });
  assert.equal((await day.order(market("BUY", "0.6"))).code, -1013);
  await day.settle();
  assert.equal(await day.says(market("BUY", "0.6")), "DENIED exchangeFilter 0.6");
});

Deno.test("the fee forecast has each symbol's own tax and special commission", async () => {
  await using day = await tradingDay("max fees 5 USD per day", USUAL_FEES);
  await day.restart(0, () => {
    control(day, "rules", {
      symbol: "ETHUSDT",
      taxCommission: "0.004",
      specialCommission: "0.005",
    });
  });
  assert.equal(await day.says(market("BUY", "0.15")), "DENIED feeBudget 6");
  assert.equal((await check(day, market("BUY", "0.005", "BTCUSDT"))).clause, undefined);
  await day.placed(market("BUY", "0.1"));
  assert.equal(day.total("fees"), "2");
});

Deno.test("while a symbol's terms cannot be read, entries wait and exits do not", async () => {
  await using day = await tradingDay();
  await day.placed(market("BUY", "0.2"));
  await day.restart(0, () => {
    day.simulator.inject({ on: "myFilters", effect: "page", status: 503, times: 1_000 });
  });
  assert.equal(await day.says(market("BUY", "0.1")), "DENIED exchangeFilter commission unknown");
  const askedAt = day.clock.now();
  await day.placed(market("SELL", "0.1"));
  assert.ok(day.clock.now() - askedAt < 100);
  day.simulator.clearFaults();
  await day.settle(5_000);
  await day.placed(market("BUY", "0.1"));
});

Deno.test("a long mandate keeps every price fresh, and any of its symbols can be traded", async (t) => {
  for (const count of [150, 1_000]) {
    await t.step(`${count} symbols`, async () => {
      const listings = Array.from(
        { length: count },
        (_, at) => ({ base: `C${at}`, quote: "USDT", price: "100" }),
      );
      const symbols = listings.map(({ base }) => `${base}USDT`);
      await using day = await tradingDay("max volatility 50%", {
        listings,
        symbols: symbols.join(", "),
        rateLimits: {},
      });
      const past = Array.from(
        { length: 30 },
        (_, at) => [day.core.now() - (30 - at) * 60 * MINUTE_MS, 100, 100, 100, 100, 1],
      );
      await day.restart(MINUTE_MS, () => {
        for (const symbol of symbols) control(day, "klines", { symbol, bars: past });
      });
      for (let second = 0; second < 240; second++) {
        const stale = symbols.filter((symbol) => !day.gateway.session.market.quote(symbol).last);
        assert.deepEqual(stale, [], `after ${second} s`);
        if (second % 8 === 0) {
          await day.placed(market("BUY", "0.1", symbols[(count - 1 + second * 37) % count]));
        }
        await day.settle(1_000);
      }
      const { throttled, peakWeight } = day.simulator.traffic;
      assert.deepEqual([throttled, peakWeight <= 5_400], [0, true]);
    });
  }
});

Deno.test("with orders resting on 200 symbols, a start trades at once and still finds a bypass", async () => {
  const listings = Array.from(
    { length: 200 },
    (_, at) => ({ base: `C${at}`, quote: "USDT", price: "100" }),
  );
  const symbols = listings.map(({ base }) => `${base}USDT`);
  await using day = await tradingDay("", { listings, symbols: symbols.join(", "), rateLimits: {} });
  for (const symbol of symbols) {
    await day.settle(3_000);
    await day.placed(limit("BUY", "0.1", "99", symbol));
  }
  await day.settle(MINUTE_MS - day.core.now() % MINUTE_MS);
  await day.restart(2 * MINUTE_MS, () => day.core.setPrice("C199USDT", "98"));
  assert.equal(day.gateway.session.warming, false);
  assert.deepEqual(day.positions(), ["default 0.1 C199 for 9.9"]);
  await day.placed(market("BUY", "0.1", "C0USDT"));

  await day.restart(2 * MINUTE_MS, () => {
    const order = { symbol: "C198USDT", side: "BUY", type: "LIMIT", quantity: "0.1", price: "90" };
    day.core.place({ ...order, timeInForce: "IOC" });
  });
  await day.settle(3 * MINUTE_MS);
  assert.match(JSON.stringify(day.book.burn), /C198USDT/);
});
