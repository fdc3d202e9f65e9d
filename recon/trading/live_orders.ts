import {
  Decimal,
  type Fill,
  isFinal,
  PAGE_SIZE,
  RECEIVE_WINDOW_MS,
  sleep,
} from "../../exchange/mod.ts";
import { orderKey } from "../book/trading/orders.ts";
import {
  isUnsettled,
  lacksFills,
  type OrderRequest,
  type TrackedOrder,
} from "../book/trading/order_request.ts";
import { checkSymbols, fewAtOnce, isDelisted, takeIn } from "./history.ts";
import { takeInFills } from "./late_fills.ts";
import { HISTORY_LAG_MS, LOOKUP_LAG_MS, type Parts } from "./parts.ts";

/** How long Binance's API waits for its matching engine. */
const ENGINE_TIMEOUT_MS = 10_000;
/** From this many orders on one symbol, a page of history costs less than asking of each. */
const ORDERS_WORTH_A_PAGE = 3;

// A cursor never comes back to an older order, so those that can still change are followed here.

/** Judges every resting order on the account, and finds out what became of those that are gone. */
export async function refreshLiveOrders(parts: Parts): Promise<void> {
  const { exchange, journal } = parts;
  const believedLive = journal.book.orders.unclosed();
  const open = await exchange.openOrders();
  await takeIn(parts, open);
  const resting = new Set(open.map(({ terms, orderId }) => orderKey(terms.symbol, orderId)));
  const isGone = ({ status, terms, orderId }: TrackedOrder): boolean =>
    !isFinal(status) && !resting.has(orderKey(terms.symbol, orderId));
  const crowds = crowded(believedLive.filter(isGone), (order) => order.terms.symbol);
  await fewAtOnce(crowds, ([symbol, orders]) => pageOrders(parts, symbol, orders));
  await fewAtOnce(believedLive.filter(isGone), (order) =>
    orVanish(parts, order, async () => {
      await lookUp(parts, order);
      // Until a lookup shows a new order, its fills would be mistaken for transfers.
      const ageMs = Math.max(exchange.now() - order.updatedAt, 0);
      if (isFinal(order.status) || ageMs >= LOOKUP_LAG_MS) return;
      await sleep(parts.clock, LOOKUP_LAG_MS - ageMs, parts.stopping);
      await lookUp(parts, order);
    }));
}

export async function fetchMissingFills(parts: Parts): Promise<void> {
  const { exchange, journal } = parts;
  const lacking = journal.book.orders.unclosed().filter(lacksFills);
  const crowds = crowded(lacking, (order) => order.terms.symbol);
  const paged = await fewAtOnce(crowds, ([symbol, orders]) => pageTrades(parts, symbol, orders));
  const fills = paged.flat();
  const pagedOf = Map.groupBy(fills, ({ symbol, orderId }) => orderKey(symbol, orderId));
  try {
    for (const order of lacking) {
      const { filled, orderId, terms: { symbol } } = order;
      const found = pagedOf.get(orderKey(symbol, orderId))?.map(({ quantity }) => quantity) ?? [];
      // Smart-routed fills are in no page of trades.
      if (!lacksFills(order) || Decimal.sum(found).atLeast(filled)) continue;
      await orVanish(parts, order, async () => {
        const own = await exchange.fills(symbol, orderId);
        fills.push(...own);
        if (own.length === 0) await lookUp(parts, order);
      });
    }
    fills.push(...await parts.earlierFills?.(fills).catch(noneIfDelisted) ?? []);
  } finally {
    // What was read before a failure need not be read again.
    await takeInFills(parts, fills);
  }
}

/**
 * Looks for an order whose outcome is unknown. One "no such order" proves little, so it is given up
 * only when it can no longer be created and would have shown by now. `streamSince` is when the
 * present stream began: if that was before the order left, the stream would have told of it.
 */
export async function settle(
  parts: Parts,
  request: OrderRequest,
  streamSince: number | undefined,
  mayGiveUp: boolean,
): Promise<void> {
  const { exchange, journal } = parts;
  const { symbol } = request.order.intent;
  // The order that a stop has become is known to exist, and only history can be behind.
  const firedAt = request.legs.some(({ firedAs }) => firedAs)
    ? request.legs[0]?.bound?.updatedAt
    : undefined;
  const watched = firedAt === undefined && streamSince !== undefined &&
    streamSince <= request.signedAt;
  const patienceMs = RECEIVE_WINDOW_MS + ENGINE_TIMEOUT_MS + (watched ? 0 : HISTORY_LAG_MS);
  // An order that a wrong clock dated hours ahead was refused for that, and need not be waited for.
  const overdue = Math.abs(exchange.now() - (firedAt ?? request.signedAt)) > patienceMs;
  try {
    for (const { clientOrderId, bound, firedAs: orderId } of request.legs) {
      const found = bound
        ? "absent"
        : await exchange.order(symbol, orderId ? { orderId } : { clientOrderId });
      if (typeof found !== "string") await takeIn(parts, [found]);
    }
  } catch (error) {
    if (!isDelisted(error)) throw error;
  }
  if (!overdue || !isUnsettled(request)) return;
  // Someone may have cancelled it, and then only history has it, under another id.
  await checkSymbols(parts, [symbol]);
  if (!mayGiveUp || (watched && !await exchange.flushStream())) return;
  if (isUnsettled(request)) journal.append({ type: "absent", authorisation: request.seq });
}

