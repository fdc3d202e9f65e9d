import assert from "node:assert/strict";
import { DAY_MS, HOUR_MS } from "../../../../exchange/mod.ts";
import { protectedDay, stop } from "../../../support/protected_day.ts";
import { limit, market } from "../../../support/venues/spot.ts";

const CLOSES = "max loss 100 USD per day else close";
const stateOf = (day) => day.gateway.state().state;

Deno.test("a reached limit cancels the entries and sells the positions, with no agent calling", async (t) => {
  for (const lines of [CLOSES, `${CLOSES}; stop loss 10%`]) {
    await t.step(lines, async () => {
      await using day = await protectedDay(lines);
      await day.buys("2");
      await day.sends(market("BUY", "0.01", "BTCUSDT"));
      await day.sends(limit("BUY", "0.1", "1500"));
      await day.sends(limit("SELL", "0.5", "2500"));
      await day.sends(stop("0.5", "1850"));
      await day.price("1951");
      assert.equal(stateOf(day), "OPEN");
      day.core.setPrice("ETHUSDT", "1950");
      await day.settle(50);
      assert.deepEqual([day.open(), day.positions()], [[], []]);
      assert.deepEqual([day.held("ETH"), day.held("USDT")], ["1", "9900"]);
      assert.equal(stateOf(day), "EXITS_ONLY");
      assert.match(day.records("own_order").at(-1).reason, /else close\) is reached, at 100 USD/);
      await day.restart(DAY_MS / 2);
      await day.buys("0.1");
      await day.endsWell();
    });
  }
});

Deno.test("a limit closes only what is in its scope", async () => {
  const lines = `for agent ann { ${CLOSES} }; for BTCUSDT { max loss 10 USD per day else close }`;
  await using day = await protectedDay(lines, { agents: ["ann", "bob"] });
  for (const agent of ["ann", "bob"]) await day.buys("1", {}, { agent });
  await day.sends(market("BUY", "0.01", "BTCUSDT"), { agent: "bob" });
  await day.price("1899");
  assert.deepEqual(day.positions().map((one) => one.slice(0, 12)), [
    "bob 1 ETH fo",
    "bob 0.01 BTC",
  ]);
  await day.price("58000", "BTCUSDT");
  assert.deepEqual(day.positions(), ["bob 1 ETH for 2000"]);
  await day.endsWell();
});

Deno.test("a closing goes on while halted, burned and expired, and in pieces that the filters take", async () => {
  await using day = await protectedDay(CLOSES);
  await day.buys("2.001");
  day.core.setRules("ETHUSDT", { marketMaxQty: "1" });
  await day.restart();
  await day.run(day.owner("halt"));
  day.core.place({ symbol: "DOGEUSDT", side: "BUY", type: "MARKET", quantity: "100" });
  await day.price("1900");
  const sold = day.records("own_order").map(({ order }) => String(order.intent.quantity));
  assert.deepEqual([sold, day.held("ETH")], [["1", "0.5005", "0.5005"], "1"]);
  await day.endsWell("halt", "finding");
});

Deno.test("a closing that the exchange refuses leaves the stops, says so, and keeps trying", async (t) => {
  for (const [lines, own] of [[CLOSES, true], [`${CLOSES}; stop loss 10%`, false]] as const) {
    await t.step(own ? "the agent's stop" : "bonded's stop", async () => {
      await using day = await protectedDay(lines);
      await day.buys("1");
      const placed = own ? await day.sends(stop("1", "1800")) : undefined;
      // The cancel works, and the sale that was to follow it finds nobody to buy.
      day.core.setBook("ETHUSDT", { levels: ["0"] });
      await day.price("1899");
      await day.settle(10_000);
      assert.deepEqual([stateOf(day), day.open()], ["CLOSING", ["SELL 1 STOP_LOSS stop 1800"]]);
      if (placed) assert.equal((await day.lookUp(placed.clientOrderId)).orderStatus, "NEW");
      day.core.setBook("ETHUSDT", { levels: ["100"] });
      await day.settle(11_000);
      assert.deepEqual([stateOf(day), day.open(), day.held("ETH")], ["EXITS_ONLY", [], "1"]);
      await day.endsWell("unprotected");
    });
  }
});

Deno.test("nothing is sold twice, wherever in a closing the process dies", async () => {
  for (let ms = 0; ms < 24; ms++) {
    await using day = await protectedDay(`${CLOSES}; stop loss 10%`);
    await day.buys("1");
    await day.sends(limit("SELL", "0.5", "2500"));
    if (ms % 2) day.simulator.inject({ on: "order.cancelReplace", effect: "hang", acts: true });
    day.core.setPrice("ETHUSDT", "1899");
    await day.settle(ms / 2);
    day.crash(() => ms % 3 / 2);
    await day.start();
    await day.settle(120_000);
    assert.deepEqual([ms, day.open(), day.held("ETH"), day.book.burn], [ms, [], "1", undefined]);
    await day.replays();
  }
});

Deno.test("a stop that fired unheard is not taken for a larger loss", async () => {
  await using day = await protectedDay(`${CLOSES}; for ETHUSDT { stop loss 2% }`);
  await day.buys("1");
  await day.sends(market("BUY", "0.01", "BTCUSDT"));
  day.core.conditions.stream = "refused";
  day.simulator.disturbStreams("cut");
  await day.settle();
  day.slide(2000, 1800);
  await day.settle(5_000);
  assert.deepEqual([day.records("closing"), day.positions().length], [[], 1]);
  await day.price("50000", "BTCUSDT");
  assert.deepEqual([day.positions(), day.held("ETH")], [[], "1"]);
});

