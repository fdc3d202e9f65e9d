// Keeps bonded's stop on all of a position, and on every entry that could fill while bonded is down.

import { Decimal } from "../../../exchange/mod.ts";
import { better, signed } from "../../../exchange/values/contract.ts";
import { isImmediate } from "../../../exchange/values/order.ts";
import {
  commitmentOf,
  filledOf,
  isUnbooked,
  type OrderRequest,
  yields,
} from "../../../recon/book/trading/order_request.ts";
import { type RestingStop, stopAfter } from "../../../recon/book/trading/resting_stop.ts";
import { isLive } from "../../trading/cancels.ts";
import {
  largestPiece,
  type MarketFacts,
  offers,
  onTick,
} from "../../trading/protection/market_facts.ts";
import { type PlaceStep, placing } from "../../trading/protection/steps.ts";
import {
  CLOSEST_TRAIL,
  fullTrail,
  reasonFor,
  stopLevel,
  type StopRule,
  trailBetween,
} from "../../trading/protection/stop_rule.ts";
import { unbookedGain } from "../../trading/protection/unbooked.ts";
import { TRAIL_STEP } from "../clauses/filters.ts";
import { fillPrice } from "../propose.ts";
import { beforeLiquidationOf, beforeLiquidationWith, levelFrom } from "./before_liquidation.ts";
import { closedOf, exitOf, leftOf, salesOf, stopKind } from "./exits.ts";
import type { Holding } from "./holding.ts";

/** A stop is not moved for less than this share of its price. */
export const ROUNDING = Decimal.of(1, 4);
/**
 * A trailing stop starts from the price at which it arrives, which may be worse than bonded's last.
 * So one is used only where that share of the price lies between it and a liquidation.
 */
const TRAIL_ROOM = Decimal.of(2, 2);
/** Half of the room that is kept ahead of a liquidation, so that a fee moves no stop. */
const DRIFT = Decimal.of(5, 4);
/** Each addition to a position may get a stop of its own, until there are this many. */
const MOST_PIECES = 4;

/** A new trailing stop trails from the present price. Well off the best price a fixed one stands in. */
export function wantedStop(
  holding: Holding,
  rule: StopRule,
  market: MarketFacts,
): RestingStop {
  const { rules, last, stale } = market;
  const furthest = furthestStop(holding, rule, market);
  const { level, price } = tightestOf([stopLevel(rule, last), ...furthest], holding, rules);
  const cramped = furthest.some((one) => level.minus(one).abs().below(level.times(TRAIL_ROOM)));
  const mayTrail = rule.trailing && !cramped && !stale && offers(rules, "TRAILING");
  if (!mayTrail || isPast(price, holding, last)) return { price };
  const { min = 1, max = Infinity } = rules.trailingBelow ?? {};
  const trailingDelta = steppedTrail(last, level, max);
  const fits = trailingDelta >= Math.max(fullTrail(rule) * CLOSEST_TRAIL, min);
  return fits ? { price, trailingDelta } : { price };
}

/** In basis points: the widest trail that the exchange takes, and that is no looser than that level. */
export function steppedTrail(last: Decimal, level: Decimal, most = Infinity): number {
  const points = Math.min(trailBetween(last, level), most);
  return points - points % TRAIL_STEP;
}

/** Where the position's stop must lie at the latest, so as to come before a liquidation. */
function furthestStop(holding: Holding, rule: StopRule, market: MarketFacts): Decimal[] {
  const { entries, ledger, side } = holding;
  const level = stopLevel(rule, market.last);
  // A limit that was beyond the market fills at the market, though it may rest for a moment first.
  const fillsAt = ({ seq, at, order: { intent } }: OrderRequest): Decimal => {
    const then = ledger.accounts.priceAt(intent.symbol, at + 1) ?? market.last;
    return market.enteredAt?.[seq] ?? fillPrice(intent, better(side, then, market.last));
  };
  const joining = (ledger.rules.stopsAllowForEntries ? entries : [])
    .filter(({ order }) => !isImmediate(order.intent))
    .map((entry) => ({ entry, at: fillsAt(entry) }))
    .filter(({ at }) => signed(at.minus(level), side).isPositive());
  return beforeLiquidationWith(joining, holding);
}

