import { legsOf, sleep } from "../../../exchange/mod.ts";
import { within } from "../../../exchange/ports/within.ts";
import { isLive, sendCancel } from "../../../gate/mod.ts";
import { openEntries } from "../../../gate/trading/entries.ts";
import { TradingGateway } from "../../../gate/trading/gateway.ts";
import { cancelSequel } from "../../../gate/trading/sequel_placer.ts";
import {
  isBondeds,
  isOwedOrder,
  isWaiting,
  type OrderRequest,
  OWNER,
  yields,
} from "../../../recon/book/trading/order_request.ts";
import type { Book } from "../../../recon/mod.ts";
import type { Cancellations } from "../bond_operations.ts";
import { cancelLostEntries } from "./cancel_lost.ts";
import { namedOrder } from "./named_order.ts";

/** Then it says what is still open. The cancels themselves go on until they are done. */
const PATIENCE_MS = 4_000;
/** A server that is starting is given this long to learn which orders have ended. */
const WARMING_MS = 1_500;
const LOOK_EVERY_MS = 20;
/** Cancelling an entry that has partly filled brings on its exits, which must go too. */
const ROUNDS = 3;

const NOT_RETRIED = "The log lacks this one, so only running the command again retries it";

export const NO_ANSWER = "the exchange has not answered";

/** Cancels the agents' orders, or only their entries. bonded's own stops and sales stay. */
export async function cancelOpen(
  gateway: TradingGateway,
  entriesOnly: boolean,
): Promise<Omit<Cancellations, "rejected">> {
  const { session, session: { clock, journal, journal: { book } } } = gateway;
  const began = clock.now();
  const until = (ms: number, work: Promise<unknown>): Promise<unknown> =>
    within(clock, Math.max(0, began + ms - clock.now()), undefined, () => work).catch(() => {});
  const isLate = (): boolean => Math.abs(clock.now() - began) >= PATIENCE_MS;
  await until(WARMING_MS, session.warmed());

  /** Each order that was open, and why it still may be. */
  const faults = new Map<OrderRequest, string | undefined>();
  const stops = agentsOrders(book).filter(isAgentsStop);
  const lost = cancelLostEntries(session);
  const followed = awaitingSequels(book, entriesOnly);
  for (const filled of followed) cancelSequel(session, filled, OWNER);
  for (let round = 0; round < ROUNDS && !isLate(); round++) {
    const due = (entriesOnly ? openEntries(book.trading) : agentsOrders(book))
      .filter((request) => !faults.has(request));
    if (due.length === 0) break;
    for (const request of due.filter(isLive)) faults.set(request, NO_ANSWER);
    await until(PATIENCE_MS, Promise.all(due.map((one) => cancel(gateway, one, faults))));
    await until(PATIENCE_MS, gateway.protector.settle().catch(session.options.onTrouble));
  }
  await until(PATIENCE_MS, lost.answered);
  const failed = () => [...faults].filter(([request, fault]) => fault && isLive(request));
  while (failed().length > 0 && session.connected && !isLate()) await sleep(clock, LOOK_EVERY_MS);
  // On a full disk the cancels have still been made, and the owner must hear how they went.
  await until(PATIENCE_MS, journal.synced());

  const isCancelled = (request: OrderRequest): boolean =>
    faults.has(request) && (faults.get(request) === undefined ||
      request.legs.some(({ bound }) => bound?.status === "CANCELED"));
  return {
    cancelled: [...faults.keys()].filter(isCancelled).length +
      lost.cancelled().length + followed.length,
    failed: [
      ...failed().map(([{ legs }, message = NO_ANSWER]) => (
        { clientOrderId: legs[0]?.clientOrderId, message }
      )),
      ...lost.failed().map(({ clientOrderId, fault = NO_ANSWER }) => (
        { clientOrderId, message: `${fault}. ${NOT_RETRIED}` }
      )),
    ],
    stopsRemoved: stops.filter(isCancelled).map(namedOrder),
    stopsKept: book.orders.requests()
      .filter((one) => yields(one) && one.state === "placed" && isLive(one) && !isWaiting(one))
      .map(namedOrder),
  };
}

/** The orders that have filled, and whose sequels bonded has yet to send. */
export function awaitingSequels({ orders }: Book, entriesOnly = false): OrderRequest[] {
  return orders.sequels.awaitedAfter()
    .filter(({ asked }) => !entriesOnly || asked.sequel?.side === "BUY");
}

/** A sale that waits for its entry to fill is cancelled with that entry. */
export function agentsOrders({ orders }: Book): OrderRequest[] {
  return orders.requests().filter((one) =>
    (isLive(one) || isOwedOrder(one)) && !isBondeds(one) && !isWaiting(one)
  );
}

function isAgentsStop({ order: { intent, exit, margin } }: OrderRequest): boolean {
  const closes = exit || (intent.side === "SELL" && margin === undefined);
  return closes && legsOf(intent).some(({ type }) => type.startsWith("STOP_LOSS"));
}

async function cancel(
  gateway: TradingGateway,
  request: OrderRequest,
  faults: Map<OrderRequest, string | undefined>,
): Promise<void> {
  await gateway.answered(request);
  const live = isLive(request);
  if (!live && !isOwedOrder(request)) return;
  const result = await sendCancel(gateway.session, request, OWNER);
  if (!live) return;
  if (result.outcome === "accepted") faults.set(request, undefined);
  else faults.set(request, result.outcome === "refused" ? result.message : result.cause);
}
