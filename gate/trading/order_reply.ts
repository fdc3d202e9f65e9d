import { Decimal, fingerprint, isFinal, type Terms } from "../../exchange/mod.ts";
import { isKnownStatus } from "../../exchange/values/order.ts";
import { agentsView } from "../../recon/book/trading/agents_view.ts";
import { isBondeds, isOwedOrder } from "../../recon/book/trading/order_request.ts";
import {
  boundOrders,
  isUnsettled,
  neverLeft,
  type OrderRequest,
  orderRequestBySeq,
  type TrackedOrder,
} from "../../recon/mod.ts";
import { exitOf, latestOf } from "../../recon/trading/lookups.ts";
import { approvalIdOf, type Unsent, unsentOutcome } from "../requests/approvals.ts";
import { type Denied, deniedAfterApproval, keptBack } from "../requests/denial.ts";
import { isHindrance } from "./hindrances.ts";
import { trailingPercentOf } from "./intent.ts";
import { TradingSession } from "./session.ts";

// What an agent is told of an order. Nothing here may give a threshold away.

interface About extends Omit<Terms, "trailingDelta"> {
  readonly seq: number;
  readonly at: string;
  readonly reason?: string;
  readonly trailingPercent?: Decimal;
  /** What has become of the order that this one was to replace. */
  readonly replaced?: Pick<LegState, "clientOrderId" | "orderStatus" | "executedQty">;
  readonly approvalId?: string;
  /** The quantity or quote amount that was asked for, if the order was cut. */
  readonly downsizedFrom?: Decimal;
  /** On a stop or a sale that the agent did not ask for, and cannot cancel. */
  readonly placedBy?: "bonded";
  readonly explanation: string;
}

export interface LegState {
  readonly clientOrderId: string;
  readonly orderId: string;
  readonly type: string;
  readonly orderStatus: string;
  readonly expiryReason?: string;
  readonly executedQty: Decimal;
}

export interface Placed
  extends About, Omit<LegState, "type">, Partial<Record<"sellable" | "dust", Decimal>> {
  readonly status: "PLACED";
  readonly fills: readonly {
    readonly tradeId: string;
    readonly price: Decimal;
    readonly qty: Decimal;
    readonly commission: Decimal;
    readonly commissionAsset: string;
    readonly at: string;
  }[];
  /** An OCO's two orders. The fields above are those of the leg that traded or is still open. */
  readonly legs?: readonly LegState[];
  /** The orders that stand for an entry's `stopLoss` and `takeProfit`. */
  readonly exits?: readonly (LegState & Pick<Terms, "quantity" | "price" | "stopPrice">)[];
}

export type OrderReply =
  | Denied
  | Placed
  | About & Unsent & { readonly code?: undefined }
  | About & { readonly status: "FAILED"; readonly clientOrderId?: string; readonly code?: number }
  | About & { readonly status: "UNKNOWN"; readonly clientOrderId?: string };

export function orderReply(session: TradingSession, asked: OrderRequest): OrderReply {
  const { journal } = session;
  const latest = latestOf(journal, asked);
  const request = agentsView(latest);
  const { state, ending, legs, decided } = request;
  if (state === "placed" && !awaitsOtherLeg(request)) return placed(session, request, latest);
  if (neverLeft(request) && isHindrance(ending?.message)) {
    const why = `It was not sent: ${ending?.message}. Read the account, and try again.`;
    return { status: "FAILED", ...aboutOf(session, request, why) };
  }
  if (neverLeft(request)) return keptBack(journal, request);
  const sent = decided === undefined ? undefined : orderRequestBySeq(journal, decided);
  const afterApproval = sent ? orderReply(session, sent) : deniedAfterApproval(journal, request);
  if (afterApproval !== undefined) return afterApproval;
  const unsent = unsentOutcome(request, "get_order");
  if (unsent !== undefined) return { ...unsent, ...aboutOf(session, request, unsent.explanation) };

  const clientOrderId = legs[0]?.clientOrderId;
  if (state === "refused" || state === "absent") {
    const why = ending
      ? `The exchange refused it: ${ending.message}`
      : "It never reached the exchange.";
    return {
      status: "FAILED",
      ...aboutOf(session, request, why),
      clientOrderId,
      code: ending?.code,
    };
  }
  const advice = "The exchange gave no answer, so it may or may not have been placed. " +
    "Never resend it: ask get_order until it is settled.";
  return { status: "UNKNOWN", ...aboutOf(session, request, advice), clientOrderId };
}

function aboutOf(session: TradingSession, request: OrderRequest, explanation: string): About {
  const { seq, asked, order: { intent } } = request;
  const { replaces, trailingDelta, ...terms } = intent;
  const { symbol, side, type, quantity } = terms;
  const secret = isBondeds(request) && !revealsLimits(session);
  const cut = fingerprint(asked) !== fingerprint(intent);
  const whyCut = request.amendedTo
    ? "Its quantity has been lowered since it was placed."
    : "The order was cut to fit the mandate.";
  return {
    seq,
    at: new Date(request.at).toISOString(),
    reason: secret ? undefined : request.reason,
    ...secret
      ? { symbol, side, type, quantity }
      : { ...terms, trailingPercent: trailingPercentOf(trailingDelta) },
    replaced: replaces === undefined ? undefined : fateOf(session, replaces),
    placedBy: isBondeds(request) ? "bonded" : undefined,
    approvalId: approvalIdOf(session.journal, request),
    downsizedFrom: cut ? asked.quantity ?? asked.quoteOrderQty : undefined,
    explanation: cut ? `${whyCut} ${explanation}` : explanation,
  };
}

