// After a restore, or with its log gone, the exchange has orders of bonded's that the book has not.

import { VENUE_WORDS } from "../../../dsl/ast/venues.ts";
import { isFinal } from "../../../exchange/mod.ts";
import { onlyReduces } from "../../../exchange/values/contract.ts";
import { takeInReply } from "../../../gate/trading/cancels.ts";
import type { TradingSession } from "../../../gate/trading/session.ts";
import type { TrackedOrder } from "../../../recon/book/trading/order_request.ts";
import { OWNERS_HASH, readStamp } from "../../../recon/records/stamp.ts";

/** Cancels that are under way. The caller chooses how long to wait, and then asks how they stand. */
export interface LostCancels {
  readonly answered: Promise<unknown>;
  cancelled(): TrackedOrder[];
  /** Those that are still open, with the cause where the exchange has given one. */
  failed(): { clientOrderId: string; fault?: string }[];
}

export function cancelLostEntries(session: TradingSession): LostCancels {
  const orders = lostEntries(session);
  const faults = new Map<TrackedOrder, string | undefined>();
  return {
    answered: Promise.all(
      orders.map(async (order) => faults.set(order, await cancelLost(session, order))),
    ),
    cancelled: () => orders.filter(({ status }) => status === "CANCELED"),
    failed: () =>
      orders.filter(({ status }) => !isFinal(status)).map((order) => (
        { clientOrderId: order.clientOrderId, fault: faults.get(order) }
      )),
  };
}

/** Exits are left out, since one may be bonded's own stop, or be paired with it. */
function lostEntries(session: TradingSession): TrackedOrder[] {
  const { journal: { book }, kind } = session;
  return book.orders.strays().filter((order) => {
    const { orderId, origin, status, terms, terms: { symbol } } = order;
    const isExit = VENUE_WORDS[kind].onMargin ? onlyReduces(terms) : terms.side === "SELL";
    if (isExit || isFinal(status)) return false;
    // What was there before the first bond may be another data directory's, so it needs the proof.
    if (origin === "baseline") return tagOf(session, order) === "valid";
    return book.trading.lost.of({ symbol, orderId }) !== undefined &&
      tagOf(session, order) !== "other";
  });
}

/** How many still may trade, or have traded and wait for the new bond that takes them back. */
export function countLost(session: TradingSession): number {
  const { burn, trading: { lost } } = session.journal.book;
  const traded = (burn === undefined ? [] : lost.all())
    .filter(({ fills, fillsTaken, seen }) =>
      fills.length > fillsTaken && tagOf(session, seen) !== "other"
    )
    .map(({ seen }) => seen);
  return new Set([...traded, ...lostEntries(session)].map(({ clientOrderId }) => clientOrderId))
    .size;
}

/** Gives why it may still be open, if it may. */
async function cancelLost(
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

/** Whether it is an agent's. That cannot be checked if the log has lost its mandate too. */
function tagOf(
  session: TradingSession,
  order: Pick<TrackedOrder, "clientOrderId" | "terms" | "status">,
): "valid" | "unchecked" | "other" {
  const stamp = readStamp(order.clientOrderId);
  if (stamp === undefined || OWNERS_HASH.startsWith(stamp.mandatePrefix)) return "other";
  const hash = hashOf(session, stamp.mandatePrefix);
  if (hash === undefined) return "unchecked";
  return session.stamper.recognises(order.clientOrderId, hash, order) ? "valid" : "other";
}

function hashOf({ journal }: TradingSession, prefix: string): string | undefined {
  return journal.book.authority.stampHashes.find((hash) => hash.startsWith(prefix));
}
