import { Int64 } from "../../../exchange/binance/common/wire_json.ts";
import { isTriggered, nextOf } from "../../../exchange/values/order.ts";
import type { BookedFill, OrderRequest } from "../../../recon/book/trading/order_request.ts";
import { compareIds, createdAt, isMaker, padded } from "../binance/figures.ts";
import { isList, isOpen, listAliasOf, ordersOf, type OwnOrder } from "../binance/own_orders.ts";
import type { Detail } from "./order_requests.ts";

// Binance's replies, made from the book. The book does not keep the exchange's list ids, so a
// list goes by the seq of its decision.

const USUAL_SELF_TRADE_MODE = "EXPIRE_MAKER";

export function placedReport(own: OwnOrder, detail: Detail): object {
  const ack = { ...identity(own), transactTime: own.order.updatedAt };
  if (detail === "ACK") return ack;
  const result = { ...ack, ...state(own), workingTime: working(own).workingTime };
  if (detail === "RESULT") return result;
  const fills = own.order.fills.map((fill) => ({
    price: padded(fill.price),
    qty: padded(fill.quantity),
    commission: padded(fill.fee),
    commissionAsset: fill.feeAsset,
    tradeId: tradeIdOf(fill.tradeId),
  }));
  return { ...result, fills };
}

export function cancelReport(own: OwnOrder, cancelId: string): object {
  return {
    ...identity(own),
    origClientOrderId: own.alias,
    clientOrderId: cancelId,
    transactTime: own.order.updatedAt,
    ...state(own),
  };
}

/** An amend's reply has names of its own. */
export function amendReport(own: OwnOrder, origClientOrderId: string, executionId: number): object {
  const { origQty, origQuoteOrderQty, cummulativeQuoteQty, ...rest } = state(own);
  const amounts = {
    qty: origQty,
    preventedQty: padded(),
    quoteOrderQty: origQuoteOrderQty,
    cumulativeQuoteQty: cummulativeQuoteQty,
  };
  return {
    transactTime: own.order.updatedAt,
    executionId,
    amendedOrder: {
      ...identity(own),
      origClientOrderId,
      ...rest,
      ...amounts,
      workingTime: working(own).workingTime,
    },
    listStatus: isList(own.request) ? listReport(own.request) : undefined,
  };
}

export function orderRow(own: OwnOrder) {
  return {
    ...identity(own),
    ...state(own),
    stopPrice: padded(own.order.terms.stopPrice),
    icebergQty: padded(own.handling?.icebergQty),
    time: createdAt(own),
    updateTime: own.order.updatedAt,
    ...working(own),
  };
}

export function tradeRow(own: OwnOrder, fill: BookedFill) {
  const { symbol, orderId, orderListId } = identity(own);
  const { terms } = own.order;
  return {
    symbol,
    id: tradeIdOf(fill.tradeId),
    orderId,
    orderListId,
    price: padded(fill.price),
    qty: padded(fill.quantity),
    quoteQty: padded(fill.quoteQuantity),
    commission: padded(fill.fee),
    commissionAsset: fill.feeAsset,
    time: fill.at,
    isBuyer: terms.side === "BUY",
    isMaker: isMaker(own, fill),
    isBestMatch: true,
  };
}

export function listReport(request: OrderRequest, reportOf?: (own: OwnOrder) => object) {
  const orders = ordersOf(request).slice(0, request.legs.length).sort((a, b) =>
    compareIds(a.order.orderId, b.order.orderId)
  );
  const executing = orders.some(isOpen);
  return {
    orderListId: request.seq,
    contingencyType: nextOf(request.asked) ? "OTO" : "OCO",
    listStatusType: executing ? "EXEC_STARTED" : "ALL_DONE",
    listOrderStatus: executing ? "EXECUTING" : "ALL_DONE",
    listClientOrderId: listAliasOf(request),
    transactionTime: Math.max(...orders.map(({ order }) => order.updatedAt)),
    symbol: request.asked.symbol,
    orders: orders.map(identity).map(({ orderListId: _, ...ids }) => ids),
    orderReports: reportOf && orders.map(reportOf),
  };
}

function identity({ request, order, alias }: OwnOrder) {
  return {
    symbol: order.terms.symbol,
    orderId: new Int64(order.orderId),
    orderListId: isList(request) ? request.seq : -1,
    clientOrderId: alias,
  };
}

function state({ request: { asked }, order, handling = {} }: OwnOrder) {
  const { terms, status, reason, filled, bookedQuote } = order;
  const { icebergQty, strategyId, strategyType } = handling;
  // A pending sale is for whatever its entry buys.
  const quantity = terms.quantity ?? (asked.pending && asked.quantity) ?? filled;
  return {
    price: padded(terms.price),
    origQty: padded(quantity),
    executedQty: padded(filled),
    origQuoteOrderQty: padded(terms.quoteOrderQty),
    cummulativeQuoteQty: padded(bookedQuote),
    status,
    timeInForce: terms.timeInForce ?? "GTC",
    type: terms.type,
    side: terms.side,
    stopPrice: terms.stopPrice && padded(terms.stopPrice),
    trailingDelta: terms.trailingDelta,
    icebergQty: icebergQty && padded(icebergQty),
    strategyId: strategyId && new Int64(strategyId),
    strategyType: strategyType && new Int64(strategyType),
    selfTradePreventionMode: asked.handling?.selfTradePreventionMode ?? USUAL_SELF_TRADE_MODE,
    expiryReason: reason,
  };
}

/** A stop is known to have been triggered once it has traded, or has ended its OCO's other leg. */
function working(own: OwnOrder): { isWorking: boolean; workingTime: number } {
  const { terms, fills, status } = own.order;
  const displaced = ordersOf(own.request)
    .find(({ order }) => order.orderId !== own.order.orderId && order.reason === "OCO_TRIGGER");
  const firedAt = displaced?.order.updatedAt ?? fills[0]?.at;
  const since = isTriggered(terms)
    ? firedAt
    : status === "PENDING_NEW"
    ? undefined
    : createdAt(own);
  return { isWorking: since !== undefined, workingTime: since ?? -1 };
}

/** A smart-routed fill is an allocation, which has no trade id. */
function tradeIdOf(tradeId: string): Int64 {
  return new Int64(/^\d+$/.test(tradeId) ? tradeId : "-1");
}