/** The level of bonded's stop is the mandate's percentage in another form. */
export function revealsLimits({ journal }: TradingSession): boolean {
  return journal.book.authority.adopted?.mandate.settings.revealLimits ?? false;
}

function fateOf({ journal }: TradingSession, seq: number): About["replaced"] {
  const request = orderRequestBySeq(journal, seq);
  const order = request && leadingOrder(agentsView(latestOf(journal, request)));
  return order &&
    { clientOrderId: order.clientOrderId, orderStatus: order.status, executedQty: order.filled };
}

/** For an entry that was given exits: their orders, and what must be said of them. */
function exitsOf(
  { journal }: TradingSession,
  entry: OrderRequest,
): Pick<Placed, "exits"> & { note?: string } {
  const { stopLoss, takeProfit } = entry.order.intent;
  if (!stopLoss && !takeProfit) return {};
  const exit = exitOf(journal, entry);
  // On a contract the two are orders of their own.
  const live = journal.book.orders.requests().filter((one) =>
    one.exitOf === entry.seq && !one.continued
  );
  const exits = (live.length > 1 ? live : exit ? [exit] : []).map(agentsView).flatMap(boundOrders)
    .map((order) => {
      const { quantity, price, stopPrice } = order.terms;
      return { ...legState(order), quantity, price, stopPrice };
    });
  const open = boundOrders(entry).some(({ status }) => !isFinal(status));
  if (open) return { exits, note: "Its exits begin to work once it has filled or ended." };
  const bought = boundOrders(entry).some(({ filled }) => filled.isPositive());
  if (exits.length > 0 || !bought) return { exits };
  if (!exit?.ending && (isOwedOrder(entry) || exit?.state === "sending")) {
    return { exits, note: "Its exits are still to be placed. Ask get_order again." };
  }
  const why = exit?.ending ? `: ${exit.ending.message}` : "";
  return { exits, note: `Its exits are NOT at the exchange${why}. See the stops in get_account.` };
}

function placed(session: TradingSession, request: OrderRequest, sent: OrderRequest): Placed {
  const orders = boundOrders(request);
  const leading = leadingOrder(request);
  if (leading === undefined) {
    throw new Error(`OrderRequest ${request.seq} is placed but has no order`);
  }
  const { type: _, ...state } = legState(leading);
  const { exits, note = [] } = exitsOf(session, request);
  const extras = session.aboutOrder(sent);
  const notes = [standing(session, request, leading), note, extras.notes].flat();
  return {
    status: "PLACED",
    ...aboutOf(session, request, notes.join(" ")),
    ...state,
    fills: orders.flatMap((order) => order.fills).map((fill) => ({
      tradeId: fill.tradeId,
      price: fill.price,
      qty: fill.quantity,
      commission: fill.fee,
      commissionAsset: fill.feeAsset,
      at: new Date(fill.at).toISOString(),
    })),
    ...extras.fields,
    legs: request.legs.length > 1 ? orders.map(legState) : undefined,
    exits,
  };
}

/** The order that speaks for a request. Of an OCO's two, that is the one with more to tell. */
export function leadingOrder(request: OrderRequest): TrackedOrder | undefined {
  const orders = boundOrders(request);
  return orders.find(({ filled }) => filled.isPositive()) ??
    orders.find(({ status }) => !isFinal(status)) ??
    orders.find(({ status }) => status !== "EXPIRED") ??
    orders.find(({ reason }) => reason !== "OCO_TRIGGER") ??
    orders[0];
}

/** One leg has ended untraded, which says nothing of another that has not been seen. */
function awaitsOtherLeg(request: OrderRequest): boolean {
  return isUnsettled(request) &&
    boundOrders(request).every(({ status, filled }) => isFinal(status) && filled.isZero());
}

/** What is known of an order, with whatever makes that less than sure. */
function standing(session: TradingSession, request: OrderRequest, order: TrackedOrder): string {
  const { status, reason, vanished } = order;
  if (vanished) return "The exchange no longer knows it, so bonded counts it as EXPIRED.";
  const report = `The exchange reports it as ${status}${reason ? ` (${reason})` : ""}.`;
  if (isFinal(status)) return report;
  return [
    report,
    !isKnownStatus(status) && "bonded does not know that status, and counts the order as open.",
    request.cancelling && "A cancel has been sent, and is not confirmed yet.",
    session.coverageFault && "That may be out of date: bonded has lost the account's live feed.",
  ].filter(Boolean).join(" ");
}

function legState(order: TrackedOrder): LegState {
  const { clientOrderId, orderId, terms: { type }, status, reason, filled } = order;
  const state = { orderStatus: status, expiryReason: reason, executedQty: filled };
  return { clientOrderId, orderId, type, ...state };
}
