import { Decimal, type Intent, type SymbolRules } from "../../../exchange/mod.ts";
import { type AlwaysRule, type Objection, openly } from "../../clauses/meaning.ts";
import type { ValuedOrder } from "../proposed_order.ts";
import { inAnyPartOrNext, inItOrSequel } from "./parts.ts";

type Grid = NonNullable<SymbolRules["lot"]>;

export const priceFilter: AlwaysRule<ValuedOrder> = {
  id: "priceFilter",
  sentence: "Every price is within the exchange's bounds and on its tick.",
  check: (proposal) => inAnyPartOrNext(proposal, offTick),
};

function offTick({ intent, observed: { rules } }: ValuedOrder): Objection | undefined {
  return offGrid("priceFilter", "price", intent.price, rules.price) ??
    offGrid("priceFilter", "stop price", intent.stopPrice, rules.price) ??
    offGrid("priceFilter", "stop limit price", intent.stopLimitPrice, rules.price) ??
    offGrid("priceFilter", "stopLoss", intent.stopLoss, rules.price) ??
    offGrid("priceFilter", "takeProfit", intent.takeProfit, rules.price);
}

export const lotSize: AlwaysRule<ValuedOrder> = {
  id: "lotSize",
  sentence: "The quantity is within the exchange's bounds and on its step. " +
    "It is never rounded for the agent.",
  check: (proposal) => inItOrSequel(proposal, offLot),
};

function offLot({ intent, order, observed: { rules } }: ValuedOrder): Objection | undefined {
  const { quantity } = intent;
  if (quantity !== undefined) {
    const marketLot = intent.type === "MARKET" ? rules.marketLot : undefined;
    return offGrid("lotSize", "quantity", quantity, rules.lot) ??
      offGrid("lotSize", "quantity", quantity, marketLot) ??
      icebergOffGrid(intent, rules.lot) ?? icebergOffGrid(intent.pending, rules.lot);
  }
  // The exchange picks the quantity for a quote amount, so only its least size can be known.
  const { amount } = intent.side === "BUY" ? order.gets : order.gives;
  const { ZERO } = Decimal;
  const places = { min: ZERO, max: ZERO, step: Decimal.of(1, rules.quotePlaces) };
  const least = rules.lot && { min: rules.lot.min, max: ZERO, step: ZERO };
  return offGrid("lotSize", "quote amount", intent.quoteOrderQty, places) ??
    offGrid("lotSize", "quantity", amount, least);
}

function icebergOffGrid(
  order: Pick<Intent, "handling"> | undefined,
  lot?: Grid,
): Objection | undefined {
  return order?.handling?.legs.map(({ icebergQty }) =>
    offGrid("lotSize", "icebergQty", icebergQty, lot)
  ).find(Boolean);
}

function offGrid(
  clause: string,
  name: string,
  value: Decimal | undefined,
  grid: Grid | undefined,
): Objection | undefined {
  if (value === undefined || grid === undefined) return undefined;
  const { min, max, step } = grid;
  const low = value.below(min);
  const high = value.above(max) && max.isPositive();
  if (!low && !high && value.isMultipleOf(step)) return undefined;
  return missed(clause, name, value, low ? "min" : high ? "max" : "step", grid);
}

function missed(clause: string, name: string, value: Decimal, part: keyof Grid, grid: Grid) {
  const breach = { clause, observed: String(value), limit: String(grid[part]) };
  return openly({ ...breach, retry: "changed" }, () => {
    const lower = value.truncatedTo(grid.step);
    const fault = {
      min: `is under the exchange's minimum of ${grid.min}`,
      max: `is over the exchange's maximum of ${grid.max}`,
      step: `is not a multiple of the exchange's step of ${grid.step}; ` +
        `the nearest valid one is ${lower.isZero() ? grid.step : lower}`,
    }[part];
    return `the ${name} ${value} ${fault}`;
  });
}
