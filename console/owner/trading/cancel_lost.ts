// After a restore, or with its log gone, the exchange has orders of bonded's that the book has not.

import { isFinal } from "../../../exchange/mod.ts";
import { onlyReduces } from "../../../exchange/values/contract.ts";
import { takeInReply } from "../../../gate/trading/cancels.ts";
import type { TradingSession } from "../../../gate/trading/session.ts";
import type { TrackedOrder } from "../../../recon/book/trading/order_request.ts";
import { readStamp } from "../../../recon/records/stamp.ts";

/** Exits are left out, since one may be bonded's own stop, or be paired with it. */
export function lostEntries(session: TradingSession): TrackedOrder[] {
  const { journal: { book }, market } = session;
  return book.orders.strays().filter((order) => {
    const { orderId, origin, status, terms, terms: { symbol } } = order;
    const isExit = market.rules(symbol)?.contract ? onlyReduces(terms) : terms.side === "SELL";
    const isLost = origin === "baseline" || book.trading.lost.of({ symbol, orderId }) !== undefined;
    return isLost && !isFinal(status) && !isExit && mayBeOurs(session, order);
  });
}

/** How many have traded without the book's knowing whose coins those are, or still may. */
export function countLost(session: TradingSession): number {
  const traded = session.journal.book.trading.lost.all()
    .filter(({ fills, fillsTaken, seen }) => fills.length > fillsTaken && mayBeOurs(session, seen))
    .map(({ seen }) => seen);
  return new Set([...traded, ...lostEntries(session)].map(({ clientOrderId }) => clientOrderId))
    .size;
}

/** Gives why it may still be open, if it may. */
export async function cancelLost(
  session: TradingSession,
  { clientOrderId, orderId, terms }: TrackedOrder,
): Promise<string | undefined> {
  const { exchange, stamper } = session;
  const { mandatePrefix = "", seq = 0 } = readStamp(clientOrderId) ?? {};
  const cancelId = stamper.cancel(hashOf(session, mandatePrefix) ?? mandatePrefix, seq);
  const result = await exchange.cancel({
    symbol: terms.symbol,
    order: { orderId },
    cancelId,
    terms,
  });
  if (result.outcome === "accepted") return void takeInReply(session, result);
  return result.outcome === "refused" ? result.message : result.cause;
}

/** A tag cannot be checked if the log has lost its mandate too. */
function mayBeOurs(
  session: TradingSession,
  order: Pick<TrackedOrder, "clientOrderId" | "terms" | "status">,
): boolean {
  const stamp = readStamp(order.clientOrderId);
  const hash = stamp && hashOf(session, stamp.mandatePrefix);
  return hash ? session.stamper.recognises(order.clientOrderId, hash, order) : stamp !== undefined;
}

function hashOf({ journal }: TradingSession, prefix: string): string | undefined {
  return journal.book.authority.stampHashes.find((hash) => hash.startsWith(prefix));
}