/** The symbols that have enough of the items to be worth a page of history, each with its own. */
export function crowded<Item>(
  items: readonly Item[],
  symbolOf: (item: Item) => string,
): [string, Item[]][] {
  return [...Map.groupBy(items, symbolOf)].filter(([, some]) => some.length >= ORDERS_WORTH_A_PAGE);
}

/** Each page begins at the lowest id that is still wanted, so there are never more than orders. */
async function pageOrders(parts: Parts, symbol: string, orders: TrackedOrder[]): Promise<void> {
  const wanted = new Set(orders.map(({ orderId }) => orderId));
  let ids = [...wanted].filter((id) => /^\d+$/.test(id)).map(BigInt).sort((a, b) => a < b ? -1 : 1);
  while (ids.length >= ORDERS_WORTH_A_PAGE) {
    const page = await parts.exchange.orders(symbol, String(ids[0])).catch(noneIfDelisted);
    await takeIn(parts, page.filter(({ orderId }) => wanted.has(orderId)));
    const last = page[PAGE_SIZE - 1];
    ids = last === undefined ? [] : ids.filter((id) => id > BigInt(last.orderId));
  }
}

/** The orders' trades, found by paging back from the newest until few orders lack any. */
async function pageTrades(parts: Parts, symbol: string, orders: TrackedOrder[]): Promise<Fill[]> {
  const owed = new Map(orders.map((order) => [order.orderId, order.filled]));
  const found = new Set<string>();
  const pages: Fill[][] = [];
  let until: number | undefined;
  while (owed.size >= ORDERS_WORTH_A_PAGE && pages.length < orders.length) {
    const page = await parts.exchange.trades(symbol, until).catch(noneIfDelisted);
    // Pages overlap by the millisecond at which they meet.
    const fresh = page.filter((fill) => owed.has(fill.orderId) && !found.has(keyOf(fill)));
    for (const fill of fresh) {
      found.add(keyOf(fill));
      const left = owed.get(fill.orderId)?.minus(fill.quantity);
      if (left?.isPositive()) owed.set(fill.orderId, left);
      else owed.delete(fill.orderId);
    }
    pages.unshift(fresh);
    if (page.length < PAGE_SIZE || fresh.length === 0) break;
    until = page[0]?.at;
  }
  return pages.flat();
}

/** Both sides of a self-trade have one trade id. */
function keyOf({ orderId, tradeId }: Fill): string {
  return `${orderId}/${tradeId}`;
}

function noneIfDelisted(error: unknown): never[] {
  if (isDelisted(error)) return [];
  throw error;
}

async function lookUp(parts: Parts, order: TrackedOrder): Promise<void> {
  const { orderId, terms: { symbol } } = order;
  const found = await parts.exchange.order(symbol, { orderId });
  if (typeof found !== "string") return await takeIn(parts, [found]);
  const wiped = order.updatedAt <= (parts.journal.book.coverage.resetAt ?? -Infinity);
  const forgotten = mayBeForgotten(parts, order);
  if (forgotten && !isFinal(order.status)) {
    await parts.findSuccessor?.(order);
    if (isFinal(order.status)) return;
  }
  if (found === "archived" || wiped || forgotten) vanish(parts, order);
}

/** Some exchanges forget an old order the moment that it ends, and then deny all knowledge of it. */
export function mayBeForgotten({ exchange, intake }: Parts, order: TrackedOrder): boolean {
  const keptMs = intake.assumptions.keptMs?.(order.filled.isPositive()) ?? Infinity;
  return exchange.now() - (order.createdAt ?? order.updatedAt) > keptMs;
}

async function orVanish(parts: Parts, order: TrackedOrder, read: () => Promise<void>) {
  try {
    await read();
  } catch (error) {
    if (!isDelisted(error)) throw error;
    vanish(parts, order);
  }
}

function vanish({ journal }: Parts, order: TrackedOrder): void {
  const { orderId, terms: { symbol } } = order;
  // Meanwhile it may have ended, or a new order may have taken its id.
  if (journal.book.orders.order(symbol, orderId) !== order) return;
  journal.append({ type: "vanished", symbol, orderId });
}
