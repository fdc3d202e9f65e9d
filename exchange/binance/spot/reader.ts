import * as z from "zod";
import {
  type Account,
  type AccountReader,
  type Amendment,
  type Candle,
  type CandleQuery,
  type Depth,
  ExchangeError,
  type KeyRights,
  type MarketReader,
  type OrderReference,
  type Pace,
  PAGE_SIZE,
  type Spread,
  type SymbolTerms,
} from "../../ports/exchange.ts";
import { Decimal } from "../../values/decimal.ts";
import type { Fill, ObservedOrder } from "../../values/order.ts";
import type { SymbolRules } from "../../values/symbol_rules.ts";
import type { Params } from "../common/credentials.ts";
import { BinanceClient } from "../common/client.ts";
import {
  apiRestrictions,
  candlesReply,
  depthReply,
  failed,
  keyRightsOf,
  spreadsReply,
  thoseThatFit,
} from "../common/replies.ts";
import type { Spender } from "../common/weight_budget.ts";
import { orderCountsIn } from "../common/order_budget.ts";
import { rateLimitSchema } from "../common/rate_limit.ts";
import { exchangeInfoReply } from "./exchange_info.ts";
import { allocationRow, amendmentRow, orderRow, type Paged, tradeRow } from "./order_reports.ts";
import { SPOT_CODES } from "./product.ts";
import { referenceParams } from "./writes.ts";
import * as replies from "./replies.ts";

/** More names than this make too long a URL, and asking for all weighs the same. */
const MAX_NAMED_SYMBOLS = 100;
const MAX_PAGES_PER_ORDER = 100;
const NO_REFERENCE_PRICE_RECHECK_MS = 60_000;
/** Unless it is asked for others, `exchangeInfo` lists only symbols with one of these. */
const LISTED_PERMISSIONS = ["SPOT", "MARGIN", "LEVERAGED"];

const orderRows = z.array(orderRow);

/** The client's read-only calls. */
export abstract class BinanceReader extends BinanceClient implements MarketReader, AccountReader {
  /** When each symbol was last seen to have no reference price. */
  readonly #unreferencedAt = new Map<string, number>();
  /** The account's other permissions, such as its trading group, as they were last read. */
  #groups: readonly string[] = [];

  async symbols(only?: readonly string[]): Promise<SymbolRules[]> {
    const params = { showPermissionSets: "false", symbols: only && JSON.stringify(only) };
    const info = await this.#public(exchangeInfoReply, "exchangeInfo", params);
    if (only) return info.symbols;
    this.link.budget.adopt(info.weightLimits);
    this.link.orders.adopt(info.orderLimits);
    const listed = new Map<string, SymbolRules>(info.symbols.map((rules) => [rules.symbol, rules]));
    for (const group of this.#groups) {
      for (const rules of await this.#symbolsOf(group)) listed.getOrInsert(rules.symbol, rules);
    }
    return [...listed.values()];
  }

  prices(symbols?: readonly string[]): Promise<Map<string, Decimal>> {
    return symbols === undefined
      ? this.#public(replies.pricesReply, "ticker/price", {}, "prices")
      : this.#tickers(replies.pricesReply, "ticker/price", symbols);
  }

  spreads(symbols: readonly string[]): Promise<Map<string, Spread>> {
    return this.#tickers(spreadsReply, "ticker/bookTicker", symbols);
  }

  async averagePrice(symbol: string): Promise<Decimal | undefined> {
    return await this.#referencePrice(symbol) ??
      await this.#public(replies.averagePriceReply, "avgPrice", { symbol });
  }

  candles(symbol: string, query: CandleQuery): Promise<Candle[]> {
    const { interval, limit, startTime, endTime, forAgent } = query;
    const params = { symbol, interval, limit, startTime, endTime };
    return this.#public(candlesReply, "klines", params, forAgent ? "relay" : undefined);
  }

  depth(symbol: string): Promise<Depth> {
    return this.#public(depthReply, "depth", { symbol, limit: 50 }, "relay");
  }

  async account(): Promise<Account> {
    const params = { omitZeroBalances: "true" };
    const { account, permissions } = await this.#signed(replies.accountReply, "account", params);
    this.#groups = permissions.filter((name) => !LISTED_PERMISSIONS.includes(name));
    return account;
  }

  async keyRights(): Promise<KeyRights | undefined> {
    const { environment, simulator } = this.link.endpoints;
    if (environment === "testnet" && !simulator) return undefined;
    try {
      const path = "/sapi/v1/account/apiRestrictions";
      return keyRightsOf(await this.rest.read(apiRestrictions, { path, signed: true }), "Spot");
    } catch (error) {
      // Only prod is known to serve this call, so only there is a refusal a fault.
      const mayLackIt = environment !== "prod" || simulator;
      if (mayLackIt && failed(error, "refused", "credentials")) return undefined;
      throw error;
    }
  }

  async terms(symbol: string, { forAgent }: { forAgent: boolean }): Promise<SymbolTerms> {
    const read = <T>(reply: z.ZodType<T>, name: string): Promise<T | undefined> =>
      this.#signed(reply, name, { symbol }, forAgent ? "relay" : "prompt")
        .catch((error) => failed(error, "refused") ? undefined : Promise.reject(error));
    const [feeRate, maxAssets = new Map()] = await Promise.all([
      read(replies.feeRateReply, "account/commission"),
      read(replies.maxAssetsReply, "myFilters"),
    ]);
    return { feeRate, maxAssets };
  }

  async readOrderCounts(): Promise<void> {
    const { link } = this;
    const sentAt = link.now();
    const limits = await this.#signed(thoseThatFit(rateLimitSchema), "rateLimit/order", {});
    link.orders.adopt(limits);
    link.orders.count({ orders: 0, sentAt, at: link.now(), stated: orderCountsIn(limits) });
  }

  openOrders(): Promise<ObservedOrder[]> {
    return this.#signed(orderRows, "openOrders", {});
  }

  async order(symbol: string, id: OrderReference): Promise<ObservedOrder | "absent" | "archived"> {
    try {
      return await this.#signed(orderRow, "order", { symbol, ...referenceParams(id) });
    } catch (error) {
      const code = error instanceof ExchangeError ? error.code : undefined;
      if (code === SPOT_CODES.noSuchOrder) return "absent";
      if (code === SPOT_CODES.archivedOrder) return "archived";
      throw error;
    }
  }

  orders(symbol: string, fromOrderId?: string, pace?: Pace): Promise<ObservedOrder[]> {
    const params = { symbol, orderId: fromOrderId, limit: PAGE_SIZE };
    return this.#signed(orderRows, "allOrders", params, pace);
  }

  async fills(symbol: string, orderId: string): Promise<Fill[]> {
    const of = { symbol, orderId };
    const trades = await this.#allPages(tradeRow, "myTrades", of, "fromId");
    if (trades.length > 0) {
      const order = await this.order(symbol, { orderId });
      const traded = Decimal.sum(trades.map(({ quantity }) => quantity));
      if (typeof order === "object" && traded.atLeast(order.filled)) return trades;
    }
    const routed = await this.#allPages(allocationRow, "myAllocations", of, "fromAllocationId");
    return [...trades, ...routed].sort((a, b) => a.at - b.at);
  }

  async trades(symbol: string, until?: number): Promise<Fill[]> {
    const params = { symbol, endTime: until, limit: PAGE_SIZE };
    return (await this.#signed(z.array(tradeRow), "myTrades", params)).map(({ value }) => value);
  }

  amendments(symbol: string, orderId: string): Promise<Amendment[]> {
    return this.#allPages(amendmentRow, "order/amendments", { symbol, orderId }, "fromExecutionId");
  }

  /** Each is asked for alone, since a permission that no symbol has may be refused. */
  #symbolsOf(permissions: string): Promise<SymbolRules[]> {
    const params = { permissions, showPermissionSets: "false" };
    return this.#public(exchangeInfoReply, "exchangeInfo", params).then(
      ({ symbols }) => symbols,
      (error) => failed(error, "refused") ? [] : Promise.reject(error),
    );
  }

