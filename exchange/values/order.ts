import type { Decimal } from "./decimal.ts";

export const SIDES = ["BUY", "SELL"] as const;
export const TIMES_IN_FORCE = ["GTC", "IOC", "FOK"] as const;
export const ORDER_TYPES = [
  "LIMIT",
  "MARKET",
  "LIMIT_MAKER",
  "STOP_LOSS",
  "STOP_LOSS_LIMIT",
  "TAKE_PROFIT",
  "TAKE_PROFIT_LIMIT",
] as const;

export const POSITION_SIDES = ["LONG", "SHORT"] as const;

export type PositionSide = typeof POSITION_SIDES[number];
export const SELF_TRADE_MODES = [
  "NONE",
  "EXPIRE_TAKER",
  "EXPIRE_MAKER",
  "EXPIRE_BOTH",
  "DECREMENT",
  "TRANSFER",
] as const;

export type Side = typeof SIDES[number];
export type TimeInForce = typeof TIMES_IN_FORCE[number];
export type OrderType = typeof ORDER_TYPES[number];

/**
 * What makes one exchange order that order. A value that the type does not take is absent, never
 * zero or a default: a market order has no price and no time in force, and an order for a quote
 * amount has no quantity. So terms as sent and terms as reported compare field by field.
 */
export interface Terms {
  readonly symbol: string;
  readonly side: Side;
  /** An `OrderType`, or whatever else Binance reports for someone else's order. */
  readonly type: string;
  /** Also absent while a pending leg waits to sell whatever its working order buys. */
  readonly quantity?: Decimal;
  readonly quoteOrderQty?: Decimal;
  readonly price?: Decimal;
  readonly stopPrice?: Decimal;
  /** In basis points. The stop trails from `stopPrice` on, or without one from the next trade. */
  readonly trailingDelta?: number;
  readonly timeInForce?: string;
  /** With the time in force `GTD`: when the exchange ends it. */
  readonly goodTillDate?: number;
  /** On a contract. The second is there only in hedge mode, which has no use for the first. */
  readonly reduceOnly?: true;
  readonly positionSide?: PositionSide;
  /** A stop with no quantity, for whatever the position is when it fires. */
  readonly closePosition?: true;
  /** A contract's stop goes by the mark price unless this says otherwise. */
  readonly onLastPrice?: true;
}

/** What an agent asks for. An OCO's `price` is its maker leg; its stop leg may have a limit too. */
export interface Intent extends Terms {
  readonly type: OrderType | "OCO";
  readonly timeInForce?: TimeInForce;
  readonly stopLimitPrice?: Decimal;
  /** With a buy: the prices at which what it has bought is to be sold again. */
  readonly stopLoss?: Decimal;
  readonly takeProfit?: Decimal;
  /** The seq of the agent's own order that this one is to take the place of. */
  readonly replaces?: number;
  /** Makes an OCO's first leg a take-profit. `price` is then that leg's limit, if it has one. */
  readonly profit?: Pick<Intent, "trailingDelta" | "timeInForce"> & { readonly stopPrice: Decimal };
  /** With a buy: the sale of what it has bought, which the exchange places once it has filled in full. */
  readonly pending?: Omit<Intent, "symbol" | "side" | "quantity" | "pending" | "sequel">;
  /** Any other order that is to follow a fill in full. The gate judges it then, and bonded sends it. */
  readonly sequel?: Omit<Intent, "symbol" | "pending" | "sequel">;
  readonly handling?: Handling;
}

/** How the exchange is to work an order. None of it changes the most that can trade, or the price. */
export interface Handling {
  readonly selfTradePreventionMode?: typeof SELF_TRADE_MODES[number];
  /** For each of the intent's legs. The strategy is a bot's own label, and is never sent. */
  readonly legs: readonly {
    readonly icebergQty?: Decimal;
    readonly strategyId?: string;
    readonly strategyType?: string;
  }[];
}

