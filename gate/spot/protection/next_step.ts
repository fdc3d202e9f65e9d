// What bonded does next for one position. It is pure: the server, a replay and `reflect` all ask it.

import {
  commitmentOf,
  isUnbooked,
  isUnsettled,
  type OrderRequest,
} from "../../../recon/book/trading/order_request.ts";
import { followUp, moveOf } from "./agents_orders.ts";
import { type Holding, inTheWayOf, spare } from "./holding.ts";
import { type MarketFacts, pieceOf } from "../../trading/protection/market_facts.ts";
import { isCovered, restop } from "./own_stops.ts";
import { type Outlook, placing, type ProtectionStep } from "../../trading/protection/steps.ts";
import { atTheMarket, saleOf } from "./sales.ts";
import { wantedStop } from "./stop_terms.ts";

/** Absent when all is as it should be, or when nothing can be done just now. */
export function nextStep(holding: Holding, outlook: Outlook): ProtectionStep | undefined {
  // Until the book has an order's fills, it does not know what is left.
  if (holding.offers.some(isUnbooked)) return undefined;
  const home = outlook.markets[outlook.home ?? ""];
  const sale = home && !outlook.refused ? nextSale(holding, outlook, home) : undefined;
  if (sale !== undefined) return sale;
  const settled = !holding.offers.some(isUnsettled);
  const [owed] = holding.owed;
  // An order whose outcome is unknown may have taken the coins that are owed.
  if (owed !== undefined && !settled) return undefined;
  return (owed && !outlook.deferred ? followUp(owed, holding, outlook) : undefined) ??
    restop(holding, outlook, settled) ??
    (settled ? moveOf(holding, outlook) : undefined);
}

/** Whether the market is at the position's stop, or beyond it. */
export function isPastStop({ rule }: Holding, home: MarketFacts): boolean {
  return rule !== undefined && !home.stale && wantedStop(rule, home).price.atLeast(home.last);
}

function nextSale(
  holding: Holding,
  outlook: Outlook,
  home: MarketFacts,
): ProtectionStep | undefined {
  const { closing, offers } = holding;
  if (closing === undefined && !isPastStop(holding, home)) return undefined;
  // A stop that is in place is firing at this moment, and is left to the exchange at first.
  const everything = closing !== undefined || outlook.overdue;
  const available = offers
    .filter((offer) => offer.purpose !== "sale" && (!isUnsettled(offer) || mayNotSell(offer)))
    .filter((offer) => everything || !isCovered(offer, holding, outlook))
    .sort((a, b) => Number(hasStop(a)) - Number(hasStop(b)));
  const quantity = pieceOf(spare(holding, available), home.last, home);
  if (quantity === undefined) return undefined;
  const reason = closing ? `Closing: ${closing.reason}` : "The price is past the position's stop";
  const order = saleOf({ intent: atTheMarket(home.rules.symbol, quantity) }, quantity, home);
  // The last piece takes every order with it, so that none is left to sell the owner's coins.
  const isLast = !pieceOf(spare(holding, available).minus(quantity), home.last, home);
  return placing(
    "sale",
    reason,
    order,
    isLast ? available : inTheWayOf(quantity, holding, available),
  );
}

/** It is on its way, and is waited for. Were it left alone, one after another could hold off a sale. */
function mayNotSell({ state, purpose, order }: OrderRequest): boolean {
  return state === "sending" && purpose === undefined && order.intent.type !== "MARKET";
}

function hasStop(request: OrderRequest): boolean {
  return commitmentOf(request).stop !== undefined;
}