Deno.test("a limit that was reached while bonded was down closes at the next start", async () => {
  await using day = await protectedDay(CLOSES);
  await day.buys("1");
  await day.restart(HOUR_MS, () => day.core.setPrice("ETHUSDT", "1700"));
  assert.deepEqual([day.positions(), day.held("USDT")], [[], "9700"]);
  await day.endsWell();
});

Deno.test("a rolling window holds for its whole length, and no longer", async () => {
  await using day = await protectedDay("max loss 100 USD in 1 hour else close");
  await day.buys("1");
  await day.price("1910");
  await day.restart(HOUR_MS / 2);
  await day.price("1899");
  await day.restart(HOUR_MS - 15_000);
  assert.equal(await day.says(market("BUY", "0.1")), "DENIED maxLoss 101");
  await day.settle(15_000);
  await day.buys("0.1");
  await day.endsWell();
});

Deno.test("a drawdown holds until the peak is reset, or the limit is wider than the worst", async () => {
  const lines = (percent: string) => `max drawdown ${percent}% from peak else close`;
  await using day = await protectedDay(lines("2"), { balances: { USDT: "10000" } });
  await day.buys("1");
  await day.price("1750");
  await day.restart(DAY_MS);
  day.adopt(lines("2.5"));
  assert.match(await day.says(market("BUY", "0.1")), /^DENIED peakDrawdown/);
  day.adopt(lines("3"));
  await day.buys("1");
  await day.price("1690");
  assert.deepEqual(day.positions(), []);
  await day.run(day.owner("resume", { resetPeak: true }));
  await day.buys("0.1");
  await day.endsWell();
});

Deno.test("a realised loss closes what is still held", async () => {
  await using day = await protectedDay("max realised loss 50 USD per day else close");
  await day.buys("2");
  await day.price("1900");
  assert.equal(stateOf(day), "OPEN");
  await day.sends(market("SELL", "0.5"));
  assert.deepEqual([day.positions(), day.held("ETH")], [[], "1"]);
  await day.endsWell();
});

Deno.test("a missing price closes nothing", async () => {
  await using day = await protectedDay(CLOSES);
  await day.buys("1");
  day.core.conditions.marketStreams = "down";
  day.simulator.marketStreams.disturb("cut");
  day.simulator.inject({ on: "ticker.price", effect: "error", code: -1008, times: 1_000 });
  await day.settle(30_000);
  assert.match(await day.says(market("BUY", "0.1")), /^DENIED referencePrice/);
  assert.deepEqual(day.positions(), ["default 1 ETH for 2000"]);
});

Deno.test("a fill that is reported after a fall does not hide the fall", async () => {
  await using day = await protectedDay(CLOSES, { conditions: { eventLagMs: 50 } });
  await day.settle(2_500);
  await day.sends(limit("BUY", "1", "1990"));
  day.core.setPrice("ETHUSDT", "1800");
  await day.settle(200);
  assert.deepEqual([day.positions(), day.held("ETH")], [[], "1"]);
  await day.endsWell();
});

Deno.test("a closing does not wait for a lost reply whose outcome the stream has told", async (t) => {
  for (const on of ["order.cancel", "order.cancelReplace"]) {
    await t.step(on, async () => {
      await using day = await protectedDay(CLOSES);
      await day.buys("2");
      for (const price of ["2500", "2600"]) await day.sends(limit("SELL", "1", price));
      // The first sale finds no buyer for a half, so a second must follow it.
      day.core.setBook("ETHUSDT", { depth: "1" });
      day.simulator.inject({ on, acts: true, effect: "hang" });
      day.core.setPrice("ETHUSDT", "1900");
      await day.settle(1_500);
      assert.equal(day.simulator.traffic.pendingFaults, 0);
      assert.deepEqual([day.positions(), day.held("ETH")], [[], "1"]);
      await day.endsWell();
    });
  }
});

Deno.test("a market that reopens is priced again within seconds, and its loss is closed", async () => {
  await using day = await protectedDay("max loss 30 USD per day else close", {
    symbols: "BNBUSDT",
  });
  await day.sends(market("BUY", "1", "BNBUSDT"));
  await day.restart(1_000, () => day.core.setRules("BNBUSDT", { status: "BREAK" }));
  await day.settle(10_000);
  day.core.setRules("BNBUSDT", { status: "TRADING" });
  day.core.setPrice("BNBUSDT", "540");
  await day.settle(8_000);
  assert.deepEqual(day.positions(), []);
});

Deno.test("a close that meets a pause sells on another dollar market", async () => {
  await using day = await protectedDay("");
  await day.restart(0, () => day.core.list({ base: "ETH", quote: "USDC", price: "2000" }));
  await day.buys("1");
  await day.settle(5_000);
  day.core.setRules("ETHUSDT", { status: "BREAK" });
  const { done, sold } = await day.run(day.owner("close_positions"));
  assert.deepEqual([done, sold.map(({ symbol }) => symbol)], [true, ["ETHUSDC"]]);
});