/** Terms, with what only an intent has. */
export type AnyTerms =
  & Terms
  & Pick<Intent, "stopLimitPrice" | "stopLoss" | "takeProfit" | "profit" | "handling">
  & Pick<Intent, "pending" | "sequel">;

/** One exchange order with the client id that bonded stamped on it. */
export interface StampedOrder {
  /** How much of it the book shows at a time. */
  readonly icebergQty?: Decimal;
  readonly clientOrderId: string;
  readonly terms: Terms;
}

/** An order as the exchange reports it, in a reply, an event or a row of history. */
export interface ObservedOrder {
  readonly terms: Terms;
  /** An int64, unique only within its symbol. */
  readonly orderId: string;
  /** The id that it carries now. A cancel or an amend renames an order. */
  readonly clientOrderId: string;
  /** The id before this very cancel or amend, where the report gives it. */
  readonly earlierClientOrderId?: string;
  /** When it was amended, where that was looked up. A report itself dates only its last change. */
  readonly amendedAt?: readonly number[];
  /** Binance's status. Unknown ones occur and count as live. */
  readonly status: string;
  /** Why it expired, where Binance says. */
  readonly reason?: string;
  /** A stop on a contract fires as a new order, with this id. Its own status is then `TRIGGERED`. */
  readonly firedAs?: string;
  readonly filled: Decimal;
  /** Absent in replies to a place or a cancel, which do not state it. */
  readonly createdAt?: number;
  readonly updatedAt: number;
  /** The exchange's own JSON for it, ids unrounded. */
  readonly evidence: string;
}

export interface Fill {
  readonly symbol: string;
  readonly orderId: string;
  /** Unique within its order. A smart-routed fill has an allocation id, given as `a<id>`. */
  readonly tradeId: string;
  readonly price: Decimal;
  readonly quantity: Decimal;
  readonly quoteQuantity: Decimal;
  readonly fee: Decimal;
  readonly feeAsset: string;
  /** On a contract: the gain that the exchange has put into the wallet for it, before the fee. */
  readonly realised?: Decimal;
  readonly at: number;
}

const FINAL_STATUSES = new Set([
  "FILLED",
  "CANCELED",
  "EXPIRED",
  "EXPIRED_IN_MATCH",
  "REJECTED",
  "TRIGGERED",
]);

export function isFinal(status: string): boolean {
  return FINAL_STATUSES.has(status);
}

const LIVE_STATUSES = new Set(["PENDING_NEW", "NEW", "PARTIALLY_FILLED"]);

/** An order with any other status counts as live, since nothing says that it has ended. */
export function isKnownStatus(status: string): boolean {
  return isFinal(status) || LIVE_STATUSES.has(status);
}

/** The exchange orders that an intent becomes: itself, or an OCO's maker leg and then its stop. */
export function legsOf(intent: Intent): Terms[] {
  if (intent.type !== "OCO") return [termsOf(intent)];
  const { symbol, side, quantity, price, stopPrice, stopLimitPrice, trailingDelta } = intent;
  const stop = stopLimitPrice === undefined
    ? { type: "STOP_LOSS" }
    : { type: "STOP_LOSS_LIMIT", price: stopLimitPrice, timeInForce: intent.timeInForce ?? "GTC" };
  return [
    { symbol, side, quantity, ...profitLeg(price, intent.profit) },
    { symbol, side, quantity, stopPrice, ...stop, ...trailingDelta && { trailingDelta } },
  ];
}

function profitLeg(
  price: Decimal | undefined,
  profit: Intent["profit"],
): Omit<Terms, "symbol" | "side"> {
  if (profit === undefined) return { type: "LIMIT_MAKER", price };
  return price === undefined
    ? { type: "TAKE_PROFIT", ...profit }
    : { type: "TAKE_PROFIT_LIMIT", price, ...profit, timeInForce: profit.timeInForce ?? "GTC" };
}

