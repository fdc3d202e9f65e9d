import assert from "node:assert/strict";
import { Alerts, COVERAGE_GRACE_MS, EXPIRY_NOTICE_MS } from "../../../console/alerts/alerts.ts";
import { MEMORY_FILE } from "../../../console/alerts/memory.ts";
import { DAY_MS, type HttpRequest, sleep } from "../../../exchange/mod.ts";
import { adopt, inProcess } from "../../support/in_process.ts";
import { d, limit, mandateOf, market } from "../../support/venues/spot.ts";

const URL = "http://127.0.0.1:1/secret-path";

async function alertRig(mandate = mandateOf("max order 500 USD\nask for every order")) {
  const rig = await inProcess("binance", { mandate });
  const tried: number[] = [];
  const told: { kind: string; title: string; text: string; count: number; at: number }[] = [];
  const troubles: string[] = [];
  const hook = { status: 200, headers: {}, hangsOn: "", lost: undefined as string | undefined };
  const request = ({ body = "" }: HttpRequest) => {
    const alert = { ...JSON.parse(body), at: rig.clock.now() };
    tried.push(alert.at);
    if (alert.kind === hook.hangsOn) return new Promise<never>(() => {});
    if (hook.status === 0) return Promise.reject(new Error(`cannot reach ${URL}`));
    if (hook.status === 200) told.push(alert);
    return Promise.resolve({ ...hook, body: URL });
  };
  const open = () =>
    new Alerts({
      destinations: [{ form: "webhook", url: URL, key: new Uint8Array(32) }],
      ...{ journal: rig.journal, disk: rig.disk, clock: rig.clock },
      network: { request, connect: () => Promise.reject(), close() {} },
      whyCoverageLost: () => hook.lost,
      gauges: () => rig.gateway.gauges(),
      onTrouble: (error) => troubles.push(String(error)),
    });
  let alerts = open();
  const stop = () => rig.run(alerts[Symbol.asyncDispose]());
  return {
    ...{ rig, hook, tried, told, troubles, stop },
    start: () => void (alerts = open()),
    titles: () => told.filter(({ kind }) => kind === "limit").map(({ title }) => title),
    kinds: () => told.map(({ kind }) => kind),
    pass: (ms: number) => rig.run(sleep(rig.clock, ms)),
    halt: () => rig.journal.append({ type: "halt", manual: false, reason: "test" }),
    bypass: () => rig.core.place({ symbol: "ETHUSDT", side: "BUY", type: "MARKET", quantity: "1" }),
    hold: () => rig.place(limit("BUY", "0.01", "1900")),
    async [Symbol.asyncDispose]() {
      await stop();
      await rig.run(rig.stop());
    },
  };
}

Deno.test("a held order, a transfer, a halt and a burn are each told once", async () => {
  await using it = await alertRig();
  for (const act of [it.hold, () => it.rig.core.transfer("USDT", "5"), it.halt, it.bypass]) {
    await act();
    await it.pass(1_000);
  }
  await it.stop();
  it.start();
  it.bypass();
  await it.pass(60_000);
  assert.deepEqual(it.kinds(), ["approval", "transfer", "halt", "burn", "notice"]);
});

Deno.test("a halt and a burn are told even when the disk is full", async () => {
  await using it = await alertRig();
  await it.pass(1_000);
  it.rig.disk.capacityBytes = it.rig.disk.usedBytes;
  for (const act of [it.halt, it.bypass]) {
    act();
    await it.pass(2_000);
  }
  assert.ok(it.rig.journal.fault);
  assert.deepEqual(it.kinds(), ["halt", "burn"]);
  it.rig.disk.capacityBytes = Infinity;
  await it.pass(10_000);
  assert.deepEqual(it.kinds(), ["halt", "burn"]);
});

Deno.test("a disk that stays full is told of, and so is its mending", async () => {
  await using it = await alertRig();
  await it.pass(1_000);
  it.rig.disk.capacityBytes = it.rig.disk.usedBytes;
  await it.hold();
  await it.pass(20_000);
  it.rig.disk.capacityBytes = Infinity;
  await it.pass(20_000);
  assert.deepEqual(it.told.filter(({ topic }) => topic === "disk").map(({ title }) => title), [
    "The log cannot be written",
    "The log can be written again",
  ]);
});

