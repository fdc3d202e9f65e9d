// Loads the built file from many clients at once, then checks it against the simulator's own books.
//   deno task load [REQUESTS]
import assert from "node:assert/strict";
import { Decimal } from "../../exchange/mod.ts";
import { botClient } from "../support/bot_client.ts";
import { installed } from "../support/installed.ts";
import { mandateOf } from "../support/venues/spot.ts";

const CLIENTS = 50;
const REQUESTS = Number(Deno.args[0] ?? 10_000);
const SAMPLES = 10;
const MAX_OPEN_ORDERS = 5;
/** About half of what the clients try to buy, so that they race for the last of it. */
const MAX_VOLUME_USD = REQUESTS * 2;
const MEGABYTE = 1024 * 1024;

const BUY = { symbol: "ETHUSDT", side: "BUY", type: "MARKET", quantity: "0.005" };
const TOO_LARGE = { ...BUY, quantity: "1" };
const RESTING = {
  ...{ symbol: "BTCUSDT", side: "BUY", type: "LIMIT", timeInForce: "GTC" },
  ...{ quantity: "0.0001", price: "59000" },
};
const ROUND = [BUY, RESTING, TOO_LARGE, BUY, "read"] as const;

await using site = await installed("binance", {
  mandate: mandateOf(
    `max order 100 USD\nmax volume ${MAX_VOLUME_USD} USD per week\n` +
      `for BTCUSDT { max open orders ${MAX_OPEN_ORDERS} }`,
  ),
  simulator: { rateLimits: false, balances: { USDT: "100000000" } },
});
const { core } = site;
const server = await site.serve();

const tally = { begun: 0, orders: 0, placed: 0 };
const latenciesMs: number[] = [];
const samples: Promise<string>[] = [];
const resting = new Set<unknown>();
let mostResting = 0;
core.subscribe((event) => {
  if (event.kind !== "order" || event.order.type !== "LIMIT") return;
  if (event.order.status === "NEW") resting.add(event.order);
  else resting.delete(event.order);
  mostResting = Math.max(mostResting, resting.size);
});

async function timed<Reply extends { status: number; text: string }>(send: () => Promise<Reply>) {
  if (++tally.begun % Math.floor(REQUESTS / SAMPLES) === 0) samples.push(memory(tally.begun));
  const startedAt = performance.now();
  const reply = await send();
  latenciesMs.push(performance.now() - startedAt);
  assert.ok(reply.status === 200 || reply.text.includes('"clause"'), reply.text);
  return reply;
}

async function memory(after: number): Promise<string> {
  const { text } = await server.call(site.ownerToken, "/metrics");
  const megabytes = (name: string) =>
    (Number(new RegExp(`^${name} (\\d+)`, "m").exec(text)?.[1]) / MEGABYTE).toFixed(0).padStart(4);
  return `  after ${String(after).padStart(7)}: ${megabytes("process_resident_memory_bytes")} MB ` +
    `resident, ${megabytes("bonded_heap_bytes")} MB of heap`;
}

/** Half of the clients are bots, and half use the JSON API. */
async function connect(index: number) {
  const agent = await server.addAgent(`client-${index}`);
  const bot = botClient(server.apiUrl, agent);
  const window = { recvWindow: 60_000 };
  const { symbol } = RESTING;
  return index % 2 === 0
    ? {
      place: (order: typeof BUY) => bot("POST order", { ...order, ...window }),
      cancel: (id: string) => bot("DELETE order", { symbol, origClientOrderId: id, ...window }),
      read: () => bot("GET account", window),
    }
    : {
      place: (order: typeof BUY) => server.call(agent.token, "/v1/orders", order),
      cancel: (id: string) =>
        server.call(agent.token, "/v1/orders/cancel", { symbol, clientOrderId: id }),
      read: () => server.call(agent.token, "/v1/account"),
    };
}

async function work(client: Awaited<ReturnType<typeof connect>>, first: number): Promise<void> {
  for (let step = first; tally.begun < REQUESTS; step++) {
    const order = ROUND[step % ROUND.length]!;
    const { json } = await timed(order === "read" ? client.read : () => client.place(order));
    if (order !== "read") tally.orders++;
    if (json.orderId === undefined) continue;
    tally.placed++;
    if (order === RESTING) await timed(() => client.cancel(json.clientOrderId));
  }
}

const clients = await Promise.all(Array.from({ length: CLIENTS }, (_, index) => connect(index)));
const startedAt = performance.now();
await Promise.all(clients.map(work));
const seconds = (performance.now() - startedAt) / 1_000;
const memoryLines = await Promise.all(samples);
assert.equal((await server.call(site.ownerToken, "/health")).json.bond, "INTACT");
assert.equal((await server.stop()).code, 0);

const records = site.records();
const decisions = records.filter(({ type }) => type === "decision");
const stamps = new Set(decisions.map(({ authorisation }) => authorisation?.legs[0].clientOrderId));
const volume = Decimal.sum(core.trades().map((trade) => trade.price.times(trade.quantity)));
const cap = Decimal.of(MAX_VOLUME_USD);
assert.ok(volume.atMost(cap), `${volume} USD was traded`);
// The last buy of 10 USD may have been denied for the room that resting orders of 6 USD held.
const slack = Decimal.of(10 + 6 * MAX_OPEN_ORDERS);
assert.ok(volume.above(cap.minus(slack)), `only ${volume} USD was traded, short of the cap`);
assert.ok(mostResting <= MAX_OPEN_ORDERS, `${mostResting} orders were open at once`);
assert.equal(decisions.length, tally.orders, "each order has one decision");
assert.equal(core.orders().length, tally.placed, "the exchange has just the orders placed");
assert.ok(core.orders().every((order) => stamps.has(order.clientOrderId)));
assert.equal(records.filter(({ type }) => type === "fill").length, core.trades().length);
assert.equal((await site.ok("verify")).records, records.length);

latenciesMs.sort((a, b) => a - b);
const percentile = (share: number) =>
  latenciesMs[Math.floor(latenciesMs.length * share)]?.toFixed(0);
console.log([
  `${CLIENTS} clients, ${tally.begun} requests in ${seconds.toFixed(1)} s: ` +
  `${(tally.begun / seconds).toFixed(0)} a second, median ${percentile(0.5)} ms, ` +
  `99th percentile ${percentile(0.99)} ms`,
  `${tally.orders} orders, ${tally.placed} placed; ${records.length} records, none lost`,
  `Volume ${volume} of ${cap} USD; at most ${mostResting} of ${MAX_OPEN_ORDERS} orders resting`,
  "Memory of the server:",
  ...memoryLines,
].join("\n"));
