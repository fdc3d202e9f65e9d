import * as z from "zod";
import {
  Decimal,
  decimalSchema as decimal,
  type SymbolRules,
  symbolRulesSchema,
} from "../../../exchange/mod.ts";

/** What protection needs to know of a symbol. Prices are in its quote asset. */
export const marketFactsSchema = z.object({
  rules: symbolRulesSchema,
  last: decimal,
  quoteUsd: decimal,
  /** The prices are the log's last. They will do to close a position, and not to place a stop. */
  stale: z.literal(true).optional(),
  /** By seq: what entries into a contract have traded at, while their fills are overdue. */
  enteredAt: z.record(z.string(), decimal).optional(),
  maxAsset: z.object({ base: decimal.optional(), quote: decimal.optional() }).optional(),
});

export type MarketFacts = z.output<typeof marketFactsSchema>;

/** The exchange values a market order at an average, which may be above the last price. */
const LARGEST_ORDER_MARGIN = Decimal.of(8, 1);

export function offers({ features }: SymbolRules, feature: string): boolean {
  return features?.includes(feature) ?? false;
}

export function inLots(quantity: Decimal, { lot, marketLot }: SymbolRules): Decimal {
  return Decimal.max(quantity, Decimal.ZERO).truncatedTo(lot?.step ?? Decimal.ZERO)
    .truncatedTo(marketLot?.step ?? Decimal.ZERO);
}

export function roundedUp(price: Decimal, rules: SymbolRules): Decimal {
  const tick = rules.price?.step.isPositive() ? rules.price.step : Decimal.of(1, rules.quotePlaces);
  return price.isMultipleOf(tick) ? price : price.truncatedTo(tick).plus(tick);
}

/** Whether the exchange would refuse to sell so little at that price. */
export function isTooLittle(quantity: Decimal, price: Decimal, rules: SymbolRules): boolean {
  const { lot, marketLot, notional } = rules;
  const whole = inLots(quantity, rules);
  return !whole.isPositive() || [lot, marketLot].some((grid) => grid?.min.above(whole)) ||
    (notional?.min.above(whole.times(price)) ?? false);
}

/** The most that one order may sell. Absent where nothing limits it. */
export function largestPiece({ rules, last, maxAsset }: MarketFacts): Decimal | undefined {
  const worth = [rules.notional?.max, maxAsset?.quote]
    .map((most) => most?.times(LARGEST_ORDER_MARGIN).dividedBy(last));
  const caps = [rules.lot?.max, rules.marketLot?.max, maxAsset?.base, ...worth]
    .flatMap((most) => most?.isPositive() ? [most] : []);
  return caps.length === 0 ? undefined : inLots(caps.reduce(Decimal.min), rules);
}

/** As much of it as one order takes at that price, leaving no remainder too small for another. */
export function pieceOf(
  quantity: Decimal,
  price: Decimal,
  market: MarketFacts,
): Decimal | undefined {
  const { rules } = market;
  const [whole, most] = [inLots(quantity, rules), largestPiece(market)];
  const piece = most === undefined || whole.atMost(most)
    ? whole
    : isTooLittle(whole.minus(most), price, rules)
    ? inLots(whole.dividedBy(Decimal.of(2)), rules)
    : most;
  return isTooLittle(piece, price, rules) ? undefined : piece;
}

export function onTick(price: Decimal, rules: SymbolRules, way: "up" | "down"): Decimal {
  const up = roundedUp(price, rules);
  return way === "up" || up.equals(price)
    ? up
    : price.truncatedTo(rules.price?.step ?? Decimal.ZERO);
}