/** The level that is nearest to the market, and the nearest tick that is no looser. */
export function tightestOf(
  levels: readonly Decimal[],
  { side }: Holding,
  rules: MarketFacts["rules"],
): { level: Decimal; price: Decimal } {
  const level = levels.reduce(Decimal[side === "LONG" ? "max" : "min"]);
  return { level, price: onTick(level.rounded(12), rules, side === "LONG" ? "up" : "down") };
}

export function isPast(level: Decimal, { side }: Holding, price: Decimal): boolean {
  return !signed(price.minus(level), side).isPositive();
}

/** bonded's stops that are as the mandate wants them, and what of the position they leave out. */
export function coverOf(
  holding: Holding,
  market: MarketFacts,
): { kept: OrderRequest[]; bare: Decimal } {
  const { rule, exits, quantity } = holding;
  if (rule === undefined) return { kept: [], bare: Decimal.ZERO };
  const wanted = wantedStop(holding, rule, market);
  const right = exits.filter((one) => yields(one) && one.guards === undefined)
    .filter((stop) => isRight(stop, wanted, rule, holding, market))
    .sort((a, b) => leftOf([b]).compare(leftOf([a])));
  const most = largestPiece(market);
  let [kept, bare]: [OrderRequest[], Decimal] = [[], quantity];
  for (const stop of right) {
    if (leftOf([stop]).atMost(bare)) [kept, bare] = [[...kept, stop], bare.minus(leftOf([stop]))];
  }
  const full = kept.filter((stop) => most?.atMost(leftOf([stop])));
  return bare.isPositive() && kept.length - full.length >= MOST_PIECES
    ? { kept: full, bare: quantity.minus(leftOf(full)) }
    : { kept, bare };
}

export function positionStop(holding: Holding, market: MarketFacts): PlaceStep | undefined {
  const { rule } = holding;
  const { bare } = coverOf(holding, market);
  if (rule === undefined || !bare.isPositive()) return undefined;
  const wanted = wantedStop(holding, rule, market);
  if (isPast(wanted.price, holding, market.last)) return undefined;
  const quantity = Decimal.min(bare, largestPiece(market) ?? bare);
  return placing("stop", reasonFor(rule), exitOf(holding, stopKind(wanted), quantity, market), []);
}

/** The entries that could fill unseen. One that is sent and answered at once is left to the position's stop. */
export function entriesToGuard({ entries, ledger, asset }: Holding): OrderRequest[] {
  return entries.filter(({ state, order: { intent, margin } }) =>
    (state === "unknown" || !isImmediate(intent)) &&
    // An open stop would keep the exchange from changing the margin mode.
    (state !== "sending" || ledger.setting(asset)?.mode === margin?.mode)
  );
}

export function guardsOf(entry: OrderRequest, { exits }: Holding): OrderRequest[] {
  return exits.filter((one) => yields(one) && one.guards === entry.seq);
}

/** Those that lie ahead of the liquidation price of the whole position that the entry would join. */
export function soundGuardsOf(
  entry: OrderRequest,
  holding: Holding,
  market: MarketFacts,
): OrderRequest[] {
  const { rule } = holding;
  const guards = guardsOf(entry, holding);
  if (rule === undefined || guards.length === 0) return guards;
  const furthest = beforeLiquidationOf(entry, entryPrice(entry, market), holding, rule);
  return guards.filter(({ order: { intent: { stopPrice } } }) =>
    stopPrice === undefined || isWithin(furthest, stopPrice, holding)
  );
}

function isWithin(furthest: readonly Decimal[], stop: Decimal, { side }: Holding): boolean {
  return furthest.every((one) => signed(one.minus(stop), side).atMost(one.times(DRIFT)));
}

