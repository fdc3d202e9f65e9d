import { Decimal } from "../../../exchange/mod.ts";
import type { RecordOf } from "../../records/records.ts";
import type { Earning } from "../trading/earning.ts";
import type { TrackedOrder } from "../trading/order_request.ts";

/** `gains` are after fees. An agent whose position another's order has closed gets just that figure. */
export function earningsOf(fill: RecordOf<"fill">, gains: ReadonlyMap<string, Decimal>): Earning[] {
  const { seq, symbol, tradeId, at, quote, realised = Decimal.ZERO, fee, feeAsset } = fill;
  return [...gains].flatMap(([agent, gain]) => {
    const gained = { agent, seq, symbol, tradeId, at, name: "REALIZED_PNL", asset: quote };
    if (agent !== fill.agent) return [{ ...gained, amount: gain }];
    const paid = { ...gained, name: "COMMISSION", asset: feeAsset, amount: fee.negated() };
    return [{ ...gained, amount: realised }, paid];
  }).filter(({ amount }) => !amount.isZero());
}

/** Keeps the agent's part of a fill with the order. As in its earnings, the fee is in the gain. */
export function noteOutsideClose(
  order: TrackedOrder,
  { seq, tradeId, price, feeAsset, at }: RecordOf<"fill">,
  quantity: Decimal,
  gains: ReadonlyMap<string, Decimal>,
): void {
  const [agent, realised] = gains.entries().next().value ?? [];
  if (agent === undefined || !quantity.isPositive()) return;
  const [quoteQuantity, fee] = [price.times(quantity), Decimal.ZERO];
  order.closed ??= { agent, seq, fills: [] };
  order.closed.fills.push({ tradeId, price, quantity, quoteQuantity, fee, feeAsset, realised, at });
}