Deno.test("a halt just before a stop is told once, whether then or after the next start", async () => {
  await using it = await alertRig();
  it.halt();
  await it.stop();
  it.start();
  await it.pass(10_000);
  assert.deepEqual(it.kinds(), ["halt"]);
});

Deno.test("a failed alert is retried ever more slowly, and outlives a restart", async () => {
  await using it = await alertRig();
  it.hook.status = 0;
  it.halt();
  await it.pass(10_000);
  assert.deepEqual(it.tried.map((at) => at - it.tried[0]!), [0, 1_000, 3_000, 7_000]);
  Object.assign(it.hook, { status: 429, headers: { "retry-after": "60" } });
  await it.pass(60_000);
  assert.equal(it.tried.length, 5);
  await it.stop();
  it.hook.status = 200;
  it.start();
  await it.pass(60_000);
  assert.deepEqual(it.kinds(), ["halt"]);
  const kept = new TextDecoder().decode(it.rig.disk.read(MEMORY_FILE));
  assert.match(it.troubles.join(), /BONDED_ALERT_WEBHOOK \(HTTP 429: too many messages\)/);
  assert.doesNotMatch(it.troubles + kept, /secret-path/);
});

Deno.test("what was logged while no server ran is told, unless it is over", async () => {
  await using it = await alertRig();
  await it.stop();
  const { approvalId } = await it.hold();
  await it.rig.run(it.rig.agents.cancel("default", approvalId));
  it.halt();
  it.start();
  await it.pass(10_000);
  assert.deepEqual(it.kinds(), ["halt"]);

  await it.stop();
  it.rig.disk.write(MEMORY_FILE, new TextEncoder().encode("{"));
  it.start();
  await it.pass(10_000);
  assert.deepEqual(it.kinds(), ["halt", "halt"], "a damaged memory repeats rather than loses");
});

Deno.test("a flood of held orders is merged, and a burn does not wait behind it", async () => {
  await using it = await alertRig();
  for (let order = 0; order < 40; order++) await it.hold();
  await it.pass(20_000);
  assert.ok(it.told.length <= 3);
  assert.equal(it.told.reduce((sum, { count }) => sum + count, 0), 40);

  it.hook.hangsOn = "approval";
  await it.hold();
  await it.pass(100);
  it.bypass();
  await it.pass(500);
  assert.equal(it.kinds().at(-1), "burn");
});

Deno.test("routine alerts are rationed, so that they cannot use up a service's quota", async () => {
  await using it = await alertRig();
  for (let transfer = 0; transfer < 40; transfer++) {
    it.rig.core.transfer("USDT", "1");
    await it.pass(6_000);
  }
  assert.equal(it.told.length, 30);
});

Deno.test("a blip of the stream is not told; a lasting loss and its end are, once", async () => {
  await using it = await alertRig();
  for (const [lost, forMs] of [["blip", COVERAGE_GRACE_MS - 2_000], [undefined, 2_000]] as const) {
    it.hook.lost = lost;
    await it.pass(forMs);
  }
  assert.deepEqual(it.told, []);
  it.hook.lost = "down";
  await it.pass(2 * COVERAGE_GRACE_MS);
  await it.stop();
  it.start();
  await it.pass(2 * COVERAGE_GRACE_MS);
  it.hook.lost = undefined;
  await it.pass(10_000);
  assert.deepEqual(it.told.map(({ title }) => title), ["Coverage is LOST", "Coverage is back"]);
});

Deno.test("a near expiry is told once, when it becomes near", async () => {
  await using it = await alertRig();
  const at = new Date(it.rig.journal.now() + EXPIRY_NOTICE_MS + 120_000).toISOString();
  adopt(
    it.rig.journal,
    mandateOf().replace("2099-01-01", `${at.slice(0, 16)}Z`),
  );
  await it.pass(30_000);
  assert.deepEqual(it.told, []);
  await it.pass(120_000);
  await it.stop();
  it.start();
  await it.pass(30_000);
  assert.deepEqual(it.told.map(({ title }) => title), ["The mandate expires soon"]);
});

const NEAR = "A loss limit is nearly reached";
const REACHED = "A loss limit is reached";

