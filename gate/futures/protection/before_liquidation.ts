// The gate admits no entry whose stop lies beyond its liquidation price. But funding, fees and losses
// go on moving that price, and the stop must stay ahead of it.

import { Decimal } from "../../../exchange/mod.ts";
import { signed } from "../../../exchange/values/contract.ts";
import type { NetPosition } from "../../../recon/book/futures/history.ts";
import type { FuturesLedger } from "../../../recon/book/futures/ledger.ts";
import type { OrderRequest } from "../../../recon/book/trading/order_request.ts";
import { less, stopLevel, type StopRule, stopRuleFor } from "../../trading/protection/stop_rule.ts";
import { backingFrom, liquidationOf } from "../liquidation.ts";
import { leftOf } from "./exits.ts";
import type { Holding } from "./holding.ts";

/** In percent of a price. It is also room for the fee of closing there. */
const AHEAD = Decimal.of(1, 1);

/** The furthest that the position's stop may lie. Empty where nothing would liquidate it. */
export function beforeLiquidation(
  { ledger, asset, side }: Holding,
  position: NetPosition | undefined = ledger.net.of(asset, side),
): Decimal[] {
  if (position === undefined) return [];
  const doubted = (ledger.rules.allowsForFlipFees && position.flipFee) || Decimal.ZERO;
  const backing = isIsolated(ledger, position)
    ? position.margin.minus(doubted)
    : walletLeftFor(position, ledger);
  const found = liquidationOf({ sides: [position], backing }, ledger.brackets(asset) ?? []);
  return found ? [less(found.price, signed(AHEAD, side).negated())] : [];
}

/**
 * The furthest that the position's stop may lie, whichever of those entries fill on the way to it.
 * The exchange averages them into the position, which keeps that cost once their own stops have fired.
 */
export function beforeLiquidationWith(
  entries: readonly { entry: OrderRequest; at: Decimal }[],
  holding: Holding,
): Decimal[] {
  const { ledger, asset, side } = holding;
  const held = ledger.net.of(asset, side);
  if (held === undefined) return [];
  const inTurn = entries.toSorted((a, b) => signed(b.at, side).compare(signed(a.at, side)));
  let position: NetPosition = held;
  const grown = inTurn.flatMap(({ entry, at }) => {
    position = joined([position, filled(entry, at, holding)], holding);
    return beforeLiquidation(holding, position)
      .filter((level) => signed(at.minus(level), side).isPositive());
  });
  return [...beforeLiquidation(holding), ...grown];
}

/**
 * The furthest that an entry's stop may lie. If only a little of it fills, that shares the
 * liquidation price of what came before it, also after a stop has closed the rest.
 */
export function beforeLiquidationOf(
  entry: OrderRequest,
  at: Decimal,
  holding: Holding,
  rule: StopRule,
): Decimal[] {
  const { guardsAllowForPartFills, guardsAllowForEntriesAhead } = holding.ledger.rules;
  const ahead = aheadOf(entry, at, holding, rule);
  const earlier = [
    ...guardsAllowForPartFills ? beforeLiquidation(holding) : [],
    ...guardsAllowForEntriesAhead && ahead.length > 0
      ? beforeLiquidation(holding, joined(ahead, holding))
      : [],
  ];
  return [
    ...beforeLiquidation(holding, joined([filled(entry, at, holding), ...ahead], holding)),
    ...earlier.filter((level) => signed(at.minus(level), holding.side).isPositive()),
  ];
}

/**
 * All that would be in the position when that entry fills at that price: what is held and the
 * entries ahead of it, unless their stops come first.
 */
function aheadOf(
  entry: OrderRequest,
  at: Decimal,
  holding: Holding,
  rule: StopRule,
): NetPosition[] {
  const { ledger, asset, side } = holding;
  const isAhead = (price: Decimal): boolean => signed(price.minus(at), side).isPositive();
  const held = ledger.net.of(asset, side);
  return [
    ...held && !isAhead(stopLevel(rule, at)) ? [held] : [],
    ...holding.entries.filter((one) => one !== entry).flatMap((one) => {
      const { price } = one.order.intent;
      return price && isAhead(price) && !isAhead(levelFrom(price, rule))
        ? [filled(one, price, holding)]
        : [];
    }),
  ];
}

function filled(entry: OrderRequest, price: Decimal, { asset, side }: Holding): NetPosition {
  const [quantity, setting] = [leftOf([entry]), entry.order.margin];
  const cost = quantity.times(price);
  const margin = setting?.mode === "isolated"
    ? cost.dividedBy(Decimal.of(setting.leverage))
    : Decimal.ZERO;
  return { symbol: asset, side, quantity, cost, margin };
}

function joined(parts: readonly NetPosition[], { asset, side }: Holding): NetPosition {
  const total = (key: "quantity" | "cost" | "margin"): Decimal =>
    Decimal.sum(parts.map((part) => part[key]));
  return {
    symbol: asset,
    side,
    quantity: total("quantity"),
    cost: total("cost"),
    margin: total("margin"),
  };
}

/** The mandate's stop for what is entered at that price alone. */
export function levelFrom(price: Decimal, rule: StopRule): Decimal {
  return stopLevel({ ...rule, cost: price, best: price }, price);
}

/** Once each other position has gone to its stop. One that has none counts at the log's price. */
function walletLeftFor(position: NetPosition, ledger: FuturesLedger): Decimal {
  const wallet = ledger.marginAsset(position.symbol) ?? "";
  const others = ledger.netPositions()
    .filter((one) => one.symbol !== position.symbol || one.side !== position.side)
    .filter((one) => (ledger.marginAsset(one.symbol) ?? wallet) === wallet);
  const added = others.map((other) => {
    const { symbol, side, quantity, cost, margin } = other;
    if (isIsolated(ledger, other)) return margin.negated();
    const holder = ledger.positions().find((one) => one.asset === symbol && one.side === side);
    const rule = holder &&
      stopRuleFor(ledger.protection.adopted?.mandate, ledger, holder.agent, symbol, side);
    const logged = ledger.loggedPrice(symbol) ?? cost.dividedBy(quantity);
    const price = rule ? less(stopLevel(rule, logged), signed(AHEAD, side)) : logged;
    return backingFrom(other, price, ledger.brackets(symbol) ?? []);
  });
  return ledger.holding(wallet).total.plus(Decimal.sum(added));
}

function isIsolated(ledger: FuturesLedger, { symbol }: NetPosition): boolean {
  return ledger.setting(symbol)?.mode === "isolated";
}
