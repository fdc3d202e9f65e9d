import type { Decimal } from "../values/decimal.ts";
import {
  type Fill,
  type ObservedOrder,
  type PositionSide,
  type StampedOrder,
  Terms,
} from "../values/order.ts";
import type { SymbolRules } from "../values/symbol_rules.ts";
import type { PriceStream } from "./price_stream.ts";

/** An order must reach the exchange within this long of its signed time, or it is refused. */
export const RECEIVE_WINDOW_MS = 5_000;

/** The most rows that one call for history returns. A full page means: ask again. */
export const PAGE_SIZE = 1_000;

/** One account on one exchange. Reads throw `ExchangeError`. Writes never throw and never resend. */
export interface Exchange extends MarketReader, AccountReader {
  /** Without one, prices are only polled. */
  readonly priceStream?: PriceStream;
  /** The exchange's time: the local clock plus the last measured offset. */
  now(): number;
  /** Measures the offset again, and gives the time exactly as the exchange stated it. */
  syncClock(): Promise<number>;
  /** How long that measurement took. The offset may be too low by as much. */
  roundTripMs(): number | undefined;
  /** What is read `forAgent` is paid out of the bots' share of the weight, and cannot starve the audit. */
  terms(symbol: string, options: { forAgent: boolean }): Promise<SymbolTerms>;
  /** How many more orders the exchange's limits on new orders leave room for now. */
  orderRoom(): OrderRoom;
  /** Takes that many orders out of the room, from their authorisation until `place` has ended. */
  reserveOrders(count: number): Disposable;
  /** Learns how much of the room an earlier process, or another key, has used. */
  readOrderCounts(): Promise<void>;
  place(placement: Placement): Promise<WriteResult>;
  cancel(cancellation: Cancellation): Promise<WriteResult>;
  /** Absent where the exchange has no such call. An acceptance reports no order. */
  reduce?(reduction: Reduction): Promise<WriteResult>;
  /** Keeps the account's event stream up, reconnecting for as long as it takes, until `close`. */
  watch(listener: StreamListener): void;
  /** Resolves true once every event sent so far has been delivered; false if the stream is down. */
  flushStream(): Promise<boolean>;
  /** Exchange time of the stream's last sign of life. */
  streamHeardAt(): number | undefined;
  /** Why an order could not be signed, or could not be sent for a rate limit, if it came now. */
  signingFault(): string | undefined;
  backoffFault(): string | undefined;
  /** Why nothing can be read, while the exchange's firewall turns every request away. */
  firewallFault(): string | undefined;
  close(): void;
}

/** What holds for this account on one symbol, beyond the symbol's public rules. */
export interface SymbolTerms {
  /** The highest that a fill can pay, with tax and special commission. Absent if it is not told. */
  readonly feeRate?: Decimal;
  /** The most of each asset that one order may trade. */
  readonly maxAssets: ReadonlyMap<string, Decimal>;
}

/** Entries have less, since a part of each limit is kept for exits. */
export interface OrderRoom {
  readonly entries: number;
  readonly exits: number;
}

export interface MarketReader {
  /**
   * Every symbol that is listed for all, and once the account was read, for it alone. With `only`,
   * any others may be left out.
   */
  symbols(only?: readonly string[]): Promise<SymbolRules[]>;
  /** Last prices of those symbols, or of all; of a contract, its mark price. Zero is no price, and is left out. */
  prices(symbols?: readonly string[]): Promise<Map<string, Decimal>>;
  /** Best bid and ask. A symbol with an empty side is left out. */
  spreads(symbols: readonly string[]): Promise<Map<string, Spread>>;
  /** The price that Binance's own filters use: its reference price, or else its average. */
  averagePrice(symbol: string): Promise<Decimal | undefined>;
  candles(symbol: string, query: CandleQuery): Promise<Candle[]>;
  /** The best 50 levels of each side, paid out of the bots' share of the weight. */
  depth(symbol: string): Promise<Depth>;
}

export interface AccountReader {
  account(): Promise<Account>;
  /** Absent where the exchange cannot tell, as on testnet. */
  keyRights(): Promise<KeyRights | undefined>;
  /** Every resting order, on every symbol. */
  openOrders(): Promise<ObservedOrder[]>;
  order(symbol: string, id: OrderReference): Promise<ObservedOrder | "absent" | "archived">;
  /** One page, oldest first: from that id on, or the newest page without one. */
  orders(symbol: string, fromOrderId?: string, pace?: Pace): Promise<ObservedOrder[]>;
  /** Every fill of one order, smart-routed ones too. */
  fills(symbol: string, orderId: string): Promise<Fill[]>;
  /** The newest page of the symbol's trades, or the newest up to that time. Oldest first. */
  trades(symbol: string, until?: number): Promise<Fill[]>;
  /** Oldest first. */
  amendments(symbol: string, orderId: string): Promise<Amendment[]>;
}

/** A `leisurely` read gives way to all others, so that a sweep never starves polls or prices. */
export type Pace = "prompt" | "leisurely";

export type OrderReference = { readonly orderId: string } | { readonly clientOrderId: string };

export interface Amendment {
  readonly earlierClientOrderId: string;
  readonly at: number;
  /** What it left the order with, where it can do more than lower the quantity. */
  readonly terms?: Pick<Terms, "price" | "quantity">;
}