function entryPrice({ seq, state, order: { intent } }: OrderRequest, market: MarketFacts): Decimal {
  const { last, enteredAt } = market;
  return enteredAt?.[seq] ?? (state === "placed" ? intent.price ?? last : fillPrice(intent, last));
}

/** How much of what that entry has opened, or may yet, has no stop at `level` and is not being closed. */
function bareOf(
  entry: OrderRequest,
  level: Decimal,
  holding: Holding,
  market: MarketFacts,
): Decimal {
  const guards = soundGuardsOf(entry, holding, market);
  if (!holding.ledger.rules.protectsUnbookedFills || !isUnbooked(entry)) {
    return leftOf([entry]).minus(leftOf(guards));
  }
  const size = isLive(entry)
    ? leftOf([entry])
    : Decimal.min(unbookedGain(entry), filledOf(entry).minus(closedOf(entry, holding)));
  const standIns = isLive(entry)
    ? []
    : holding.exits.filter(({ guards, order: { intent } }) =>
      guards === entry.seq && intent.stopPrice && isPast(intent.stopPrice, holding, level)
    );
  const { unknown = [], sure = [] } = Object.groupBy(
    new Set([...guards, ...standIns]),
    ({ state }) =>
      state === "unknown" && holding.ledger.rules.keepsOneSureStop ? "unknown" : "sure",
  );
  // One stop that got no answer is no cover. A second is, so that they do not pile up.
  return size.minus(
    leftOf([...new Set([...sure, ...unknown.slice(1), ...salesOf(entry, holding)])]),
  );
}

/** Where the mandate has the stop for that entry. */
export function entryLevel(
  entry: OrderRequest,
  rule: StopRule,
  holding: Holding,
  market: MarketFacts,
): Decimal {
  const at = entryPrice(entry, market);
  const levels = [levelFrom(at, rule), ...beforeLiquidationOf(entry, at, holding, rule)];
  return tightestOf(levels, holding, market.rules).price;
}

/** Absent when that entry has its stop. Gives nothing but the level, where the market is past that. */
export function entryStop(
  entry: OrderRequest,
  holding: Holding,
  market: MarketFacts,
): PlaceStep | { past: Decimal } | undefined {
  const { rule } = holding;
  if (rule === undefined) return undefined;
  const price = entryLevel(entry, rule, holding, market);
  const bare = bareOf(entry, price, holding, market);
  if (!bare.isPositive()) return undefined;
  if (isPast(price, holding, market.last)) return { past: price };
  const order = exitOf(
    holding,
    stopKind({ price }),
    Decimal.min(bare, largestPiece(market) ?? bare),
    market,
  );
  return {
    ...placing("stop", `The mandate's stop for #${entry.seq}`, order, []),
    guards: entry.seq,
  };
}

/** As tight as is wanted, no tighter than that by more than a little, and of the right kind. */
function isRight(
  request: OrderRequest,
  wanted: RestingStop,
  rule: StopRule,
  holding: Holding,
  market: MarketFacts,
): boolean {
  const { rules, last } = market;
  const { stop } = commitmentOf(request);
  if (stop === undefined) return false;
  const { ledger, agent, asset, side } = holding;
  // A level that drifts with the price is followed in steps of a tenth of the stop's distance.
  const slack = wanted.price.times(rule.trailing?.dividedBy(Decimal.of(1_000)) ?? ROUNDING)
    .plus(rules.price?.step ?? Decimal.ZERO);
  const best = ledger.accounts.bestSince(agent, asset, side, request.signedAt) ?? last;
  const price = stopAfter({ ...stop, price: stopAfter(stop, best) }, last);
  const ahead = signed(price.minus(wanted.price), side);
  const furthest = furthestStop(holding, rule, market);
  if (ahead.plus(slack).isNegative() || !isWithin(furthest, price, holding)) return false;
  return stop.trailingDelta === undefined
    ? wanted.trailingDelta === undefined && ahead.atMost(slack.plus(slack))
    : stop.trailingDelta <= fullTrail(rule) &&
      stop.trailingDelta >= fullTrail(rule) * CLOSEST_TRAIL;
}
