import {
  Decimal,
  type Intent,
  isFinal,
  type StampedOrder,
  type Terms,
} from "../../../exchange/mod.ts";
import { onlyReduces } from "../../../exchange/values/contract.ts";
import type { RecordOf } from "../../records/records.ts";
import type { Commitment } from "./history.ts";
import type { SizedOrder } from "../../records/trading/verdict.ts";
import type { Request } from "../request.ts";
import { type RestingStop, restingStop } from "./resting_stop.ts";

/** Stands for an agent where an order or a cancel is the owner's. No agent's name has a space. */
export const OWNER = "the owner";

/** An order, or an OCO's two, from the gate's decision to its end. */
export interface OrderRequest extends Request<Intent> {
  /** As the gate let it go, or as its agent has amended it since. */
  order: SizedOrder;
  /** A held request has no legs, and signed nothing. */
  readonly signedAt: number;
  readonly legs: Leg[];
  readonly listClientOrderId?: string;
  /** How many cancels were sent for it and not refused. Any of them may have been carried out. */
  cancelling?: number;
  /** The owner has asked to cancel it, so that is tried until it ends or the owner resumes. */
  recalled?: true;
  /** The amends that its agent has asked for, of which any may have been carried out. */
  amends?: Pick<RecordOf<"amend">, "quantity" | "aliases">[];
  /** The quantity of the latest that was. */
  amendedTo?: Decimal;
  /** Why a later mandate would refuse it, so that it is to be cancelled. */
  disallowed?: string;
  /** While it is held: the dollar value that the owner last saw, if that is not the decision's. */
  shownUsd?: Decimal;
  realised: Decimal;

  /** Present when bonded placed it by itself. Only one that is the `agents` can be cancelled by it. */
  readonly purpose?: RecordOf<"own_order">["purpose"];
  readonly displaces?: readonly number[];
  /** The entry that it was sent with, and what that has bought so far. */
  readonly carriedBy?: number;
  received?: Decimal;
  /** On a contract: the entry that it is the stop of. `received` is then what that has filled. */
  readonly guards?: number;
  /** Of such an entry: its own stop has been sent. */
  guarded?: boolean;
  /** Of such an entry: how much of what it opened its stops and sales have closed, as booked. */
  closed?: Decimal;
  /** Of an entry, and of its exits: one of those has filled, so that the other is not needed. */
  exited?: true;
  /** The entry whose `stopLoss` or `takeProfit` this is. */
  readonly exitOf?: number;
  /** bonded is to place it again: it has cancelled it for that, or has failed to place it. */
  moving?: boolean;
  /** How often in a row bonded has failed to place it. */
  failures?: number;
  /** The order that it carries on, as the agent last saw that. */
  readonly continues?: OrderRequest;
  /** To its bot it is the order that it replaces, which had `filled` that much. */
  readonly modifies?: { readonly filled: Decimal };
  /** A later request carries it on. */
  continued?: true;
  /** What became of its sequel: the request that it is, or how it ended without one. */
  sequel?: { readonly seq: number } | {
    readonly at: number;
    readonly status: "CANCELED" | "EXPIRED";
  };
  /** The order whose sequel this is. */
  readonly sequelTo?: { readonly seq: number; readonly orderId: string };
  /** The log had lost it, so its legs' stamps name another seq. */
  readonly takenBack?: true;
}

export function isOrderRequest(request: Request | undefined): request is OrderRequest {
  return request !== undefined && "legs" in request;
}

/** The request by which its agent knows an order, however often bonded has moved it. */
export function firstOf(request: OrderRequest): OrderRequest {
  return request.continues ?? request;
}

export interface Leg extends StampedOrder {
  /** The first exchange order seen under this authorisation, and the only one that it covers. */
  bound?: TrackedOrder;
  /** It is the order with this id, which the leg before it became on firing. */
  readonly firedAs?: string;
}

