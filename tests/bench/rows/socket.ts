import assert from "node:assert/strict";
import { socketClient } from "../../support/bot_client.ts";
import {
  afterRest,
  type Figure,
  interleaved,
  median,
  percentile,
  plain,
  under,
  within,
} from "../figure.ts";
import { BUY, EXCHANGE_AWAY_MS, openSite, startExchange } from "../site.ts";

const BARE_RELAY = `${import.meta.dirname}/../baselines/bare_relay.ts`;
const BID = { ...BUY, type: "LIMIT", timeInForce: "GTC", quantity: "0.01", price: "1990" };

export async function measure(): Promise<Figure[]> {
  await using site = await openSite({ latencyMs: EXCHANGE_AWAY_MS });
  await using server = await site.serve();
  await server.place();
  const keys = JSON.parse(await site.asOwner("/v1/owner/agents", { name: "bot" }));
  await using bot = await listening(`${site.apiUrl()}/ws-api/v3`, keys);
  // On bonded's own exchange, a direct order would burn the bond.
  await using other = await startExchange(EXCHANGE_AWAY_MS);
  await using alone = await listening(other.addresses.wsUrl, other.addresses);
  await using third = await startExchange(EXCHANGE_AWAY_MS);
  await using relay = await startRelay(third.addresses.wsUrl, `${site.folder}/relayed`);
  await using behindRelay = await listening(relay.url, third.addresses);
  const order = (client: typeof bot) =>
    afterRest(async () =>
      assert.equal((await client.signed("order.place", BUY)).result.status, "FILLED")
    );
  const { bonded, direct, relayed } = await interleaved({ rounds: 500, warmUp: 50 }, {
    bonded: order(bot),
    direct: order(alone),
    relayed: order(behindRelay),
  });

  await using beside = await listening(site.exchange.addresses.wsUrl, site.exchange.addresses);
  const price = (price: string) => site.exchange.control("price", { symbol: BUY.symbol, price });
  const { later } = await interleaved({ rounds: 300, warmUp: 20 }, {
    async later() {
      const { result: { orderId } } = await bot.signed("order.place", BID);
      const heard = Promise.all([filledAt(bot, orderId), filledAt(beside, orderId)]);
      await price("1989");
      const [botsAt, bondedsAt] = await heard;
      await price("2000");
      return botsAt - bondedsAt;
    },
  });
  return [
    within("A bot's order over WebSocket, beside direct, p50", "ms", [
      median(bonded),
      median(direct),
    ], 1.05),
    within("Through a relay that only syncs it", "ms", [median(relayed), median(direct)]),
    under("Its fill event after bonded's own, p50", "ms", median(later), 3),
    plain("p99", "ms", percentile(later, 0.99)),
  ];
}

async function startRelay(upstream: string, file: string) {
  const args = ["run", "--no-config", "-NW", BARE_RELAY, upstream, file];
  const child = new Deno.Command(Deno.execPath(), { args, stdout: "piped" }).spawn();
  const { value: printed } = await child.stdout.getReader().read();
  return {
    url: new TextDecoder().decode(printed).trim(),
    [Symbol.asyncDispose]: () => child[Symbol.asyncDispose](),
  };
}

async function listening(url: string, keys: { apiKey: string; secretKey: string }) {
  const client = await socketClient(url, keys);
  assert.equal((await client.signed("userDataStream.subscribe.signature")).status, 200);
  return client;
}

function filledAt({ socket }: { socket: WebSocket }, orderId: number): Promise<number> {
  const heard = new AbortController();
  return new Promise((resolve) =>
    socket.addEventListener("message", ({ data }) => {
      const { event } = JSON.parse(data);
      if (event?.i !== orderId || event.X !== "FILLED") return;
      heard.abort();
      resolve(performance.now());
    }, { signal: heard.signal })
  );
}
