import * as z from "zod";
import type { AccountEvent } from "../../ports/exchange.ts";
import { Decimal } from "../../values/decimal.ts";
import { decimalSchema as decimal } from "../../values/decimal_schema.ts";
import { type Fill, SIDES } from "../../values/order.ts";
import { oneLine } from "../common/answer.ts";
import { firstIssue, idSchema as id } from "../common/wire_json.ts";
import { amountIfAny, firedId, observedOrder, observedStop } from "./order_reports.ts";

export type Heard =
  | { readonly event?: AccountEvent; readonly sentAt: number }
  | { readonly lost: string };

/** By the number that Binance gives. */
const EXPIRY_REASONS: Readonly<Record<string, string>> = {
  1: "SELF_TRADE_PREVENTION",
  2: "IOC_REMAINDER",
  3: "IOC_SELF_TRADE_PREVENTION",
  4: "NOTHING_LEFT_TO_REDUCE",
  5: "ACCOUNT_LIQUIDATED",
  6: "NO_POSITION",
};

const envelope = z.object({ e: z.string(), E: z.coerce.number().catch(0) });

const shared = z.object({
  s: z.string(),
  S: z.enum(SIDES),
  ps: z.enum(["BOTH", "LONG", "SHORT"]).default("BOTH"),
  o: z.string(),
  f: z.string().optional(),
  q: amountIfAny,
  p: amountIfAny,
  X: z.string(),
  R: z.boolean().nullish(),
  cp: z.boolean().nullish(),
  gtd: z.int().nullish(),
});

const orderUpdate = z.object({
  o: shared.extend({
    i: id,
    c: z.string(),
    x: z.string(),
    z: decimal,
    T: z.int(),
    er: z.coerce.string().optional(),
    t: id.optional(),
    l: amountIfAny,
    L: amountIfAny,
    n: amountIfAny,
    N: z.string().nullish(),
    rp: amountIfAny,
  }),
});

const stopUpdate = z.object({
  T: z.int(),
  o: shared.extend({
    aid: id,
    caid: z.string(),
    tp: amountIfAny,
    wt: z.string().optional(),
    ai: firedId,
    rm: z.string().nullish(),
  }),
});

const leverageUpdate = z.object({ ac: z.object({ s: z.string(), l: z.int() }) });
const marginUpdate = z.object({
  T: z.int(),
  a: z.object({
    m: z.literal("MARGIN_TRANSFER"),
    P: z.tuple([z.object({ s: z.string(), pa: decimal, iw: decimal })]),
  }),
});
const fillsUpdate = z.object({ a: z.object({ m: z.literal("ORDER") }) });

/** Reads one pushed event. One that should matter and cannot be read loses the stream. */
export function readEvent(raw: unknown): Heard {
  try {
    const { e: name, E: sentAt } = envelope.parse(raw);
    if (name === "listenKeyExpired") return { lost: "Binance ended the stream's key" };
    return { event: accountEvent(name, raw), sentAt };
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    return {
      lost: `Binance sent an event that cannot be understood (${oneLine(firstIssue(error))})`,
    };
  }
}

function accountEvent(name: string, raw: unknown): AccountEvent | undefined {
  if (name === "ORDER_TRADE_UPDATE") return orderEvent(raw);
  if (name === "ALGO_UPDATE") return stopEvent(raw);
  // A fill's short copy would count it twice.
  if (name === "TRADE_LITE") return undefined;
  const changed = name === "ACCOUNT_CONFIG_UPDATE" && leverageUpdate.safeParse(raw).data?.ac;
  if (changed) {
    const evidence = JSON.stringify(raw);
    return { kind: "leverage", symbol: changed.s, leverage: changed.l, evidence };
  }
  if (fillsUpdate.safeParse(raw).success) return undefined;
  // Funding, a transfer or a mode: the account is read to learn which.
  return marginEvent(raw) ?? { kind: "balances", balances: new Map() };
}

/** A position that has closed gives its margin back, which is nobody's change. */
function marginEvent(raw: unknown): AccountEvent | undefined {
  const { data } = marginUpdate.safeParse(raw);
  if (data === undefined || data.a.P[0].pa.isZero()) return undefined;
  const { T: at, a: { P: [{ s: symbol, pa: amount, iw: margin }] } } = data;
  const side = amount.isPositive() ? "LONG" : "SHORT";
  const evidence = JSON.stringify(raw);
  return { kind: "margin", symbol, side, quantity: amount.abs(), margin, at, evidence };
}

function orderEvent(raw: unknown): AccountEvent {
  const { o } = orderUpdate.parse(raw);
  const reported = observedOrder({
    ...commonOf(o),
    ...{ orderId: o.i, clientOrderId: o.c, type: o.o, status: o.X, origQty: o.q, executedQty: o.z },
    time: o.x === "NEW" ? o.T : undefined,
    updateTime: o.T,
    reason: o.X.startsWith("EXPIRED") ? EXPIRY_REASONS[o.er ?? ""] : undefined,
    evidence: JSON.stringify(raw),
  });
  // Nothing else tells a modify that shrinks an exit from the exchange's own cut to the position.
  const order = o.x === "AMENDMENT" ? { ...reported, amendedAt: [o.T] } : reported;
  // A fill that lacks its id or its price is left to history.
  const fill: Fill | undefined = o.l && o.L && o.t && o.t !== "0"
    ? {
      ...{ symbol: o.s, orderId: o.i, tradeId: o.t, price: o.L, quantity: o.l, at: o.T },
      quoteQuantity: o.L.times(o.l),
      fee: o.n ?? Decimal.ZERO,
      feeAsset: o.N ?? "",
      realised: o.rp ?? Decimal.ZERO,
    }
    : undefined;
  return { kind: "order", order, ...fill && { fill } };
}

function stopEvent(raw: unknown): AccountEvent {
  const { o, T } = stopUpdate.parse(raw);
  const order = observedStop({
    ...commonOf(o),
    ...{ algoId: o.aid, clientAlgoId: o.caid, orderType: o.o, algoStatus: o.X, quantity: o.q },
    ...{ triggerPrice: o.tp, callbackRate: undefined, workingType: o.wt, actualOrderId: o.ai },
    updateTime: T,
    reason: o.rm ? oneLine(o.rm) : undefined,
    evidence: JSON.stringify(raw),
  });
  return { kind: "order", order };
}

function commonOf({ s, S, ps, f, p, R, cp, gtd }: z.output<typeof shared>) {
  const flags = { reduceOnly: R, closePosition: cp, goodTillDate: gtd };
  return { symbol: s, side: S, positionSide: ps, timeInForce: f, price: p, ...flags };
}