/** The leg that an order belongs to. A stop's order may carry the stop's own client id. */
export function legFor(
  { legs }: OrderRequest,
  clientOrderId: string,
  orderId: string,
): Leg | undefined {
  return legs.find(({ firedAs }) => firedAs === orderId) ??
    legs.find((leg) => leg.clientOrderId === clientOrderId);
}

/** An exchange order of any origin. */
export interface TrackedOrder {
  readonly orderId: string;
  readonly clientOrderId: string;
  readonly origin: RecordOf<"order">["origin"];
  readonly authorisation?: number;
  readonly inferred?: true;
  terms: Terms;
  status: string;
  /** Why it expired, in the exchange's words. */
  reason?: string;
  /** The exchange no longer knows it, so its status is bonded's own conclusion. */
  vanished?: true;
  /** As the exchange reports it. */
  filled: Decimal;
  /** How much of that the book has, in base and in quote. */
  booked: Decimal;
  bookedQuote: Decimal;
  readonly fills: BookedFill[];
  createdAt?: number;
  updatedAt: number;
  /** It is no agent's, and has closed this agent's position, or part of it. */
  closed?: Omit<OutsideClose, "order">;
}

/** The part of another's order that closed an agent's position. `seq` is that of its first fill. */
export interface OutsideClose {
  readonly agent: string;
  readonly seq: number;
  readonly fills: BookedFill[];
  readonly order: TrackedOrder;
}

export interface BookedFill extends
  Pick<
    RecordOf<"fill">,
    "tradeId" | "price" | "quantity" | "quoteQuantity" | "fee" | "feeAsset" | "realised" | "at"
  > {
  /** Where the order has been modified, so that its present terms do not tell. */
  readonly maker?: boolean;
}

/** The log does not say. A fill at the limit price after the order's own moment was resting. */
export function wasMaker(
  { type, price, timeInForce }: Terms,
  since: number,
  fill: BookedFill,
): boolean {
  if (fill.maker !== undefined) return fill.maker;
  if (timeInForce === "IOC" || timeInForce === "FOK") return false;
  return type === "LIMIT_MAKER" || (fill.at > since && price?.equals(fill.price) === true);
}

export function lacksFills(order: TrackedOrder): boolean {
  return order.booked.below(order.filled);
}

/** It has traded more than the book has fills for. */
export function isUnbooked(request: OrderRequest): boolean {
  return boundOrders(request).some(lacksFills);
}

/** Nothing more can happen to it, and the book has all that did. */
export function isClosed(order: TrackedOrder): boolean {
  return isFinal(order.status) && !lacksFills(order);
}

/** Some leg was sent, and nothing is known of it yet. */
export function isUnsettled({ state, legs }: OrderRequest): boolean {
  return state === "sending" || state === "unknown" ||
    (state === "placed" && legs.some((leg) => leg.bound === undefined));
}

/** The agent whose fills these are. Absent for the owner's order, and for one from outside. */
export function agentOf(request: OrderRequest | undefined): string | undefined {
  return request?.agent === OWNER ? undefined : request?.agent;
}

/** bonded's stop or sale, which no agent asked for and none may cancel. */
export function isBondeds({ purpose }: OrderRequest): boolean {
  return purpose === "stop" || purpose === "sale";
}

/** A bot takes every open order for its own, so it is shown bonded's only once they have sold. */
export function isShownToBots(request: OrderRequest): boolean {
  return !isBondeds(request) ||
    request.legs.every(({ bound }) =>
      bound?.status === "TRIGGERED" || bound?.filled.isPositive() && isFinal(bound.status)
    );
}

/** bonded's own stop gives its coins up to any sale of the agent's. */
export function yields({ purpose }: OrderRequest): boolean {
  return purpose === "stop";
}

/** A carried sale whose entry has not filled in full. It holds what was bought, and stops nothing. */
export function isWaiting({ carriedBy, legs }: OrderRequest): boolean {
  return carriedBy !== undefined && legs.every(({ bound }) => bound?.terms.quantity === undefined);
}

