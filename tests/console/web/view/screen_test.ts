import assert from "node:assert/strict";
import { statusOf } from "../../../../console/owner/status.ts";
import { RANGES_MS } from "../../../../console/web/view/ranges.ts";
import { gaugeView } from "../../../../console/web/view/mandate.ts";
import { Screen } from "../../../../console/web/view/screen.ts";
import { sleep } from "../../../../exchange/mod.ts";
import { adopt, inProcess } from "../../../support/in_process.ts";
import { protectedDay } from "../../../support/protected_day.ts";
import { USUAL_FEES } from "../../../support/trading_day.ts";
import { d, mandateOf, market } from "../../../support/venues/spot.ts";

async function screenRig(lines?: string) {
  const simulator = { makerFee: "0", takerFee: "0" };
  const rig = await inProcess("binance", { mandate: mandateOf(lines), simulator });
  const open = () =>
    new Screen(
      rig.venue.screen,
      () => statusOf(rig.context),
      "/data",
    );
  const screen = open();
  const view = (of = screen) => {
    while (of.catchUp());
    return of.view();
  };
  const minutes = (count: number) => rig.run(sleep(rig.clock, count * 60_000));
  return { rig, screen, open, view, minutes };
}

Deno.test("the bond shows the worst that is true of it", async () => {
  const { rig, view, minutes } = await screenRig();
  const shown = () => `${view().bond.word}, ${view().bond.tone}, ${view().coverage.word}`;
  assert.equal(shown(), "Bond intact, good, Full");
  rig.journal.append({ type: "halt", manual: false, reason: "a test" });
  assert.equal(shown(), "Trading halted, warn, Full");
  rig.core.place({ symbol: "BTCUSDT", side: "BUY", type: "MARKET", quantity: "0.01" });
  await minutes(1);
  assert.equal(shown(), "Bond burned, bad, Full");
  await rig.run(rig.journal.rebond("a test"));
  rig.journal.append({ type: "resume", resetPeak: false });
  rig.network.close();
  await minutes(1);
  assert.equal(shown(), "Orders paused, warn, Lost");
  rig.journal.append({ type: "halt", manual: false, reason: "a test" });
  assert.equal(view().bond.sentence, "The bond was intact when last checked.");
});

Deno.test("a deposit is marked, and is neither a gain nor the end of a drawdown", async () => {
  const { rig, screen, view, minutes } = await screenRig("max order 5_000 USD");
  await rig.place(market("BUY", "1"));
  rig.core.setPrice("ETHUSDT", "1900");
  await minutes(3);
  rig.core.transfer("USDT", "5000");
  await minutes(3);
  const { figures } = view();
  assert.deepEqual(
    [figures.equity, figures.today.text, figures.drawdown],
    ["14,900.00", "−100.00", "1.00%"],
  );
  const curve = screen.curve(RANGES_MS.day);
  assert.deepEqual([...new Set(curve.equity)], [15_000, 14_900]);
  assert.deepEqual([...new Set(curve.drawdown)], [0, 1]);
  assert.deepEqual(curve.transfers.map(({ label }) => label), ["Deposit 5,000 USDT"]);
  assert.deepEqual(curve.buys.filter(Boolean), [1]);
});

Deno.test("today's verdicts count the same live or read back, and start again next day", async () => {
  const { rig, open, view } = await screenRig();
  view();
  await rig.place(market("BUY", "0.1"));
  for (let count = 0; count < 450; count++) await rig.place(market("BUY", "1"));
  for (const { figures, mandate, agents } of [view(), view(open())]) {
    assert.deepEqual(figures.verdicts, { stopped: 450, asked: 451 });
    assert.equal(mandate?.clauses.find(({ line }) => line === 5)?.stoppedToday, 450);
    assert.deepEqual(agents[0]?.today, { allowed: 1, cut: 0, held: 0, denied: 450 });
  }
  const tomorrow = rig.journal.now() + 86_400_000;
  rig.journal.now = () => tomorrow;
  assert.deepEqual(view().figures.verdicts, { stopped: 0, asked: 0 });
});

