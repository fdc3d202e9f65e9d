// An entry's fills may wait behind a liquidation that is not proved yet, or for a history that lags.
// What it has opened must not wait. It is protected by itself, since what is held may be gone.

import { Decimal } from "../../../exchange/mod.ts";
import {
  boundOrders,
  filledOf,
  isUnbooked,
  lacksFills,
  type OrderRequest,
} from "../../../recon/book/trading/order_request.ts";
import { isLive } from "../../trading/cancels.ts";
import { largestPiece, type MarketFacts } from "../../trading/protection/market_facts.ts";
import { type Outlook, type PlaceStep, placing } from "../../trading/protection/steps.ts";
import { unbookedGain, unbookedOf } from "../../trading/protection/unbooked.ts";
import { agentsStop } from "./agents_exits.ts";
import { closedOf, exitOf, leftOf, openOf, salesOf } from "./exits.ts";
import type { Holding } from "./holding.ts";
import { entryLevel, entryStop, isPast } from "./own_stops.ts";

/** Ordinarily the stream brings an order's fills just after its reply. */
const FILLS_DUE_MS = 250;

export function isOverdue(request: OrderRequest, now: number): boolean {
  return boundOrders(request).some((one) => lacksFills(one) && now - one.updatedAt >= FILLS_DUE_MS);
}

/** The position as the orders' reports have it, which run ahead of their fills. */
export function reportedQuantity({ quantity, entries, exits }: Holding): Decimal {
  return quantity.plus(Decimal.sum(entries.map(unbookedGain)))
    .minus(Decimal.sum(exits.map(unbookedOf)));
}

/** What is left of the booked position, apart from the unbooked entries and their exits. */
export function bookedPart(holding: Holding): Holding {
  const unbooked = holding.entries.filter(isUnbooked).map(({ seq }) => seq);
  const exits = holding.exits.filter(({ guards = -1 }) => !unbooked.includes(guards));
  const left = holding.quantity.minus(Decimal.sum(exits.map(unbookedOf)));
  return {
    ...holding,
    quantity: Decimal.min(left, reportedQuantity(holding)),
    exits: exits.filter(isLive),
  };
}

/**
 * An entry that has ended gets only the tighter of the mandate's stop and the agent's: a jump would
 * fire both, and the second close what was held before. Past that stop, it is closed.
 */
export function protectUnbooked(
  entry: OrderRequest,
  holding: Holding,
  outlook: Outlook,
  market: MarketFacts,
): PlaceStep | undefined {
  const { rule } = holding;
  const { stopLoss } = entry.order.intent;
  const own = market.stale || outlook.deferred ? undefined : ownStopOf(entry, holding, market);
  const isTighter = !rule ||
    (stopLoss && isPast(stopLoss, holding, entryLevel(entry, rule, holding, market)));
  if (own && isTighter && !isLive(entry)) return own;
  const stop = entryStop(entry, holding, market);
  if (stop !== undefined && !("past" in stop)) return stop;
  if (market.stale) return undefined;
  return (stop && !outlook.refused ? saleOf(entry, holding, market) : undefined) ??
    (stop || isLive(entry) ? own : undefined);
}

function saleOf(entry: OrderRequest, holding: Holding, market: MarketFacts): PlaceStep | undefined {
  const unsold = unbookedGain(entry).minus(leftOf(salesOf(entry, holding)));
  const left = Decimal.min(unsold, openOf(entry, holding));
  if (!left.isPositive()) return undefined;
  const quantity = Decimal.min(left, largestPiece(market) ?? left);
  const order = exitOf(holding, { type: "MARKET" }, quantity, market);
  const reason = `The price is past the stop for #${entry.seq}`;
  return { ...placing("sale", reason, order, []), guards: entry.seq };
}

/** An entry gets only one, so while it may yet fill that is for all of it. */
function ownStopOf(
  entry: OrderRequest,
  holding: Holding,
  market: MarketFacts,
): PlaceStep | undefined {
  const { intent: { stopLoss }, gets: { amount } } = entry.order;
  if (stopLoss === undefined || entry.guarded) return undefined;
  if (isLive(entry) && isPast(stopLoss, holding, market.last)) return undefined;
  const size = isLive(entry) ? amount : Decimal.min(filledOf(entry), amount);
  const left = size.minus(closedOf(entry, holding)).minus(leftOf(salesOf(entry, holding)));
  return left.isPositive() ? agentsStop(entry, stopLoss, left, holding, market) : undefined;
}
