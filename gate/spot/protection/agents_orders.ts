// The agent's own exits that bonded places: those given with an entry, and those that it has moved.

import { Decimal, type Intent } from "../../../exchange/mod.ts";
import { isImmediate, isTriggered } from "../../../exchange/values/order.ts";
import {
  boundOrders,
  commitmentOf,
  firstOf,
  isBondeds,
  isWaiting,
  type OrderRequest,
  yields,
} from "../../../recon/book/trading/order_request.ts";
import type { Dispatch } from "../../../recon/records/trading/verdict.ts";
import { sentLegs } from "../../trading/filters/exchange_filters.ts";
import { type Holding, inTheWayOf, offered, spare } from "./holding.ts";
import { inLots, isTooLittle, type MarketFacts } from "../../trading/protection/market_facts.ts";
import { isCovered, isPriced } from "./own_stops.ts";
import { type Outlook, placing, type ProtectionStep } from "../../trading/protection/steps.ts";
import { atTheMarket, saleOf } from "./sales.ts";
import { attachedExit, underStop, wantedStop, whyNoStop } from "./stop_terms.ts";

/** An order that has just traded is likely to go on, and would lose its place in the queue. */
export const STILL_TRADING_MS = 1_000;
const NO_STOP_FITS = "It would keep the position from its stop, and can have none beside it.";
/** With the rests between them, these take some minutes. */
const MOST_FAILURES = 20;

/** The order that is owed, or the end of the wait if it cannot be placed. */
export function followUp(
  owed: OrderRequest,
  holding: Holding,
  outlook: Outlook,
): ProtectionStep | undefined {
  const market = outlook.markets[owed.order.intent.symbol];
  if (!isPriced(market)) return undefined;
  const givenUp = (reason: string): ProtectionStep => ({ cancel: owed, reason });
  if ((owed.failures ?? 0) >= MOST_FAILURES) return givenUp("The exchange would not take it.");
  const stops = holding.offers.filter((offer) => yields(offer) && !isWaiting(offer));
  const due = owed.moving ? offered([owed]) : boughtBy(owed);
  const quantity = inLots(Decimal.min(due, spare(holding, stops)), market.rules);
  const intent = owed.moving
    ? { ...owed.order.intent, quantity, replaces: undefined }
    : attachedExit(owed.order.intent, quantity, market.rules);
  if (
    !intent || isTooLittle(quantity, intent.stopPrice ?? intent.price ?? market.last, market.rules)
  ) {
    return givenUp("Too little is left to place it.");
  }
  const dispatch = dispatchOf(intent, holding, market, owed);
  if (dispatch === undefined) return givenUp(NO_STOP_FITS);
  const reason = `${owed.moving ? "What is left" : "The exit"} of #${firstOf(owed).seq}`;
  const displaced = inTheWayOf(quantity, holding, stops);
  return {
    ...placing("agents", reason, saleOf(dispatch, quantity, market), displaced),
    follows: owed.seq,
  };
}

/** Takes back a sale of the agent's that lacks the mandate's stop, or has one that is not wanted. */
export function moveOf(holding: Holding, outlook: Outlook): ProtectionStep | undefined {
  for (const offer of holding.offers) {
    const { order, cancelling, moving } = offer;
    const market = outlook.markets[order.intent.symbol];
    if (!isResting(offer) || !isPriced(market) || isTrading(offer, outlook.now)) continue;
    // A cancel that was meant for its entry, and got no answer, must not leave it as it is.
    if (isOversized(offer, holding) && (moving || !cancelling || offer.carriedBy !== undefined)) {
      return { cancel: offer, reason: "It is placed again, less the entry's fee.", moves: true };
    }
    if (holding.rule ? !isExposed(offer, holding, outlook) : order.legs === undefined) continue;
    const quantity = inLots(Decimal.min(offered([offer]), spare(holding, [offer])), market.rules);
    const fits = order.exit && !isTooLittle(quantity, market.last, market.rules) &&
      dispatchOf({ ...order.intent, quantity }, holding, market, offer) !== undefined;
    // The agent's own cancel got no answer. Placing the order again would undo it.
    const unwanted = cancelling && !moving;
    if (fits && !unwanted) {
      const how = holding.rule ? "with the mandate's stop" : "as it was asked for";
      return { cancel: offer, reason: `It is placed again, ${how}.`, moves: true };
    }
    if (holding.rule) {
      return { cancel: offer, reason: unwanted ? "It was to be cancelled." : NO_STOP_FITS };
    }
  }
  return undefined;
}