  async #referencePrice(symbol: string): Promise<Decimal | undefined> {
    const sinceMs = this.link.now() - (this.#unreferencedAt.get(symbol) ?? -Infinity);
    if (Math.abs(sinceMs) < NO_REFERENCE_PRICE_RECHECK_MS) return undefined;
    const price = await this.#public(replies.referencePriceReply, "referencePrice", { symbol })
      .catch((error) => failed(error, "refused") ? undefined : Promise.reject(error));
    if (price === undefined) this.#unreferencedAt.set(symbol, this.link.now());
    return price;
  }

  async #tickers<T>(
    reply: z.ZodType<Map<string, T>>,
    name: string,
    symbols: readonly string[],
  ): Promise<Map<string, T>> {
    const wanted = new Set(symbols);
    if (wanted.size === 0) return new Map();
    const named = wanted.size <= MAX_NAMED_SYMBOLS ? JSON.stringify([...wanted]) : undefined;
    const read = (symbols?: string) => this.#public(reply, name, { symbols }, "prices");
    const tickers = await read(named).catch((error) =>
      // One delisted symbol fails the whole call, and must not cost the others their prices.
      failed(error, "unknown-symbol") ? read() : Promise.reject(error)
    );
    return new Map([...tickers].filter(([symbol]) => wanted.has(symbol)));
  }

  /** Starts from id 0, because without a cursor Binance gives only the newest page. */
  async #allPages<T>(
    row: z.ZodType<Paged<T>>,
    name: string,
    params: Params,
    cursorName: string,
  ): Promise<T[]> {
    const values: T[] = [];
    for (let page = 0, from = 0n; page < MAX_PAGES_PER_ORDER; page++) {
      const query = { ...params, [cursorName]: String(from), limit: PAGE_SIZE };
      const rows = await this.#signed(z.array(row), name, query);
      values.push(...rows.map(({ value }) => value));
      const last = rows[PAGE_SIZE - 1];
      if (last === undefined) return values;
      from = BigInt(last.cursor) + 1n;
    }
    const most = MAX_PAGES_PER_ORDER * PAGE_SIZE;
    throw new ExchangeError(`One order has more than ${most} rows in ${name}.`, "refused");
  }

  #public<T>(reply: z.ZodType<T>, name: string, params?: Params, pace?: Spender): Promise<T> {
    return this.rest.read(reply, { path: `/api/v3/${name}`, params, pace });
  }

  #signed<T>(reply: z.ZodType<T>, name: string, params: Params, pace?: Spender): Promise<T> {
    return this.rest.read(reply, { path: `/api/v3/${name}`, params, pace, signed: true });
  }
}
