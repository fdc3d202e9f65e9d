// A bot is given its sequel's order ids at once, before the exchange has any. So they are bonded's.

import { Decimal, isFinal, legsOf } from "../../../exchange/mod.ts";
import { sequelOf } from "../../../exchange/values/order.ts";
import { isUnsettled, type Leg, type OrderRequest, type TrackedOrder } from "./order_request.ts";

/** Far above Spot's ids, and still exact in a client that reads them as doubles. */
const FIRST_ID = 10n ** 15n;

function idOf(workingId: string, leg: number): string {
  return String(FIRST_ID + BigInt(workingId) * 10n + BigInt(leg));
}

/** The id of the order whose sequel has that id, if it is such an id. */
export function workingIdOf(orderId: string): string | undefined {
  const past = /^\d{16}$/.test(orderId) ? BigInt(orderId) - FIRST_ID : -1n;
  return past >= 0n ? String(past / 10n) : undefined;
}

/** Spot's ids in the order in which they came: a sequel's just after that of its working order. */
export const SPOT_ORDER_IDS = {
  rankOf: (id: bigint): bigint => id < FIRST_ID ? id * 10n : id - FIRST_ID + 1n,
  /** A page from just past an order begins with its sequel. */
  from(cursor: bigint): { rank: bigint; filedUnder: bigint } {
    const rank = cursor < FIRST_ID ? cursor * 10n - 9n : SPOT_ORDER_IDS.rankOf(cursor);
    return { rank, filedUnder: rank / 10n };
  },
};

/** `seen` is how its agent sees `request`. A sequel that has no request yet is added to its order. */
export function withSequel(seen: OrderRequest, request: OrderRequest): OrderRequest {
  const { sequelTo, sequel: end, asked } = request;
  if (sequelTo !== undefined) {
    const status = isUnsettled(request) ? "PENDING_NEW" : "EXPIRED";
    const legs = seen.legs.map((leg, index) => {
      const bound = leg.bound ?? unplaced(leg, status, seen.at, seen.at);
      return { ...leg, bound: { ...bound, orderId: idOf(sequelTo.orderId, index) } };
    });
    return { ...seen, legs };
  }
  const [sequel, first] = [sequelOf(asked), seen.legs[0]?.bound];
  if (!sequel || !first || (end && "seq" in end)) return seen;
  const { status, at } = end ?? following(first, seen.at);
  const legs = legsOf(sequel).map((terms, index): Leg => {
    const leg = { clientOrderId: "", terms };
    const orderId = idOf(first.orderId, index);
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