Deno.test("a count of catches follows its clause to another line, live or read back", async () => {
  const lines = "max order 500 USD\nmax position 150 USD";
  const { rig, open, view } = await screenRig(lines);
  view();
  for (const quantity of ["1", "1", "0.1"]) await rig.place(market("BUY", quantity));
  adopt(rig.journal, `# A comment\n${mandateOf(lines)}`);
  await rig.place(market("BUY", "1"));
  adopt(
    rig.journal,
    mandateOf("max volume 900 USD per day\nmax position 150 USD\nmax order 500 USD"),
  );
  for (const { mandate } of [view(), view(open())]) {
    const caught = mandate.clauses.filter(({ stoppedToday }) => stoppedToday > 0);
    assert.deepEqual(caught.map(({ text, stoppedToday }) => [text, stoppedToday]), [
      ["max position 150 USD", 1],
      ["max order 500 USD", 3],
    ]);
  }
});

Deno.test("an approved order counts once, live or read back", async () => {
  const { rig, open, view } = await screenRig("max order 500 USD\nask for every order");
  view();
  const { approvalId } = await rig.place(market("BUY", "0.1"));
  await rig.run(rig.owner("approve", { approvalId }));
  for (const { figures, agents } of [view(), view(open())]) {
    assert.deepEqual(figures.verdicts, { stopped: 0, asked: 1 });
    assert.deepEqual(agents[0].today, { allowed: 1, cut: 0, held: 0, denied: 0 });
  }
});

Deno.test("seconds after a 1% move, today's gain, the gauge and the curve agree", async () => {
  const { rig, screen, view } = await screenRig("max order 5_000 USD\nmax loss 500 USD per day");
  await rig.place(market("BUY", "1"));
  rig.core.setPrice("ETHUSDT", "1980");
  await rig.run(sleep(rig.clock, 3_000));
  const { figures, closest } = view();
  assert.deepEqual(
    [figures.today.text, closest.gauge.used, screen.curve(RANGES_MS.day).equity.at(-1)],
    ["−20.00", "20.00", 9_980],
  );
});

Deno.test("a position risks the way down to its stop, and with none all that it is worth", async () => {
  await using day = await protectedDay("stop loss 10%");
  const screen = new Screen(day.venue.screen, () => statusOf(day.context), "/data");
  const shown = () => {
    const [{ stops, risk, exposure }] = screen.view().positions.shown;
    return [stops.map(({ price }) => price), risk, exposure?.tone];
  };
  await day.buys("1");
  await day.price("2100");
  assert.deepEqual(shown(), [["1,800.00"], "300.00", undefined]);
  await day.run(day.owner("halt_manual"));
  const [stop] = day.core.orders().filter(({ status }) => status === "NEW");
  day.core.cancel({ symbol: "ETHUSDT", orderId: stop.orderId });
  await day.settle(3_000);
  assert.deepEqual(shown(), [[], "2,100.00", "bad"]);
});

Deno.test("the risk that is shown is the one that the gate counts, fees included", async () => {
  await using day = await protectedDay("stop loss 10%; max risk 500 USD", USUAL_FEES);
  const screen = new Screen(day.venue.screen, () => statusOf(day.context), "/data");
  await day.buys("1");
  // 0.999 from 2,000 down to a stop at 1,801.80, and 0.1% of what that fetches.
  assert.equal(screen.view().positions.shown[0].risk, "199.80");
  const gauge = day.gateway.gauges().find(({ clause }) => clause.id === "maxRisk");
  assert.equal(gauge.used.format(2), "199.8");
});

Deno.test("a gauge is full only once its limit is reached, and a floor fills as it nears", () => {
  const cases = [
    ["-5", "100", false, 0, undefined],
    ["0", "0", false, 0, undefined],
    ["80", "100", false, 80, "near"],
    ["99.999", "100", false, 99, "near"],
    ["100", "100", false, 100, "reached"],
    ["400", "100", true, 25, undefined],
    ["0", "100", true, 100, "reached"],
  ] as const;
  for (const [used, limit, floor, ...expected] of cases) {
    const { percent, word } = gaugeView({ used: d(used), limit: d(limit), unit: "USD", floor });
    assert.deepEqual([percent, word], expected, `${used} of ${limit}`);
  }
});
