import { type Fill, type ObservedOrder, sleep } from "../../exchange/mod.ts";
import { takeIn } from "../trading/history.ts";
import { LOOKUP_LAG_MS } from "../trading/parts.ts";
import type { FuturesParts } from "./parts.ts";

const ASK_AGAIN_MS = 500;

/**
 * A fill that had to be fetched shows that the stream has missed something. What it opens or closes
 * depends on every fill before it, so this finds those that the book lacks, and takes in their orders.
 */
export async function earlierFills(parts: FuturesParts, fetched: readonly Fill[]): Promise<Fill[]> {
  const { exchange, journal: { archive, book: { authority, orders } } } = parts;
  const isBooked = ({ symbol, orderId, tradeId }: Fill): boolean =>
    orders.order(symbol, orderId)?.fills.some((one) => one.tradeId === tradeId) ??
      archive.findOrder(symbol, orderId) !== undefined;
  const found: Fill[] = [];
  for (const [symbol, own] of Map.groupBy(fetched, ({ symbol }) => symbol)) {
    const known = new Set(own.map(({ orderId }) => orderId));
    const until = own.reduce((latest, { at }) => Math.max(latest, at), 0);
    const missed = (await exchange.trades(symbol, until)).filter((fill) =>
      fill.at > (authority.openedAt ?? 0) && !known.has(fill.orderId) && !isBooked(fill)
    );
    for (const fills of Map.groupBy(missed, ({ orderId }) => orderId).values()) {
      const order = await orderBehind(parts, fills[0]!);
      if (typeof order === "string") continue;
      await takeIn(parts, [order]);
      found.push(...fills);
    }
  }
  return found;
}

/** A lookup may trail the list of trades, and the later fills must not be booked without this one. */
async function orderBehind(
  { clock, exchange, stopping }: FuturesParts,
  { symbol, orderId, at }: Fill,
): Promise<ObservedOrder | string> {
  while (true) {
    const mayLag = Math.abs(exchange.now() - at) < LOOKUP_LAG_MS && !stopping.aborted;
    const found = await exchange.order(symbol, { orderId });
    if (typeof found !== "string" || !mayLag) return found;
    await sleep(clock, ASK_AGAIN_MS, stopping);
  }
}
