// A bot is given its sequel's order ids at once, before the exchange has any. So they are bonded's.

import { Decimal, isFinal, legsOf } from "../../../exchange/mod.ts";
import { sequelOf } from "../../../exchange/values/order.ts";
import { isUnsettled, type Leg, type OrderRequest, type TrackedOrder } from "./order_request.ts";

/** Far above Binance's ids, and still exact in a client that reads them as doubles. */
const FIRST_ID = 1e15;

function idOf(list: number, leg: number): string {
  return String(FIRST_ID + list * 10 + leg);
}

/** The seq of the order whose sequel has that id, if it is such an id. */
export function listOfSequelId(orderId: string): number | undefined {
  const past = Number(orderId) - FIRST_ID;
  return past >= 0 ? Math.floor(past / 10) : undefined;
}

/** `seen` is how its agent sees `request`. A sequel that has no request yet is added to its order. */
export function withSequel(seen: OrderRequest, request: OrderRequest): OrderRequest {
  const { sequelTo, sequel: end, asked } = request;
  if (sequelTo !== undefined) {
    const status = isUnsettled(request) ? "PENDING_NEW" : "EXPIRED";
    const legs = seen.legs.map((leg, index) => {
      const bound = leg.bound ?? unplaced(leg, status, seen.at, seen.at);
      return { ...leg, bound: { ...bound, orderId: idOf(sequelTo, index) } };
    });
    return { ...seen, legs };
  }
  const [sequel, first] = [sequelOf(asked), seen.legs[0]?.bound];
  if (!sequel || !first || (end && "seq" in end)) return seen;
  const { status, at } = end ?? following(first, seen.at);
  const legs = legsOf(sequel).map((terms, index): Leg => {
    const leg = { clientOrderId: "", terms };
    const orderId = idOf(seen.seq, index);
    return { ...leg, bound: { ...unplaced(leg, status, seen.at, at), orderId } };
  });
  return { ...seen, legs: [...seen.legs, ...legs] };
}

/** It waits unless the order before it has ended short of its fill. */
function following(first: TrackedOrder, since: number): { status: string; at: number } {
  const { status, updatedAt: at } = first;
  if (status === "FILLED" || !isFinal(status)) return { status: "PENDING_NEW", at: since };
  return { status: status === "CANCELED" ? status : "EXPIRED", at };
}

function unplaced(
  { clientOrderId, terms }: Leg,
  status: string,
  createdAt: number,
  updatedAt: number,
): Omit<TrackedOrder, "orderId"> {
  const { ZERO } = Decimal;
  const nothing = { filled: ZERO, booked: ZERO, bookedQuote: ZERO, fills: [] };
  return { clientOrderId, origin: "bonded", terms, status, createdAt, updatedAt, ...nothing };
}