export interface Spread {
  readonly bid: Decimal;
  readonly ask: Decimal;
}

/** Best first. */
export type Depth = Readonly<
  Record<"bids" | "asks", readonly (readonly [price: Decimal, quantity: Decimal])[]>
>;

export interface CandleQuery {
  readonly interval: string;
  readonly limit: number;
  readonly startTime?: number;
  readonly endTime?: number;
  /** Of the price at which positions are valued, where that is not the traded one. */
  readonly marked?: true;
  readonly forAgent?: boolean;
}

export interface Candle {
  readonly openTime: number;
  readonly open: Decimal;
  readonly high: Decimal;
  readonly low: Decimal;
  readonly close: Decimal;
  readonly volume: Decimal;
}

export interface Balance {
  readonly free: Decimal;
  readonly locked: Decimal;
}

export interface Account {
  readonly uid: string;
  readonly canTrade: boolean;
  /** The higher of the maker and taker rates. */
  readonly feeRate: Decimal;
  readonly balances: ReadonlyMap<string, Balance>;
  /** The time of the last change that this reading includes, where the exchange says. */
  readonly updatedAt?: number;
}

export interface KeyRights {
  readonly trading: boolean;
  readonly withdrawals: boolean;
  readonly internalTransfers: boolean;
  readonly universalTransfers: boolean;
  /** Whether it works only from listed IP addresses. */
  readonly ipRestricted?: boolean;
  /** What else it may trade, such as "futures". bonded sees none of that. */
  readonly otherMarkets?: readonly string[];
}

export interface Placement {
  /** One order, or an OCO's maker leg and then its stop leg. */
  readonly legs: readonly StampedOrder[];
  /**
   * Puts a working order, `LIMIT` or `LIMIT_MAKER`, before those legs. They go on the book once it
   * has filled in full. Without a quantity they sell what it bought (OPO, OPOCO); with one, that
   * quantity (OTO, OTOCO).
   */
  readonly triggers?: true;
  /** Cancels this order first, and places the one leg only if that worked. */
  readonly replaces?: Cancellation;
  readonly selfTradePreventionMode?: string;
  /** A list's own client id. */
  readonly listClientOrderId?: string;
  /** The request's `timestamp`. It is the authorisation's time, so the log shows its window. */
  readonly signedAt: number;
}

/** Lowers a resting order's quantity. It keeps its ids and its place in the queue. */
export interface Reduction extends StampedOrder {
  readonly orderId: string;
  readonly quantity: Decimal;
}

export interface Cancellation {
  readonly symbol: string;
  readonly order: OrderReference;
  /** The cancel's own client id, by which it is told from someone else's. */
  readonly cancelId: string;
  /** As they were sent, for an exchange that keeps its stops in a book of their own. */
  readonly terms?: Terms;
  /** It is refused if any of the order has filled. */
  readonly onlyIfUnfilled?: true;
}

export type WriteResult =
  | {
    readonly outcome: "accepted";
    /** A placement's legs in their order, or what a cancel ended. */
    readonly orders: ObservedOrder[];
    readonly fills: Fill[];
    /** What a replacement cancelled: the order, or every leg of its list. */
    readonly cancelled?: ObservedOrder[];
  }
  /** It certainly did not happen. There is no `code` when the request never left. */
  | {
    readonly outcome: "refused";
    readonly code?: number;
    readonly message: string;
    /** Present when a replacement's cancel worked, so that neither order is on the book. */
    readonly cancelled?: ObservedOrder[];
  }
  | { readonly outcome: "unknown"; readonly cause: string };

export type AccountEvent =
  | { readonly kind: "order"; readonly order: ObservedOrder; readonly fill?: Fill }
  | {
    readonly kind: "leverage";
    readonly symbol: string;
    readonly leverage: number;
    readonly evidence: string;
  }
  | {
    /** Someone has added to an isolated position's margin, or taken from it. */
    readonly kind: "margin";
    readonly symbol: string;
    readonly side: PositionSide;
    readonly quantity: Decimal;
    readonly margin: Decimal;
    readonly at: number;
    readonly evidence: string;
  }
  | { readonly kind: "balances"; readonly balances: ReadonlyMap<string, Balance> }
  | {
    readonly kind: "transfer";
    readonly asset: string;
    readonly delta: Decimal;
    readonly at: number;
    readonly evidence: string;
  };

export interface StreamListener {
  /** Events flow from now on. A planned, overlapping reconnect calls neither this nor `down`. */
  up(): void;
  /** Events after `heardThrough`, in exchange time, may be lost. Also called when connecting fails. */
  down(reason: string, heardThrough?: number): void;
  /** The same event can come twice. */
  event(event: AccountEvent): void;
}

/** A read that failed, after its retries. The message gives the cause and, if any, the fix. */
export class ExchangeError extends Error {
  override readonly name = "ExchangeError";
  /** Set when a rate limit is the cause. */
  retryAfterMs?: number;

  constructor(message: string, readonly kind: ExchangeErrorKind, readonly code?: number) {
    super(message);
  }
}

export type ExchangeErrorKind =
  /** Trying again later may help: no connection, a timeout, a 5xx, a rate limit. */
  | "unavailable"
  /** The key, its signature or its IP address was refused. */
  | "credentials"
  | "unknown-symbol"
  | "refused";