function termsOf(intent: Intent): Terms {
  const hasMore = intent.stopLoss || intent.takeProfit || intent.pending || intent.handling ||
    intent.sequel || intent.replaces !== undefined;
  if (!hasMore) return intent;
  const { stopLoss: _s, takeProfit: _t, replaces: _r, handling: _h, ...rest } = intent;
  const { pending: _p, sequel: _q, ...terms } = rest;
  return terms;
}

/** An OCO with a take-profit as two orders, since one intent's fields do not price both. Any other as it is. */
export function partsOf(intent: Intent): Intent[] {
  return intent.profit ? legsOf(intent) as Intent[] : [intent];
}

/** The sale that follows a buy, with no quantity: it is for whatever was bought. */
export function pendingOf(
  { symbol, pending }: Pick<Intent, "symbol" | "pending">,
): Intent | undefined {
  return pending && { symbol, side: "SELL", ...pending };
}

export function sequelOf(
  { symbol, sequel }: Pick<Intent, "symbol" | "sequel">,
): Intent | undefined {
  return sequel && { symbol, ...sequel };
}

/** The order that is to follow this one's fill, whoever places it. */
export function nextOf(intent: Pick<Intent, "symbol" | "pending" | "sequel">): Intent | undefined {
  return pendingOf(intent) ?? sequelOf(intent);
}

/** It waits for a price before it goes on the book. */
export function isTriggered({ stopPrice, trailingDelta }: Terms): boolean {
  return stopPrice !== undefined || trailingDelta !== undefined;
}

/** It trades at once or not at all. */
export function isImmediate(terms: Terms): boolean {
  const { type, timeInForce } = terms;
  return type === "MARKET" ||
    (!isTriggered(terms) && (timeInForce === "IOC" || timeInForce === "FOK"));
}

const FLAGS = ["reduceOnly", "closePosition", "onLastPrice"] as const;

/** One text for equal terms, and different text otherwise. Tags are computed over it. */
export function fingerprint(terms: AnyTerms): string {
  const { symbol, side, type, quantity, quoteOrderQty, price, stopPrice, timeInForce } = terms;
  const { stopLimitPrice, trailingDelta, stopLoss, takeProfit, goodTillDate, profit } = terms;
  const parts = [symbol, side, type, quantity, quoteOrderQty, price, stopPrice, timeInForce];
  if (stopLimitPrice) parts.push(stopLimitPrice);
  if (trailingDelta !== undefined) parts.push(`trailing ${trailingDelta}`);
  if (stopLoss) parts.push(`stop loss ${stopLoss}`);
  if (takeProfit) parts.push(`take profit ${takeProfit}`);
  for (const flag of FLAGS) if (terms[flag]) parts.push(flag);
  if (terms.positionSide) parts.push(terms.positionSide);
  if (goodTillDate !== undefined) parts.push(`until ${goodTillDate}`);
  if (profit) parts.push(`profit ${profit.stopPrice} ${profit.trailingDelta}`);
  return parts.join("|");
}

/** For people: "BUY 0.25 ETHUSDT LIMIT at 2000". */
export function describeTerms(terms: AnyTerms): string {
  const { side, symbol, type, quantity, quoteOrderQty, price, stopPrice, stopLimitPrice } = terms;
  const size = quoteOrderQty ? `${quoteOrderQty} worth of` : quantity;
  const next = nextOf(terms);
  return [
    side,
    size,
    symbol,
    type,
    price && `at ${price}`,
    stopPrice && `stop ${stopPrice}`,
    terms.trailingDelta && `trailing ${terms.trailingDelta / 100}%`,
    stopLimitPrice && `limit ${stopLimitPrice}`,
    terms.stopLoss && `stop loss ${terms.stopLoss}`,
    terms.takeProfit && `take profit ${terms.takeProfit}`,
    terms.profit && `take profit ${terms.profit.stopPrice}`,
    next && `then ${describeTerms(next)}`,
    terms.reduceOnly && "reduce-only",
    terms.closePosition && "for the whole position",
    terms.positionSide && `on the ${terms.positionSide.toLowerCase()} side`,
  ].filter(Boolean).join(" ");
}
