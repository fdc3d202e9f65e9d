import type { ObservedOrder } from "../../exchange/mod.ts";
import { firstOf, isOrderRequest, type OrderRequest } from "../book/trading/order_request.ts";
import type { Journal } from "../journal/journal.ts";
import { requestByName, requestBySeq } from "../journal/lookups.ts";
import { readStamp } from "../records/stamp.ts";
import { createdAt } from "./classify.ts";

// Finding the request behind an order, whether it is live or finished.

/** Allows for clocks that differ: no record of an order is dated earlier than this before it. */
const EARLIEST_RECORD_MS = 2 * 60_000;

/**
 * Asks the log itself about an order that seems new, since the cache that said so may be damaged.
 * If the log has it, the cache is rebuilt.
 */
export function logHasOrder(journal: Journal, order: ObservedOrder): boolean {
  return journal.archiveMissed(
    createdAt(order) - EARLIEST_RECORD_MS,
    ({ type, symbol, orderId }) =>
      type === "order" && symbol === order.terms.symbol && orderId === order.orderId,
  );
}

export function orderRequestBySeq(journal: Journal, seq: number): OrderRequest | undefined {
  return [requestBySeq(journal, seq)].find(isOrderRequest);
}

/** By the stamped id of one of its legs, or of its list. */
export function requestByClientId(
  journal: Journal,
  clientOrderId: string,
): OrderRequest | undefined {
  const stamp = readStamp(clientOrderId);
  const request = stamp && orderRequestBySeq(journal, stamp.seq);
  const carriesIt = request?.listClientOrderId === clientOrderId ||
    request?.legs.some((leg) => leg.clientOrderId === clientOrderId);
  return carriesIt ? request : stamp && takenBackAs(journal, clientOrderId);
}

/** Its stamp names a record of the log that was lost. */
function takenBackAs(journal: Journal, clientOrderId: string): OrderRequest | undefined {
  const live = journal.book.orders.requests().find(({ takenBack, legs }) =>
    takenBack && legs.some((leg) => leg.clientOrderId === clientOrderId)
  );
  const seq = live === undefined ? journal.archive.findTakenBack(clientOrderId) : undefined;
  return seq === undefined ? live : orderRequestBySeq(journal, seq);
}

export function requestByOrderId(
  journal: Journal,
  symbol: string,
  orderId: string,
): OrderRequest | undefined {
  const order = journal.book.orders.order(symbol, orderId) ??
    journal.archive.findOrder(symbol, orderId);
  return order?.authorisation === undefined
    ? undefined
    : orderRequestBySeq(journal, order.authorisation);
}

export function orderRequestByName(
  ...sought: Parameters<typeof requestByName>
): OrderRequest | undefined {
  return [requestByName(...sought)].find(isOrderRequest);
}

/** The request that stands for an agent's order now, after bonded has moved it. */
export function latestOf(journal: Journal, request: OrderRequest): OrderRequest {
  if (!request.continued) return request;
  const first = firstOf(request).seq;
  return journal.book.orders.requests().find(({ continues }) => continues?.seq === first) ??
    orderRequestBySeq(journal, journal.archive.findLatest(first) ?? -1) ?? request;
}

/** The order that stands for an entry's `stopLoss` and `takeProfit`, once bonded has sent one. */
export function exitOf(journal: Journal, entry: OrderRequest): OrderRequest | undefined {
  return journal.book.orders.requests().findLast(({ exitOf }) => exitOf === entry.seq) ??
    orderRequestBySeq(journal, journal.archive.findExit(entry.seq) ?? -1);
}
