// Binance's two books, of orders and of "algo" orders, read as one.

import * as z from "zod";
import { Decimal } from "../../values/decimal.ts";
import { decimalSchema as decimal } from "../../values/decimal_schema.ts";
import {
  type Fill,
  type ObservedOrder,
  type OrderType,
  SIDES,
  type Terms,
} from "../../values/order.ts";
import { unlessZero, withoutAbsent } from "../common/replies.ts";
import { idSchema as id, withEvidence } from "../common/wire_json.ts";

/** Binance's names for the stops. A trailing one is a stop with a `trailingDelta`. */
export const ALGO_TYPES = {
  STOP_LOSS: "STOP_MARKET",
  STOP_LOSS_LIMIT: "STOP",
  TAKE_PROFIT: "TAKE_PROFIT_MARKET",
  TAKE_PROFIT_LIMIT: "TAKE_PROFIT",
} as const satisfies Partial<Record<OrderType, string>>;
export const TRAILING_TYPE = "TRAILING_STOP_MARKET";

const OWN_TYPES = new Map<string, string>([
  ...Object.entries(ALGO_TYPES).map(([own, theirs]) => [theirs, own] as const),
  [TRAILING_TYPE, "STOP_LOSS"],
]);

/** Binance writes an amount that is not there as zero, as nothing, or as an empty text. */
export const amountIfAny = decimal.optional().catch(undefined).transform(unlessZero);
/** The id of a stop's order is a text, and empty until it has fired. */
export const firedId = z.union([id, z.string()]).nullish()
  .transform((text) => /^[1-9]\d*$/.test(text ?? "") ? text ?? undefined : undefined);

const commonFields = z.object({
  symbol: z.string(),
  side: z.enum(SIDES),
  positionSide: z.enum(["BOTH", "LONG", "SHORT"]).default("BOTH"),
  timeInForce: z.string().optional(),
  price: amountIfAny,
  reduceOnly: z.boolean().nullish(),
  closePosition: z.boolean().nullish(),
  goodTillDate: z.int().nullish(),
});

const orderFields = commonFields.extend({
  orderId: id,
  clientOrderId: z.string(),
  type: z.string(),
  status: z.string(),
  origQty: amountIfAny,
  executedQty: decimal,
  time: z.int().optional(),
  updateTime: z.int(),
});

const algoFields = commonFields.extend({
  algoId: id,
  clientAlgoId: z.string(),
  orderType: z.string(),
  algoStatus: z.string(),
  quantity: amountIfAny,
  triggerPrice: amountIfAny,
  callbackRate: amountIfAny,
  workingType: z.string().optional(),
  actualOrderId: firedId,
  createTime: z.int().optional(),
  updateTime: z.int(),
});

type Report<Fields extends z.ZodType> = z.output<Fields> & { evidence: string; reason?: string };

export function observedOrder(report: Report<typeof orderFields>): ObservedOrder {
  const { orderId, clientOrderId, status, reason, evidence, type, timeInForce } = report;
  const maker = type === "LIMIT" && timeInForce === "GTX";
  const terms = termsOf(report, {
    type: maker ? "LIMIT_MAKER" : type,
    quantity: report.origQty,
    timeInForce: maker ? undefined : timeInForce,
  });
  return withoutAbsent({
    ...{ terms, orderId, clientOrderId, status, reason, evidence },
    // Nothing renames an order here.
    earlierClientOrderId: clientOrderId,
    filled: report.executedQty,
    createdAt: report.time,
    updatedAt: report.updateTime,
  });
}

