import {
  type Decimal,
  fingerprint,
  type ObservedOrder,
  RECEIVE_WINDOW_MS,
  type Terms,
} from "../../exchange/mod.ts";
import type { Leg, OrderRequest } from "../book/trading/order_request.ts";
import { inNamespace, readStamp } from "../records/stamp.ts";

/** How long after its receive window the exchange may still have created an authorised order. */
const LATE_AFTER_MS = 60_000;
/** Binance refuses a request dated more than this ahead of its own clock. */
export const MAX_AHEAD_MS = 1_000;

export interface Claim {
  readonly request: OrderRequest;
  readonly leg: Leg;
}

/** What the log has to say of an order that is seen for the first time. */
export interface LogView {
  /** The authorisation whose client id the order carries. */
  readonly claimed: Claim | undefined;
  /** Authorised orders with a leg that the exchange has not shown yet. */
  readonly awaited: readonly OrderRequest[];
  readonly tagIsValid: boolean;
  readonly predatesBond: boolean;
  readonly duringManualHalt: boolean;
}

export type Mismatch = "terms" | "amended" | "reused" | "lapsed" | "untimely";

export type OrderClass =
  | { readonly outcome: "AUTHORISED"; readonly inferred?: true } & Claim
  | { readonly outcome: "MISMATCHED"; readonly mismatch: Mismatch } & Claim
  | { readonly outcome: "FOREIGN" | "FORGED" | "UNKNOWN_AUTHENTIC" }
  | { readonly outcome: "BASELINE" }
  | { readonly outcome: "OWNERS" };

export type TermsChange = "none" | "amended" | "other";

/** What holds on one venue and not on another. Each venue hands its own to the shared code. */
export interface Assumptions {
  /** How the terms in a report differ from those that were known. */
  termsChange(known: Terms, seen: Terms): TermsChange;
  /** A modify may be taken back, so that only the exchange's list of them tells of it. */
  readonly amendsCanBeUndone?: true;
  /** For how long the exchange is sure to know an order, where it then forgets it without a word. */
  keptMs?(filled: boolean): number;
  /** An order with no id of bonded's, and none that imitates one. */
  classifyUnstamped(order: ObservedOrder, context: LogView): OrderClass;
  /** Assets in which the fee for any symbol may be taken, and whose prices are therefore needed. */
  readonly feeAssets: readonly string[];
  /** Values a fee that was paid in an asset that has never had a price. */
  readonly standardFeeRate: Decimal;
}

/** The client id that the order was placed under. A cancel or an amend can replace it with any. */
export function placedAs(order: ObservedOrder): string {
  return order.earlierClientOrderId ?? order.clientOrderId;
}

/** Replies do not state it, but a reply to a placement is dated at the creation. */
export function createdAt(order: ObservedOrder): number {
  return order.createdAt ?? order.updatedAt;
}

export function classifyUnder(
  venue: Assumptions,
  order: ObservedOrder,
  context: LogView,
): OrderClass {
  const { claimed, awaited } = context;
  // An earlier data directory with the same secret may have issued this very id.
  const expected = claimed !== undefined && claimed.leg.bound === undefined &&
    createdAt(order) > claimed.request.signedAt - MAX_AHEAD_MS;
  if (context.predatesBond && !expected) return { outcome: "BASELINE" };

  if (claimed !== undefined) {
    // A renamed order may have been credited to the wrong one of two identical authorisations.
    const twin = claimed.leg.bound?.inferred && recognise(order, awaited);
    if (twin) return { outcome: "AUTHORISED", inferred: true, ...twin };
    const mismatch = compare(venue, order, claimed);
    return mismatch === undefined
      ? { outcome: "AUTHORISED", ...claimed }
      : { outcome: "MISMATCHED", mismatch, ...claimed };
  }

  // History shows a cancelled order under the cancel's id. If its reply was lost too, all that is
  // left to know it by is its terms and its time.
  const renamed = order.status === "CANCELED" && order.earlierClientOrderId === undefined;
  const recognised = renamed && recognise(order, awaited);
  if (recognised) return { outcome: "AUTHORISED", inferred: true, ...recognised };

  if (context.tagIsValid) return { outcome: "UNKNOWN_AUTHENTIC" };
  if (inNamespace(placedAs(order))) return { outcome: "FORGED" };
  return venue.classifyUnstamped(order, context);
}

/** An amended order still passes here: it is the authorised one, and the amend is judged next. */
function compare(
  venue: Assumptions,
  order: ObservedOrder,
  { request, leg }: Claim,
): Mismatch | undefined {
  if (leg.bound !== undefined) return "reused";
  if (request.state === "refused") return "lapsed";
  if (
    !hasTerms(order.terms, leg.terms) && venue.termsChange(leg.terms, order.terms) !== "amended"
  ) return "terms";
  return isTimely(order, request) ? undefined : "untimely";
}

/** A sale that an entry carries is sent with no quantity, and the exchange gives it one. */
export function isSizedSince(sent: Terms, seen: Terms): boolean {
  return (sent.quantity ?? sent.quoteOrderQty) === undefined && seen.quantity !== undefined;
}

/** Whether an order has the terms that were sent. */
export function hasTerms(seen: Terms, sent: Terms): boolean {
  const quantity = isSizedSince(sent, seen) ? undefined : seen.quantity;
  return fingerprint({ ...seen, quantity }) === fingerprint(sent);
}

export function isTimely(order: ObservedOrder, { signedAt, legs }: OrderRequest): boolean {
  // A stop fires whenever its price comes.
  if (legs.some(({ firedAs }) => firedAs && firedAs === order.orderId)) return true;
  // A cancel's reply is dated at the cancel, and says nothing of the creation. It renames the
  // order, but not the other legs of its list, which may expire with it.
  const ended = order.earlierClientOrderId !== undefined ||
    ["CANCELED", "EXPIRED"].includes(order.status);
  if (order.createdAt === undefined && ended) return true;
  const delayMs = createdAt(order) - signedAt;
  return -LATE_AFTER_MS <= delayMs && delayMs <= RECEIVE_WINDOW_MS + LATE_AFTER_MS;
}

/**
 * The unseen authorisation with just these terms: the one that bonded's own cancel names, or else
 * the one that was signed nearest to the order's creation.
 */
function recognise(order: ObservedOrder, awaited: readonly OrderRequest[]): Claim | undefined {
  const named = readStamp(order.clientOrderId)?.seq;
  const distance = ({ request }: Claim): number =>
    request.seq === named ? -1 : Math.abs(createdAt(order) - request.signedAt);
  // An order that has traded is not given the benefit of an unknown age, unless bonded cancelled it.
  const dated = { ...order, createdAt: createdAt(order) };
  return awaited
    .filter((request) =>
      isTimely(request.cancelling || order.filled.isZero() ? order : dated, request)
    )
    .flatMap((request) => request.legs.map((leg) => ({ request, leg })))
    .filter(({ leg }) => !leg.bound && hasTerms(order.terms, leg.terms))
    .sort((a, b) => distance(a) - distance(b))[0];
}