/** It has ended, and stays in the book only until bonded has placed the order that follows it. */
export function isOwedOrder({ state, legs, moving, order }: OrderRequest): boolean {
  const { stopLoss, takeProfit } = order.intent;
  if (state === "refused" || state === "absent") return moving === true;
  if (state !== "placed" || !(moving || stopLoss || takeProfit)) return false;
  const orders = legs.flatMap(({ bound }) => bound && isClosed(bound) ? [bound] : []);
  if (orders.length < legs.length) return false;
  const filled = orders.some(({ status }) => status === "FILLED");
  if (moving) return !filled && orders.some(({ status }) => status === "CANCELED");
  // Only an entry that fills in full puts what it carries on the book.
  return orders.some(({ booked }) => booked.isPositive()) && !(order.carries && filled);
}

/** What may still trade under a live request: all of it, less the fills that the book has. */
export function commitmentOf(request: OrderRequest): Commitment {
  const commitment = remainderOf(request);
  const { order: { legs, carries, margin }, purpose } = request;
  const stop = stopOf(request);
  if (!stop && !legs && !carries && !purpose) return commitment;
  // Written out, since every verdict comes here for each open order, and a spread is slow.
  const { seq, agent, state, intent, exit, clientOrderId, usd, gives, gets } = commitment;
  // deno-fmt-ignore
  return {
    seq, agent, state, intent, exit, clientOrderId, usd, gives, gets,
    legs, stop, yields: yields(request), carries, margin,
  };
}

function stopOf(request: OrderRequest): RestingStop | undefined {
  const leg = request.legs.at(-1);
  const closes = leg &&
    (onlyReduces(leg.terms) || leg.terms.side === "SELL" && !request.order.margin);
  if (!closes || isWaiting(request)) return undefined;
  return leg && !isFinal(leg.bound?.status ?? "NEW")
    ? restingStop(leg.terms, request.order.trailsFrom)
    : undefined;
}

function remainderOf(request: OrderRequest): Commitment {
  const { seq, agent, legs, order } = request;
  const { intent, exit, usd, gives, gets } = order;
  const state = request.state === "held" ? "held" : isUnsettled(request) ? "unsettled" : "open";
  const carried = request.carriedBy !== undefined;
  const whole = carried ? gives.amount : intent.quantity ?? intent.quoteOrderQty ?? Decimal.ONE;
  const inQuote = !carried && intent.quantity === undefined;
  let left = carried ? carriedQuantity(request) : whole;
  for (const { bound } of legs) {
    if (bound !== undefined) left = left.minus(inQuote ? bound.bookedQuote : bound.booked);
  }
  if (!request.moving && isOwedOrder(request)) left = Decimal.ZERO;
  const clientOrderId = legs[0]?.clientOrderId;
  if (left.equals(whole)) {
    return { seq, agent, state, intent, exit, clientOrderId, usd, gives, gets };
  }
  left = Decimal.max(left, Decimal.ZERO);
  return {
    seq,
    agent,
    state,
    intent,
    exit,
    clientOrderId,
    usd: usd.share(left, whole),
    gives: { asset: gives.asset, amount: gives.amount.share(left, whole) },
    gets: { asset: gets.asset, amount: gets.amount.share(left, whole) },
  };
}

/** The exchange sets it when the entry has filled, and until then locks what has been bought. */
function carriedQuantity({ legs, received = Decimal.ZERO }: OrderRequest): Decimal {
  return legs.map(({ bound }) => bound?.terms.quantity).find(Boolean) ?? received;
}

export function boundOrders(request: OrderRequest): TrackedOrder[] {
  return request.legs.flatMap((leg) => leg.bound ?? []);
}

export function bookedOf(request: OrderRequest): Decimal {
  return Decimal.sum(boundOrders(request).map(({ booked }) => booked));
}

export function filledOf(request: OrderRequest): Decimal {
  return Decimal.sum(boundOrders(request).map(({ filled }) => filled));
}