export function observedStop(report: Report<typeof algoFields>): ObservedOrder {
  const { clientAlgoId, orderType, algoStatus, actualOrderId, closePosition, evidence } = report;
  const trails = orderType === TRAILING_TYPE;
  const terms = termsOf(report, {
    type: OWN_TYPES.get(orderType) ?? orderType,
    quantity: closePosition ? undefined : report.quantity,
    timeInForce: report.timeInForce,
    // A trailing stop's trigger moves, and an event leaves its distance out. That reads as zero.
    stopPrice: trails ? undefined : report.triggerPrice,
    trailingDelta: trails
      ? Number(`${report.callbackRate?.times(Decimal.HUNDRED) ?? 0}`)
      : undefined,
    closePosition: closePosition || undefined,
    onLastPrice: report.workingType === "CONTRACT_PRICE" || undefined,
  });
  const rejected = algoStatus === "REJECTED" && actualOrderId === undefined;
  return withoutAbsent({
    terms,
    orderId: stopId(report.algoId),
    clientOrderId: clientAlgoId,
    earlierClientOrderId: clientAlgoId,
    status: actualOrderId ? "TRIGGERED" : rejected ? "EXPIRED" : stopStatus(algoStatus),
    reason: rejected ? `REJECTED on firing${report.reason ? `: ${report.reason}` : ""}` : undefined,
    firedAs: actualOrderId,
    filled: Decimal.ZERO,
    createdAt: report.createTime,
    updatedAt: report.updateTime,
    evidence,
  });
}

/** The two books count their ids apart. */
export function stopId(algoId: string): string {
  return `a${algoId}`;
}

/** Nothing, for the id of an order that is no stop. */
export function algoIdOf(orderId: string): string | undefined {
  return orderId.startsWith("a") ? orderId.slice(1) : undefined;
}

/** Until Binance names the order that it has become, a stop that is firing still counts as live. */
function stopStatus(algoStatus: string): string {
  return ["TRIGGERING", "TRIGGERED", "FINISHED"].includes(algoStatus) ? "NEW" : algoStatus;
}

/** Takes out the defaults that Binance fills in, so that terms read as they were sent. */
function termsOf(
  report: z.output<typeof commonFields>,
  own: Omit<Terms, "symbol" | "side">,
): Terms {
  const { symbol, side, reduceOnly, goodTillDate } = report;
  const positionSide = report.positionSide === "BOTH" ? undefined : report.positionSide;
  const price = /^(MARKET|STOP_LOSS|TAKE_PROFIT)$/.test(own.type) ? undefined : report.price;
  const timeInForce = price && own.timeInForce;
  return withoutAbsent({
    ...{ symbol, side, ...own, price, timeInForce, positionSide },
    goodTillDate: timeInForce === "GTD" && goodTillDate || undefined,
    reduceOnly: reduceOnly && !positionSide && !own.closePosition || undefined,
  });
}

/** A row of history, or the reply to a write. */
export const orderRow = withEvidence(orderFields).transform(observedOrder);
export const stopRow = withEvidence(algoFields).transform(observedStop);

export const tradeRow = z.object({
  symbol: z.string(),
  id,
  orderId: id,
  price: decimal,
  qty: decimal,
  realizedPnl: decimal,
  commission: decimal,
  commissionAsset: z.string(),
  time: z.int(),
}).transform((row): Fill => ({
  symbol: row.symbol,
  orderId: row.orderId,
  tradeId: row.id,
  price: row.price,
  quantity: row.qty,
  quoteQuantity: row.price.times(row.qty),
  fee: row.commission,
  feeAsset: row.commissionAsset,
  realised: row.realizedPnl,
  at: row.time,
}));

const change = z.object({ after: decimal }).optional();

export const amendmentRow = z.object({
  clientOrderId: z.string(),
  time: z.int(),
  amendment: z.object({ price: change, origQty: change }),
}).transform(({ clientOrderId, time, amendment: { price, origQty } }) => ({
  earlierClientOrderId: clientOrderId,
  at: time,
  terms: withoutAbsent({ price: price?.after, quantity: origQty?.after }),
}));

/** What a forced order's id says that it is. The first two are Binance's `autoCloseType`s. */
export function forceNamedBy(clientOrderId: string): "LIQUIDATION" | "ADL" | "SETTLEMENT" {
  if (clientOrderId.startsWith("settlement_")) return "SETTLEMENT";
  return clientOrderId.startsWith("adl_") ? "ADL" : "LIQUIDATION";
}