/** It holds 1 ETH, bought at 2,000. */
async function holding(lines = "") {
  const it = await alertRig(
    mandateOf(`max order 5_000 USD\nallow types market, limit, stop, oco\n${lines}`),
  );
  assert.equal((await it.rig.place(market("BUY", "1"))).status, "PLACED");
  const priceAt = async (price: string) => {
    it.rig.core.setPrice("ETHUSDT", price);
    await it.pass(10_000);
  };
  const protect = async (more = {}) => {
    const stop = { ...market("SELL", "0.01"), type: "STOP_LOSS", stopPrice: d("1900"), ...more };
    assert.equal((await it.rig.place(stop)).status, "PLACED");
    await it.pass(1_000);
    return it.rig.core.orders().findLast(({ type }) => type.startsWith("STOP_LOSS"));
  };
  return Object.assign(it, { priceAt, protect });
}

Deno.test("a loss limit is told when near and when reached, once in each window", async () => {
  await using it = await holding("max loss 100 USD per day");
  await it.priceAt("1930");
  assert.deepEqual(it.titles(), []);
  for (const price of ["1915", "1990", "1915", "1880", "2000", "1880"]) await it.priceAt(price);
  assert.deepEqual(it.titles(), [NEAR, REACHED]);
  assert.match(it.told[0].text, /max loss 100 USD per day.* at 8\d\.\d\d USD of 100/);

  await it.stop();
  adopt(it.rig.journal, `# a comment\n${it.rig.book.authority.adopted.text}`);
  it.start();
  await it.pass(60_000);
  assert.deepEqual(it.titles(), [NEAR, REACHED]);

  const { now } = it.rig.journal;
  it.rig.journal.now = () => now() + DAY_MS;
  await it.pass(120_000);
  await it.priceAt("1700");
  assert.deepEqual(it.titles(), [NEAR, REACHED, REACHED]);
});

Deno.test("a drawdown that hovers about its limit is told again only after a recovery", async () => {
  await using it = await holding("max drawdown 1% from peak");
  for (const price of ["1890", "1905", "1890", "1905", "1890"]) await it.priceAt(price);
  assert.deepEqual(it.titles(), [REACHED]);
  for (const price of ["1990", "1890"]) await it.priceAt(price);
  assert.deepEqual(it.titles(), [REACHED, REACHED]);
});

Deno.test("the expiry itself is told as a limit, once", async () => {
  await using it = await alertRig();
  const at = new Date(it.rig.journal.now() + 120_000).toISOString();
  adopt(it.rig.journal, mandateOf().replace("2099-01-01", `${at.slice(0, 16)}Z`));
  await it.pass(180_000);
  await it.stop();
  it.start();
  await it.pass(30_000);
  assert.deepEqual(it.kinds(), ["expiry", "limit"]);
  assert.deepEqual(it.titles(), ["The mandate has expired"]);
});

const OCO = { type: "OCO", price: d("2100") };
const STOP_FATES = [
  ["fires", {}, (it) => it.priceAt("1890"), /fired, and so far 0.01 has filled/],
  ["fires in an OCO", OCO, (it) => it.priceAt("1890"), /fired/],
  [
    "fires in an OCO and rests",
    { ...OCO, stopLimitPrice: d("1895"), timeInForce: "GTC" },
    (it) => it.priceAt("1800"),
    /fired, and so far nothing has filled/,
  ],
  ["is outrun by its OCO's target", OCO, (it) => it.priceAt("2110"), undefined],
  [
    "is cancelled by its agent",
    {},
    (it, { clientOrderId }) => it.rig.run(it.rig.agents.cancel("default", clientOrderId)),
    undefined,
  ],
  ["is cancelled from outside", {}, (it, stop) => it.rig.core.cancel(stop), /by someone else/],
  [
    "expires",
    {},
    (it, stop) => it.rig.core.expire(stop, "EXECUTION_RULE_PRICE_RANGE_EXCEEDED"),
    /is EXPIRED \(EXECUTION_RULE_PRICE_RANGE_EXCEEDED\)/,
  ],
  [
    "vanishes",
    {},
    (it, { symbol, orderId }) =>
      it.rig.journal.append({ type: "vanished", symbol, orderId: `${orderId}` }),
    /no longer knows it/,
  ],
] as const;

