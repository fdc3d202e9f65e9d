import { Decimal, type Terms } from "../../../exchange/mod.ts";
import { better, signed } from "../../../exchange/values/contract.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";

/** A limit closer under its trigger than this is passed by the ordinary steps of a falling market. */
const LEAST_LIMIT_ROOM = Decimal.of(25, 4);

/** A stop that can be relied on to sell. Its price is in the symbol's quote asset. */
export interface RestingStop {
  /** Where it fires, at the worst. */
  readonly price: Decimal;
  /** It buys a short back, and so lies above the market. */
  readonly side?: "SHORT";
  readonly trailingDelta?: number;
  /** That of a stop-limit. */
  readonly limit?: Decimal;
}

/** Absent for any other sale, and for a stop that may well fire and not fill. */
export function restingStop(
  terms: Terms,
  trailsFrom: Decimal | undefined,
): RestingStop | undefined {
  const { type, stopPrice, trailingDelta, price: limit, timeInForce = "GTC" } = terms;
  if (!type.startsWith("STOP_LOSS") || timeInForce !== "GTC") return undefined;
  const short = terms.side === "BUY" ? { side: "SHORT" } as const : undefined;
  const from = stopPrice ?? trailsFrom;
  const price = from && trailed(from, trailingDelta ?? 0, short?.side);
  if (price === undefined) return undefined;
  if (limit && signed(price.minus(limit), short?.side).below(price.times(LEAST_LIMIT_ROOM))) return;
  // With a stop price, the trailing begins only once the market has come to it.
  return {
    price,
    ...short,
    ...limit && { limit },
    ...trailingDelta && !stopPrice && { trailingDelta },
  };
}

/** A stop-limit that the market is beyond has fired, and is now only an order that rests. */
export function isJumped({ limit, side }: RestingStop, last: Decimal | undefined): boolean {
  return limit !== undefined && last !== undefined && signed(limit.minus(last), side).isPositive();
}

/** Where a stop fires after the market has been at that price. */
export function stopAfter({ price, trailingDelta, side }: RestingStop, seen: Decimal): Decimal {
  return trailingDelta === undefined
    ? price
    : better(side, price, trailed(seen, trailingDelta, side));
}

export function trailed(from: Decimal, basisPoints: number, side?: PositionSide): Decimal {
  return from.minus(signed(from.times(Decimal.of(basisPoints, 4)), side));
}
