import { Decimal } from "../../../values/decimal.ts";
import type { CoreOptions } from "./account.ts";
import { ApiError } from "../../common/api_error.ts";
import { History } from "./history.ts";
import {
  changedRules,
  DEFAULT_BALANCES,
  DEFAULT_LISTINGS,
  type Listing,
  type RuleChanges,
} from "./listing.ts";
import { Market } from "./market.ts";
import { type Amount, decimal, SMALLEST_AMOUNT } from "../../common/amount.ts";
import { remaining, type SimEvent, type SimOrder, type SimTrade } from "./model.ts";
import type { BookShape } from "../../common/quotes.ts";
import { type Bar, pathOf } from "../../common/tape.ts";
import type { OrderRef } from "../../common/order_ref.ts";
import { Trading } from "./trading.ts";

interface Holding {
  readonly asset: string;
  readonly amount: Amount;
}

/** Null puts a setting back to its default. */
export type BookChanges = BookShape & Partial<Record<"average" | "referencePrice", Amount | null>>;

/**
 * A spot exchange with one account: synchronous, deterministic and without I/O. To trading it adds
 * all that happens to an account from outside, and the truth about it.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { VirtualClock } from "../../../virtual_clock.ts";
 * const core = new SimCore({ clock: new VirtualClock() });
 * core.place({ symbol: "ETHUSDT", side: "BUY", type: "MARKET", quantity: "2" });
 * assert.equal(String(core.wallet.total("ETH")), "2.998");
 * ```
 */
export class SimCore extends Trading {
  readonly #firstId: bigint;
  readonly #openingBalances: Readonly<Record<string, Amount>>;

  constructor(options: CoreOptions) {
    super(options);
    this.#firstId = options.firstId ?? 1n;
    this.#openingBalances = options.balances ?? DEFAULT_BALANCES;
    for (const listing of options.listings ?? DEFAULT_LISTINGS) this.list(listing);
    this.#refill();
  }

