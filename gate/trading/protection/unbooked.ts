// An order's report can say that it has filled long before its fills are in the book.

import { Decimal, isDollar } from "../../../exchange/mod.ts";
import { sideOpenedBy } from "../../../exchange/values/contract.ts";
import type { Position, TradingLedger } from "../../../recon/book/trading/history.ts";
import {
  bookedOf,
  commitmentOf,
  filledOf,
  isUnbooked,
  type OrderRequest,
  OWNER,
} from "../../../recon/book/trading/order_request.ts";

export const NOT_BOOKED = "an order has traded, and its fills are not booked yet";

/** How much the order has traded beyond what the book has. */
export function unbookedOf(request: OrderRequest): Decimal {
  return filledOf(request).minus(bookedOf(request));
}

/** The most that those fills will add to a position. A sale of coins may get another coin. */
export function unbookedGain(request: OrderRequest): Decimal {
  const { order: { intent, margin } } = request;
  const most = commitmentOf(request).gets.amount;
  return intent.side === "BUY" || margin ? Decimal.min(unbookedOf(request), most) : most;
}

/** What agents hold at the exchange, and not yet in the book. */
export function unbookedPositions(ledger: TradingLedger): Omit<Position, "cost">[] {
  return ledger.requests().filter(isUnbooked).flatMap((request) => {
    const { agent, order: { gets: { asset }, intent, margin } } = request;
    if (agent === OWNER || isDollar(asset)) return [];
    const side = margin && { side: sideOpenedBy(intent.side) };
    return [{ agent, asset, ...side, quantity: unbookedGain(request) }];
  });
}