for (const [fate, terms, act, text] of STOP_FATES) {
  Deno.test(`a stop that ${fate} is ${text ? "told once" : "no news"}`, async () => {
    await using it = await holding();
    await act(it, await it.protect(terms));
    await it.pass(20_000);
    const told = it.told.filter(({ kind }) => kind === "limit");
    assert.deepEqual(told.map(({ count }) => count), text ? [1] : []);
    if (text) assert.match(told[0].text, text);
  });
}

Deno.test("a flood of fired stops is rationed, and holds up neither a limit nor a burn", async () => {
  await using it = await holding("max loss 100 USD per day");
  for (let stops = 0; stops < 15; stops++) {
    await it.protect({ stopPrice: d("1990") });
    for (const price of ["1989", "2000"]) await it.priceAt(price);
  }
  assert.deepEqual(it.titles(), Array(10).fill("A stop fired"));
  await it.priceAt("1500");
  assert.equal(it.titles().at(-1), REACHED);
  it.bypass();
  await it.pass(500);
  assert.equal(it.kinds().at(-1), "burn");
});

Deno.test("a lost peg, its return and a write-off are each told once", async () => {
  await using it = await alertRig();
  for (const price of ["1", "0.9", "0.5", "1", "1"]) {
    it.rig.journal.append({ type: "mark", prices: { FDUSD: d(price) } });
    await it.pass(10_000);
    await it.stop();
    it.start();
  }
  it.rig.journal.append({ type: "delisted", asset: "DOGE" });
  await it.pass(10_000);
  assert.deepEqual(it.titles(), [
    "A dollar coin is off its peg",
    "A dollar coin is back on its peg",
    "A holding is written off",
  ]);
});

const ownStop = (it) => it.rig.core.orders().findLast(({ type }) => type === "STOP_LOSS");
const OWN_STOP_FATES = [
  ["fires", (it) => it.priceAt("1890"), ["A stop fired"]],
  ["is moved", (it) => it.rig.place(market("BUY", "0.5")), []],
  ["gives way to a sale", (it) => it.rig.place(limit("SELL", "0.5", "2100")), []],
  [
    "waits for an entry that expires",
    async (it) => {
      await it.rig.place(limit("BUY", "0.1", "1950"));
      it.rig.core.expire(it.rig.core.orders().findLast(({ type }) => type === "LIMIT"));
    },
    [],
  ],
  [
    "is cancelled from outside",
    (it) => it.rig.core.cancel(ownStop(it)),
    ["A stop is gone", "A stop is in place again"],
  ],
  [
    "expires as the price passes it",
    (it) => {
      it.rig.simulator.inject({ on: "order.place", effect: "error", code: -2010, times: 4 });
      it.rig.core.expire(ownStop(it));
      return it.priceAt("1890");
    },
    ["A stop is gone", "A position was sold at its stop"],
  ],
] as const;

for (const [fate, act, titles] of OWN_STOP_FATES) {
  Deno.test(`of bonded's stop that ${fate}, the owner hears: ${titles.join(", ") || "nothing"}`, async () => {
    await using it = await holding("stop loss 5%");
    await it.pass(1_000);
    await act(it);
    await it.pass(30_000);
    assert.deepEqual(it.titles().filter((title) => !title.includes("UNPROTECTED")), titles);
    assert(!it.told.some(({ text }) => text.includes("protects nothing")));
  });
}

Deno.test("a closing is told when it begins, when it is stuck, and with what it sold", async () => {
  await using it = await holding("max loss 100 USD per day else close");
  it.rig.simulator.inject({ on: "order.place", effect: "error", code: -2010, times: 1_000 });
  await it.priceAt("1850");
  it.rig.simulator.clearFaults();
  await it.pass(30_000);
  const told = it.told.filter(({ title }) => !title.includes("loss limit"));
  assert.deepEqual(told.map(({ title }) => title), [
    "Positions are being closed",
    "A position is UNPROTECTED",
    "Positions are closed",
  ]);
  assert.match(told[2].text, /Sold 0.999 ETH of default at 1,8[45]\d/);
});

Deno.test("money that arrives hides none that has just left", async () => {
  await using it = await alertRig();
  it.rig.core.transfer("USDT", "-5000");
  it.rig.core.transfer("LDUSDT", "5000");
  await it.pass(20_000);
  assert.deepEqual(it.told.map(({ title }) => title).sort(), ["Funds came in", "Funds left"]);
});