  /** The result stops listening. */
  subscribe(listener: (event: SimEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Every order since the last wipe, by symbol and then id, also those that history hides. */
  orders(symbol?: string): SimOrder[] {
    return this.#histories(symbol).flatMap((history) => history.orders);
  }

  /** Every fill since the last wipe, allocations too. */
  trades(symbol?: string): SimTrade[] {
    return this.#histories(symbol).flatMap((history) => history.trades.concat(history.allocations));
  }

  list(listing: Listing): Market {
    const market = new Market(listing, this.#firstId, this);
    if (this.markets.has(market.symbol)) throw new ApiError(-1121, "Symbol is already listed.");
    this.markets.set(market.symbol, market);
    if (this.keepHistory) market.tape.print(this.now(), market.price, Decimal.ZERO);
    return market;
  }

  /** Ends the symbol's open orders. From then on it answers -1121. */
  delist(symbol: string): void {
    const market = this.market(symbol);
    for (const order of market.open.values()) this.expire(order);
    market.listed = false;
  }

  setRules(symbol: string, changes: RuleChanges): void {
    const market = this.market(symbol);
    market.rules = changedRules(changes, market.rules);
    this.announceMarket({ market });
  }

  setBook(symbol: string, changes: BookChanges): void {
    const market = this.market(symbol);
    market.reshape(changes);
    for (const name of ["average", "referencePrice"] as const) {
      const value = changes[name];
      if (value !== undefined) market[name] = value === null ? undefined : decimal(value);
    }
    this.announceMarket({ market });
  }

  /** Stops fire at the new price; resting orders fill at their own, with up to `volume` in all. */
  setPrice(symbol: string, price: Amount, volume?: Amount): void {
    const market = this.market(symbol);
    market.price = decimal(price);
    if (this.keepHistory) market.tape.print(this.now(), market.price, Decimal.ZERO);
    this.announceMarket({ market, trade: volume === undefined ? {} : { volume: decimal(volume) } });
    if (market.open.size === 0) return;
    this.engine.sweep(market, volume === undefined ? undefined : decimal(volume));
    // The candle closes at the new price, and not at that of an order which was filled on the way.
    if (this.keepHistory) market.tape.print(this.now(), market.price, Decimal.ZERO);
    this.publishBalances();
  }

  playBar(symbol: string, bar: Pick<Bar, "open" | "high" | "low" | "close">): void {
    for (const price of pathOf(bar)) this.setPrice(symbol, price);
  }

  /** Someone trades with a resting order, for all that is left of it unless told. */
  fill(ref: OrderRef, quantity?: Amount): SimOrder {
    const order = this.#resting(ref);
    const fill = { quantity: upTo(order, quantity), price: order.price, maker: true };
    this.engine.fill(this.market(order.symbol), order, fill);
    this.publishBalances();
    return order;
  }

  /** An outside order of this account takes a resting one: two fills with one trade id. */
  selfTrade(ref: OrderRef): SimOrder {
    const maker = this.#resting(ref);
    const market = this.market(maker.symbol);
    const terms = { quantity: remaining(maker), price: maker.price };
    const taker = this.admit(market, {
      symbol: maker.symbol,
      side: maker.side === "BUY" ? "SELL" : "BUY",
      type: "LIMIT",
      timeInForce: "GTC",
      stpMode: "NONE",
      ...terms,
    });
    const tradeId = market.nextTradeId++;
    this.engine.fill(market, maker, { ...terms, maker: true }, tradeId);
    this.engine.fill(market, taker, { ...terms, maker: false }, tradeId);
    this.publishBalances();
    return taker;
  }

  /**
   * Self-trade prevention takes `quantity` off a resting order, or all of it, without a trade.
   * With `transfer` the funds also change hands, as between accounts of one trade group.
   */
  preventMatch(ref: OrderRef, quantity?: Amount, transfer = false): SimOrder {
    const order = this.#resting(ref);
    const market = this.market(order.symbol);
    const prevented = upTo(order, quantity);
    order.prevented = order.prevented.plus(prevented);
    if (transfer) {
      const quote = market.quoteFor(prevented, order.price);
      const buying = order.side === "BUY";
      this.wallet.spend(order.hold!, buying ? quote : prevented);
      this.wallet.move(buying ? market.base : market.quote, buying ? prevented : quote);
    }
    const execution = { type: "TRADE_PREVENTION", prevented };
    if (remaining(order).isZero()) this.engine.end(market, order, "EXPIRED_IN_MATCH", execution);
    else {
      this.engine.releaseSurplus(market, order);
      this.report(order, execution);
    }
    this.publishBalances();
    return order;
  }

  /** The exchange ends an order, and the rest of its list, of its own accord. */
  expire(ref: OrderRef, reason = "EXCHANGE_CANCELED"): SimOrder {
    const order = this.openOrder(ref);
    for (const leg of order.list?.orders ?? [order]) {
      if (this.open.has(leg)) this.engine.expire(this.market(leg.symbol), leg, reason);
    }
    this.publishBalances();
    return order;
  }

  /** Ends an open order with any status, such as one that no client knows. */
  endWithStatus(ref: OrderRef, status: string): SimOrder {
    const order = this.openOrder(ref);
    this.engine.end(this.market(order.symbol), order, status, { type: status });
    this.publishBalances();
    return order;
  }

  /** Keeps an order and its fills out of history for a while, so that later ids show first. */
  hide(ref: OrderRef, forMs: number): void {
    this.#known(ref).hiddenUntil = this.now() + forMs;
  }

  /** Archives an order that ended unfilled, without the wait of 90 days. */
  archive(ref: OrderRef): void {
    this.#known(ref).archived = true;
  }

  /** A deposit or, when negative, a withdrawal. */
  transfer(asset: string, amount: Amount): void {
    const delta = decimal(amount);
    this.wallet.move(asset, delta);
    this.emit({ kind: "transfer", asset, delta });
    this.publishBalances({ byOrder: false });
  }

  /** Binance's Convert: no order, and a `balanceUpdate` for each side. */
  convert(from: Holding, to: Holding, arrivalFirst = false): void {
    // Throws before anything has moved, if the funds are not there.
    this.wallet.release(this.wallet.hold(from.asset, decimal(from.amount)));
    const sides = [{ ...from, amount: decimal(from.amount).negated() }, to];
    for (const { asset, amount } of arrivalFirst ? sides.reverse() : sides) {
      this.transfer(asset, amount);
    }
  }

  /** A token swap, or with the same name a redenomination: each free coin becomes `ratio` new ones. */
  swap(asset: string, into: string, ratio: Amount): void {
    const held = this.wallet.free(asset);
    this.wallet.move(asset, held.negated());
    this.moveSilently(into, held.times(decimal(ratio)).truncatedTo(SMALLEST_AMOUNT));
  }

  /** Another system locks funds or, when negative, frees them. */
  lockExternally(asset: string, amount: Amount): void {
    const delta = decimal(amount);
    this.wallet.move(asset, delta.negated(), delta);
    this.emit({ kind: "externalLock", asset, delta });
    this.publishBalances({ byOrder: false });
  }

  /** A change that nothing explains, as from Earn or a dust sweep. */
  moveSilently(asset: string, amount: Amount): void {
    this.wallet.move(asset, decimal(amount));
    this.publishBalances({ byOrder: false, push: this.quirks.silentMovesPushBalance });
  }

  /** Moves the exchange's clock, either way. */
  jumpClock(byMs: number): void {
    this.clockOffsetMs += byMs;
  }

  /** The testnet's reset: orders vanish and balances refill, without an event. Keys survive. */
  wipe(): void {
    for (const market of this.markets.values()) {
      market.open.clear();
      market.openByClientId.clear();
      market.history = new History(this);
      if (this.quirks.wipeRestartsIds) market.nextOrderId = market.nextTradeId = 1n;
    }
    if (this.quirks.wipeRestartsIds) this.nextListId = 1n;
    this.open.clear();
    this.openLists.clear();
    this.lists.length = 0;
    this.#refill();
  }

  #refill(): void {
    for (const { asset, free, locked } of this.wallet.balances.values()) {
      this.wallet.move(asset, free.negated(), locked.negated());
    }
    this.wallet.balances.clear();
    for (const [asset, amount] of Object.entries(this.#openingBalances)) {
      this.wallet.move(asset, decimal(amount));
    }
    this.publishBalances({ push: false });
  }

  #histories(symbol: string | undefined): History[] {
    const markets = symbol === undefined ? [...this.markets.values()] : [this.markets.get(symbol)];
    return markets.flatMap((market) => market?.history ?? []);
  }

  #known(ref: OrderRef): SimOrder {
    return this.find(ref) ?? this.openOrder(ref);
  }

  #resting(ref: OrderRef): SimOrder {
    const order = this.openOrder(ref);
    if (order.workingTime === undefined) throw new ApiError(-2011, "Order is not on the book.");
    return order;
  }
}

function upTo(order: SimOrder, amount: Amount | undefined): Decimal {
  const quantity = Decimal.min(remaining(order), decimal(amount ?? remaining(order)));
  if (!quantity.isPositive()) throw new ApiError(-1013, "Invalid quantity.");
  return quantity;
}