/** A sale of the agent's that keeps the position's coins from their stop, and is not about to trade. */
export function isExposed(offer: OrderRequest, holding: Holding, outlook: Outlook): boolean {
  const { rule, quantity } = holding;
  const market = outlook.markets[offer.order.intent.symbol];
  if (!rule || !isResting(offer) || !isPriced(market) || isCovered(offer, holding, outlook)) {
    return false;
  }
  const wanted = wantedStop(rule, market);
  if (whyNoStop(wanted, quantity, market)) return false;
  const again = underStop(asOfNow(offer.order.intent, market), wanted, market);
  return sentLegs(again).some(isTriggered) || hasMissedItsStop(offer, market);
}

/** An OCO's first fill ends its stop, so the rest stays on the book when the market falls past that. */
function hasMissedItsStop(offer: OrderRequest, { last }: MarketFacts): boolean {
  const { type, stopPrice } = offer.order.intent;
  return type === "OCO" && commitmentOf(offer).stop === undefined && !!stopPrice?.atLeast(last);
}

/** The exchange may take an OPO's fee from free coins, and offer or even sell all that was bought. */
function isOversized({ carriedBy, order }: OrderRequest, holding: Holding): boolean {
  const exits = holding.offers.filter((offer) => offer.order.exit);
  const isOursToMove = carriedBy !== undefined || (order.exit && holding.rule !== undefined);
  return isOursToMove && offered(exits).above(holding.quantity);
}

function isResting(offer: OrderRequest): boolean {
  const { intent } = offer.order;
  return !isBondeds(offer) && intent.side === "SELL" && !isImmediate(intent) && !isWaiting(offer);
}

/** Absent where it would rest, and the exchange would not take the mandate's stop with it. */
function dispatchOf(
  asked: Intent,
  holding: Holding,
  market: MarketFacts,
  old: OrderRequest,
): Dispatch | undefined {
  const { rule, ledger, offers, owed } = holding;
  const { rules } = market;
  const wanted = rule && wantedStop(rule, market);
  const dispatch = underStop(asOfNow(asked, market), wanted, market);
  const legs = sentLegs(dispatch);
  if (wanted === undefined || !legs.some(isTriggered)) return dispatch;
  const apart = [old, ...owed, ...offers.filter((offer) => yields(offer) && !isWaiting(offer))];
  const others = ledger.requests().filter((request) => !apart.includes(request))
    .flatMap((request) => request.legs)
    .filter(({ terms }) => terms.symbol === rules.symbol && isTriggered(terms));
  // One place is kept for bonded's own stop.
  const crowded =
    others.length + legs.filter(isTriggered).length >= (rules.maxOpen.algoOrders ?? Infinity);
  const refused = dispatch.legs !== undefined &&
    (whyNoStop(wanted, asked.quantity ?? Decimal.ZERO, market) ||
      (legs.length > 1 && !rules.types.includes("OCO")));
  return crowded || refused ? undefined : dispatch;
}

/** What the order would be doing by now, had it been on the book while the price passed it. */
function asOfNow(intent: Intent, { last }: MarketFacts): Intent {
  const { symbol, side, type, quantity = Decimal.ZERO, price, stopPrice, stopLimitPrice } = intent;
  const fired = type.startsWith("TAKE_PROFIT") ? stopPrice?.atMost(last) : stopPrice?.atLeast(last);
  const met = (type === "OCO" || type === "LIMIT_MAKER") &&
    (intent.profit?.stopPrice ?? price)?.atMost(last);
  if (!fired && !met) return intent;
  const limit = fired && type === "OCO" ? stopLimitPrice : price;
  return limit
    ? { symbol, side, type: "LIMIT", quantity, price: limit, timeInForce: "GTC" }
    : atTheMarket(symbol, quantity);
}

function isTrading(offer: OrderRequest, now: number): boolean {
  return boundOrders(offer).some(({ fills }) =>
    fills.some(({ at }) => now - at < STILL_TRADING_MS)
  );
}

/** Less the fees that were taken in kind. */
function boughtBy(entry: OrderRequest): Decimal {
  const { asset } = entry.order.gets;
  return Decimal.sum(
    boundOrders(entry).flatMap(({ fills }) => fills)
      .map(({ quantity, fee, feeAsset }) => feeAsset === asset ? quantity.minus(fee) : quantity),
  );
}
