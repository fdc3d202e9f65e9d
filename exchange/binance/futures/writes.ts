import * as z from "zod";
import type { Cancellation, OrderReference, Placement, WriteResult } from "../../ports/exchange.ts";
import { Decimal } from "../../values/decimal.ts";
import { isTriggered, type ObservedOrder, type Terms } from "../../values/order.ts";
import { type Answer, codeOf } from "../common/answer.ts";
import { failedWrite, unreadableReply, type Write } from "../common/client.ts";
import type { Params } from "../common/credentials.ts";
import { firstIssue, idSchema, Int64, withEvidence } from "../common/wire_json.ts";
import { ALGO_TYPES, algoIdOf, orderRow, stopId, stopRow, TRAILING_TYPE } from "./order_reports.ts";
import { FUTURES, FUTURES_CODES } from "./product.ts";

export const ORDER_PATH = "/fapi/v1/order";
export const STOP_PATH = "/fapi/v1/algoOrder";

/** The reply names the stop, and says nothing else of it. */
const cancelledStop = withEvidence(z.object({ algoId: idSchema, clientAlgoId: z.string() }));

interface FuturesWrite extends Write {
  /** Absent where the reply reports no order. */
  readonly reply?: z.ZodType<ObservedOrder>;
}

/** Throws `RangeError` for anything but a single order. */
export function placing({ legs, triggers, replaces, signedAt }: Placement): FuturesWrite {
  const [leg, second] = legs;
  if (leg === undefined || second || triggers || replaces) {
    throw new RangeError("Futures take one order at a time.");
  }
  const { terms, clientOrderId } = leg;
  const call = { httpMethod: "POST", timestamp: signedAt, placed: [clientOrderId] } as const;
  if (isTriggered(terms)) {
    const params = { ...sharedParams(terms), ...stopParams(terms), clientAlgoId: clientOrderId };
    return { ...call, socketMethod: "algoOrder.place", path: STOP_PATH, params, reply: stopRow };
  }
  const params = {
    ...sharedParams(terms),
    ...terms.type === "LIMIT_MAKER" ? { type: "LIMIT", timeInForce: "GTX" } : { type: terms.type },
    newClientOrderId: clientOrderId,
    newOrderRespType: "RESULT",
  };
  return { ...call, socketMethod: "order.place", path: ORDER_PATH, params, reply: orderRow };
}

export function cancelling({ symbol, order, terms }: Cancellation, now: number): FuturesWrite {
  const call = { httpMethod: "DELETE", timestamp: now, placed: [] } as const;
  if (terms === undefined || !isTriggered(terms)) {
    const params = { symbol, ...orderParams(order) };
    return { ...call, socketMethod: "order.cancel", path: ORDER_PATH, params, reply: orderRow };
  }
  const reply = cancelledStop
    .transform(({ algoId, clientAlgoId, evidence }): ObservedOrder => ({
      ...{ terms, orderId: stopId(algoId), status: "CANCELED", filled: Decimal.ZERO, evidence },
      ...{ clientOrderId: clientAlgoId, earlierClientOrderId: clientAlgoId, updatedAt: now },
    }));
  const params = stopReference(order);
  return { ...call, socketMethod: "algoOrder.cancel", path: STOP_PATH, params, reply };
}

export function configuring(name: string, params: Params, timestamp: number): FuturesWrite {
  return { httpMethod: "POST", path: `/fapi/v1/${name}`, params, timestamp, placed: [] };
}

/** An entry follows it, so the reply must say that it was done: with the leverage, or a code of 200. */
export function configuredBy(write: FuturesWrite, answer: Answer): WriteResult {
  const result = resultOf(write, answer);
  if (result.outcome !== "accepted" || answer.status !== 200) return result;
  const { leverage, code }: Record<string, unknown> = Object(answer.json);
  const asked = write.params.leverage;
  const confirmed = asked === undefined ? Number(code) === 200 : Number(leverage) === asked;
  return confirmed ? result : unreadableReply("it does not confirm the change");
}

export function orderParams(order: OrderReference): Params {
  return "orderId" in order
    ? { orderId: new Int64(order.orderId) }
    : { origClientOrderId: order.clientOrderId };
}

export function stopReference(order: OrderReference): Params {
  return "orderId" in order
    ? { algoId: new Int64(algoIdOf(order.orderId) ?? order.orderId) }
    : { clientAlgoId: order.clientOrderId };
}

/** No reply has fills. They come by the stream, or from history. */
export function resultOf({ placed, reply }: FuturesWrite, answer: Answer): WriteResult {
  const done = answer.status === 200 || codeOf(answer) === FUTURES_CODES.marginModeHolds;
  if (!done) return failedWrite(answer, FUTURES);
  if (answer.json === undefined) return unreadableReply("it is not JSON");
  if (reply === undefined) return { outcome: "accepted", orders: [], fills: [] };
  const { data: order, error } = reply.safeParse(answer.json);
  if (error) return unreadableReply(firstIssue(error));
  return placed.every((id) => id === order.clientOrderId)
    ? { outcome: "accepted", orders: [order], fills: [] }
    : unreadableReply("it does not report the order that was sent");
}

function sharedParams(terms: Terms): Params {
  const { symbol, side, positionSide, quantity, price, timeInForce, goodTillDate } = terms;
  const reduceOnly = terms.reduceOnly && "true";
  return { symbol, side, positionSide, quantity, price, timeInForce, goodTillDate, reduceOnly };
}

function stopParams({ type, stopPrice, trailingDelta, closePosition, onLastPrice }: Terms): Params {
  const trigger = trailingDelta === undefined
    ? { type: ALGO_TYPES[type as keyof typeof ALGO_TYPES], triggerPrice: stopPrice }
    : { type: TRAILING_TYPE, callbackRate: Decimal.of(trailingDelta, 2), activatePrice: stopPrice };
  return {
    algoType: "CONDITIONAL",
    ...trigger,
    workingType: onLastPrice ? "CONTRACT_PRICE" : "MARK_PRICE",
    closePosition: closePosition && "true",
  };
}
