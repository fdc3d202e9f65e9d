// What the rows of every product are made from.

import type { Int64 } from "../../../exchange/binance/common/wire_json.ts";
import { Decimal } from "../../../exchange/mod.ts";
import { type BookedFill, wasMaker } from "../../../recon/book/trading/order_request.ts";
import type { OwnOrder } from "./own_orders.ts";

const PLACES = 8;

/** With Binance's eight places, or more where it has more. */
export function padded(amount: Decimal = Decimal.ZERO): string {
  const [whole, fraction = ""] = amount.toString().split(".");
  return `${whole}.${fraction.padEnd(PLACES, "0")}`;
}

export function compareIds(a: Int64 | string | number, b: Int64 | string | number): number {
  return Math.sign(Number(BigInt(String(a)) - BigInt(String(b))));
}

export function createdAt({ request, order }: OwnOrder): number {
  return order.createdAt ?? request.at;
}

export function isMaker(own: OwnOrder, fill: BookedFill): boolean {
  return wasMaker(own.order.terms, createdAt(own), fill);
}
