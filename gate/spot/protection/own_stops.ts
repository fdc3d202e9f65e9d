// Keeps bonded's own stop under whatever of a position no other order holds.

import { Decimal } from "../../../exchange/mod.ts";
import {
  commitmentOf,
  isUnsettled,
  isWaiting,
  type OrderRequest,
  yields,
} from "../../../recon/book/trading/order_request.ts";
import { isJumped, type RestingStop, stopAfter } from "../../../recon/book/trading/resting_stop.ts";
import {
  CLOSEST_TRAIL,
  fullTrail,
  reasonFor,
  type StopRule,
} from "../../trading/protection/stop_rule.ts";
import { type Holding, offered, spare } from "./holding.ts";
import {
  inLots,
  largestPiece,
  type MarketFacts,
  pieceOf,
} from "../../trading/protection/market_facts.ts";
import { type Outlook, placing, type ProtectionStep } from "../../trading/protection/steps.ts";
import { roomForStop } from "./room_for_stop.ts";
import { saleOf } from "./sales.ts";
import { lowestFill, stopIntent, underStop, wantedStop, whyNoStop } from "./stop_terms.ts";

/** A stop is not moved for less than these shares of its price: up, and down. */
const ROUNDING = Decimal.of(1, 4);
const NEEDLESSLY_TIGHT = Decimal.of(1, 3);
const MOST_SIDE_BY_SIDE = 2;

export function restop(
  holding: Holding,
  outlook: Outlook,
  settled: boolean,
): ProtectionStep | undefined {
  const { rule, offers } = holding;
  const own = offers.filter((offer) => yields(offer) && !isWaiting(offer));
  const stops = settled || mustMerge(own, holding) ? own : [];
  const last = stops.at(-1);
  if (rule === undefined) {
    return last && { cancel: last, reason: "The mandate has no stop for it." };
  }
  const excess = last !== undefined && spare(holding).isNegative();
  const home = outlook.markets[outlook.home ?? ""];
  // Whatever else is unknown, no stop of bonded's may be left on the owner's coins.
  const withdrawal = excess
    ? { cancel: last, reason: "The position no longer has its coins." }
    : undefined;
  if (home === undefined || home.stale) return withdrawal;

  const most = largestPiece(home);
  const right = stops.filter((stop) => isRight(stop, holding, outlook));
  const full = right.filter((stop) => most && offered([stop]).times(Decimal.of(2)).atLeast(most));
  const adds = inLots(spare(holding), home.rules).isPositive();
  if (!excess && !adds && right.length === stops.length && right.length - full.length <= 1) return;

  const wanted = wantedStop(rule, home);
  const displaced = stops.filter((stop) => !full.includes(stop) || (excess && stop === last));
  const quantity = pieceOf(spare(holding, displaced), lowestFill(wanted, home.rules), home);
  if (quantity === undefined || whyNoStop(wanted, quantity, home)) return withdrawal;
  const room = outlook.lasting && roomForStop(holding, displaced, home);
  if (room) return room;
  const dispatch = underStop(stopIntent(wanted, quantity, home.rules), undefined, home);
  return placing("stop", reasonFor(rule), saleOf(dispatch, quantity, home), displaced);
}

/**
 * While a sale is on its way, new coins get a stop beside the old ones. An agent that always has a
 * sale on its way would so use up the exchange's few places for stops.
 */
function mustMerge(stops: readonly OrderRequest[], holding: Holding): boolean {
  const isAgentsSale = ({ state, purpose }: OrderRequest): boolean =>
    state === "sending" && purpose === undefined;
  return stops.length >= MOST_SIDE_BY_SIDE && spare(holding).isPositive() &&
    holding.offers.filter(isUnsettled).every(isAgentsSale);
}

/** Whether an order rests on a stop that is as tight as the mandate wants. */
export function isCovered(offer: OrderRequest, holding: Holding, outlook: Outlook): boolean {
  const compared = compare(offer, holding, outlook);
  return compared !== undefined &&
    compared.price.atLeast(compared.wanted.price.minus(compared.slack));
}

/** Covered, and neither tighter than the mandate wants nor of the wrong kind. */
function isRight(stop: OrderRequest, holding: Holding, outlook: Outlook): boolean {
  const compared = compare(stop, holding, outlook);
  // A stop on a market that has no price just now is better left than moved.
  if (compared === undefined) return !isPriced(outlook.markets[stop.order.intent.symbol]);
  const { price, trailingDelta, wanted, slack, rule } = compared;
  if (!isCovered(stop, holding, outlook)) return false;
  if (trailingDelta !== undefined) {
    return trailingDelta <= fullTrail(rule) && trailingDelta >= fullTrail(rule) * CLOSEST_TRAIL;
  }
  const highest = wanted.price.plus(Decimal.max(slack, wanted.price.times(NEEDLESSLY_TIGHT)));
  // What trailed the market up stays there, though the best price in the log may be a little lower.
  return wanted.trailingDelta === undefined &&
    price.atMost(highest.plus(rule.trailing ? slack : Decimal.ZERO));
}

interface Comparison extends RestingStop {
  readonly rule: StopRule;
  readonly wanted: RestingStop;
  /** How far under the wanted price it may be. */
  readonly slack: Decimal;
}

function compare(
  offer: OrderRequest,
  holding: Holding,
  { markets }: Outlook,
): Comparison | undefined {
  const { ledger, agent, asset, rule } = holding;
  const [{ stop }, market] = [commitmentOf(offer), markets[offer.order.intent.symbol]];
  if (!stop || !rule || !isPriced(market)) return undefined;
  const { last, quoteUsd, rules } = market;
  if (!yields(offer) && isJumped(stop, last)) return undefined;
  const best = ledger.protection.best.of(agent, asset);
  const placedAt = offer.legs.at(-1)?.bound?.updatedAt ?? offer.signedAt;
  const inDollars = quoteUsd.equals(Decimal.ONE);
  const seen = best && inDollars && best.at >= placedAt ? Decimal.max(best.usd, last) : last;
  const wanted = wantedStop(rule, market);
  // A level that drifts with a price is followed in steps of a tenth of the stop's distance.
  const drifts = rule.trailing ?? (inDollars ? undefined : rule.fixed);
  const slack = wanted.price.times(drifts?.dividedBy(Decimal.of(1_000)) ?? ROUNDING)
    .plus(rules.price?.step ?? Decimal.ZERO);
  return { ...stop, price: stopAfter(stop, seen), rule, wanted, slack };
}

export function isPriced(market: MarketFacts | undefined): market is MarketFacts {
  return market !== undefined && !market.stale;
}
