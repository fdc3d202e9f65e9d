import * as z from "zod";
import { DAY_MS, MINUTE_MS } from "../../ports/clock.ts";
import {
  type Account,
  type Amendment,
  type Candle,
  type CandleQuery,
  type Depth,
  ExchangeError,
  type KeyRights,
  type OrderReference,
  type Pace,
  PAGE_SIZE,
  type Spread,
  type SymbolTerms,
} from "../../ports/exchange.ts";
import type {
  AccountModes,
  Force,
  Funding,
  Income,
  ReportedPosition,
} from "../../ports/futures/futures_exchange.ts";
import type { Bracket, MarginSetting } from "../../values/contract.ts";
import { Decimal } from "../../values/decimal.ts";
import type { Fill, ObservedOrder } from "../../values/order.ts";
import type { SymbolRules } from "../../values/symbol_rules.ts";
import { BinanceClient } from "../common/client.ts";
import type { Params } from "../common/credentials.ts";
import {
  apiRestrictions,
  candlesReply,
  depthReply,
  failed,
  keyRightsOf,
  spreadsReply,
} from "../common/replies.ts";
import type { Spender } from "../common/weight_budget.ts";
import { exchangeInfoReply } from "./exchange_info.ts";
import {
  algoIdOf,
  amendmentRow,
  forceNamedBy,
  orderRow,
  stopRow,
  tradeRow,
} from "./order_reports.ts";
import { FUTURES_CODES } from "./product.ts";
import * as replies from "./replies.ts";
import { orderParams, stopReference } from "./writes.ts";

/** Binance keeps history for 90 days, and gives under a week of it at a time. */
const KEPT_MS = 89 * DAY_MS;
const SPAN_MS = 7 * DAY_MS - MINUTE_MS;
/** The exchange's stamps can be ahead of bonded's reading of its clock. */
const CLOCK_DOUBT_MS = 5_000;
/** Up to this many symbols, asking for each weighs less than asking for all. */
const FEW_SYMBOLS = 2;
/** Stands in where the exchange does not state a symbol's commission. */
const USUAL_FEE_RATE = Decimal.of(5, 4);
const SMALL_PAGE = 100;

const [orderRows, stopRows, tradeRows] = [z.array(orderRow), z.array(stopRow), z.array(tradeRow)];

/** The client's read-only calls. */
export abstract class FuturesReader extends BinanceClient {
  protected readonly funding = new Map<string, Funding>();
  readonly #endsAt = new Map<string, number>();

  async symbols(): Promise<SymbolRules[]> {
    const { rateLimits, symbols } = await this.#public(exchangeInfoReply, "exchangeInfo");
    const ofType = (type: string) => rateLimits.filter((one) => one.rateLimitType === type);
    this.link.budget.adopt(ofType("REQUEST_WEIGHT"));
    this.link.orders.adopt(ofType("ORDERS"));
    for (const { symbol, contract } of symbols) {
      this.#endsAt.set(symbol, contract?.endsAt ?? Infinity);
    }
    return symbols;
  }

  async prices(symbols?: readonly string[]): Promise<Map<string, Decimal>> {
    const rows = (await this.#tickers(replies.marksReply, "premiumIndex", symbols)).flat();
    for (const { symbol, lastFundingRate: rate, nextFundingTime: at } of rows) {
      this.funding.set(symbol, { rate, at });
    }
    return new Map(rows.map(({ symbol, markPrice }) => [symbol, markPrice]));
  }

  async spreads(symbols: readonly string[]): Promise<Map<string, Spread>> {
    const pages = await this.#tickers(
      replies.oneOrMany(spreadsReply),
      "ticker/bookTicker",
      symbols,
    );
    return new Map(pages.flatMap((page) => [...page]));
  }

  nextFunding(symbol: string): Funding | undefined {
    return this.funding.get(symbol);
  }

  /** The filters go by the mark price, which needs no read of its own. */
  averagePrice(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  candles(symbol: string, query: CandleQuery): Promise<Candle[]> {
    const { marked, forAgent, interval, ...range } = query;
    // There are no candles of a second here.
    const params = { symbol, ...range, interval: interval === "1s" ? "1m" : interval };
    const name = marked ? "markPriceKlines" : "klines";
    return this.#public(candlesReply, name, params, forAgent ? "relay" : undefined);
  }

  depth(symbol: string): Promise<Depth> {
    return this.#public(depthReply, "depth", { symbol, limit: 50 }, "relay");
  }

  async account(): Promise<Account> {
    const [rows, { canTrade }] = await Promise.all([
      this.#signed(replies.balancesReply, "v3/balance"),
      this.#signed(replies.configReply, "v1/accountConfig"),
    ]);
    const uid = rows[0]?.accountAlias;
    if (uid === undefined) {
      throw new ExchangeError("The futures wallet has never held anything. Fund it.", "refused");
    }
    const balances = rows.map(({ asset, balance }) =>
      [asset, { free: balance, locked: Decimal.ZERO }] as const
    );
    return { uid, canTrade, feeRate: Decimal.ZERO, balances: new Map(balances) };
  }

  /** Binance tells a key's rights only at Spot's host, which this client does not reach. */
  async keyRights(): Promise<KeyRights | undefined> {
    if (!this.link.endpoints.simulator) return undefined;
    const read = { path: "/sapi/v1/account/apiRestrictions", signed: true };
    const rights = await unlessRefused(this.rest.read(apiRestrictions, read));
    return rights && keyRightsOf(rights, "futures");
  }

  async terms(symbol: string, { forAgent }: { forAgent: boolean }): Promise<SymbolTerms> {
    const pace = forAgent ? "relay" : "prompt";
    const stated = this.#signed(replies.feeRateReply, "v1/commissionRate", { symbol }, pace);
    return { feeRate: await unlessRefused(stated) ?? USUAL_FEE_RATE, maxAssets: new Map() };
  }

  /** Only the replies to orders state the counts. */
  readOrderCounts(): Promise<void> {
    return Promise.resolve();
  }

  positions(): Promise<ReportedPosition[]> {
    return this.#signed(replies.positionsReply, "v3/positionRisk");
  }

  /** Only such an account is given an answer here. */
  async isOnPortfolioMargin(): Promise<boolean> {
    const asked = this.#signed(z.object({}), "v1/pmAccountInfo", { asset: "USDT" });
    return await unlessRefused(asked) !== undefined;
  }

  async modes(): Promise<AccountModes> {
    const config = await this.#signed(replies.configReply, "v1/accountConfig", {}, "settings");
    return { hedge: config.dualSidePosition, multiAssets: config.multiAssetsMargin };
  }

  marginSettings(): Promise<Map<string, MarginSetting>> {
    return this.#signed(replies.settingsReply, "v1/symbolConfig", {}, "settings");
  }

  async brackets(symbol: string): Promise<Bracket[]> {
    const rows = await this.#signed(replies.bracketsReply, "v1/leverageBracket", { symbol });
    const { brackets = [] } = rows.find((row) => row.symbol === symbol) ?? {};
    return brackets.toSorted((a, b) => a.cap.compare(b.cap));
  }

  async openOrders(): Promise<ObservedOrder[]> {
    const books = await Promise.all([
      this.#signed(stopRows, "v1/openAlgoOrders"),
      this.#signed(orderRows, "v1/openOrders"),
    ]);
    return this.expected(books.flat());
  }

  /** A stop comes before its order, which may carry the same client id. */
  async order(symbol: string, id: OrderReference): Promise<ObservedOrder | "absent"> {
    const isStop = "orderId" in id ? algoIdOf(id.orderId) !== undefined : undefined;
    const stop = isStop === false
      ? undefined
      : await unlessAbsent(this.#signed(stopRow, "v1/algoOrder", stopReference(id)));
    if (stop?.terms.symbol === symbol) return stop;
    if (isStop) return "absent";
    const params = { symbol, ...orderParams(id) };
    return await unlessAbsent(this.#signed(orderRow, "v1/order", params)) ?? "absent";
  }

  /** Without the stops, and only of the last week. */
  async orders(symbol: string, fromOrderId?: string, pace?: Pace): Promise<ObservedOrder[]> {
    const params = { symbol, orderId: fromOrderId, limit: PAGE_SIZE };
    return this.expected(await this.#signed(orderRows, "v1/allOrders", params, pace));
  }

  async ordersSince(symbol: string, from: number, pace?: Pace): Promise<ObservedOrder[]> {
    const stops = await this.#ordersSince(stopRows, "v1/allAlgoOrders", { symbol }, from, pace);
    const orders = await this.#ordersSince(orderRows, "v1/allOrders", { symbol }, from, pace);
    return [...stops, ...orders].sort((a, b) => timeOf(a) - timeOf(b));
  }

  allOrdersSince(from: number): Promise<ObservedOrder[] | undefined> {
    return unlessRefused(this.#ordersSince(orderRows, "v1/allOrders", {}, from));
  }

  /** Asked by id from the first, because by default Binance looks only a week back. */
  async fills(symbol: string, orderId: string): Promise<Fill[]> {
    const fills: Fill[] = [];
    for (let from = 0n; algoIdOf(orderId) === undefined;) {
      const params = { symbol, orderId, fromId: String(from), limit: PAGE_SIZE };
      const page = await this.#signed(tradeRows, "v1/userTrades", params);
      fills.push(...page);
      const last = page[PAGE_SIZE - 1];
      if (last === undefined) break;
      from = BigInt(last.tradeId) + 1n;
    }
    return fills;
  }

  trades(symbol: string, until?: number): Promise<Fill[]> {
    return this.#signed(tradeRows, "v1/userTrades", { symbol, endTime: until, limit: PAGE_SIZE });
  }

  async amendments(symbol: string, orderId: string): Promise<Amendment[]> {
    if (algoIdOf(orderId) !== undefined) return [];
    const params = { symbol, orderId, limit: SMALL_PAGE };
    const rows = await unlessAbsent(
      this.#signed(z.array(amendmentRow), "v1/orderAmendment", params),
    );
    return rows?.toSorted((a, b) => a.at - b.at) ?? [];
  }

  incomeSince(from: number): Promise<(Income & { evidence: string })[]> {
    const read = (range: Params) => this.#signed(z.array(replies.incomeRow), "v1/income", range);
    return this.#since(from, read, ({ at }) => at, ({ id, evidence }) => id + evidence);
  }

  /** The client id of such an order proves nothing, since anyone can choose it. */
  async proofOfForce(order: ObservedOrder): Promise<Force | undefined> {
    const { orderId, clientOrderId, terms: { symbol } } = order;
    const at = timeOf(order);
    const autoCloseType = forceNamedBy(clientOrderId);
    if (autoCloseType === "SETTLEMENT") return await this.#proofOfSettlement(symbol, at);
    const rows = await this.#signed(orderRows, "v1/forceOrders", {
      ...{ symbol, autoCloseType, limit: SMALL_PAGE },
      ...{ startTime: at - MINUTE_MS, endTime: at + MINUTE_MS },
    });
    const { evidence } = rows.find((row) => row.orderId === orderId) ?? {};
    return evidence === undefined
      ? undefined
      : { kind: autoCloseType === "ADL" ? "auto-deleveraging" : "liquidation", evidence };
  }

  /** No list has these. But once a contract has ended, nobody else can trade it. */
  async #proofOfSettlement(symbol: string, at: number): Promise<Force | undefined> {
    await this.symbols();
    const deliveryDate = this.#endsAt.get(symbol) ?? Infinity;
    const evidence = deliveryDate <= at
      ? JSON.stringify({ symbol, deliveryDate })
      : (await this.incomeSince(at - MINUTE_MS)).find((row) =>
        row.name === replies.SETTLEMENT_INCOME && row.symbol === symbol && row.at <= at + MINUTE_MS
      )?.evidence;
    return evidence === undefined ? undefined : { kind: "settlement", evidence };
  }

  async #ordersSince(
    rows: z.ZodType<ObservedOrder[]>,
    name: string,
    params: Params,
    from: number,
    pace?: Pace,
  ): Promise<ObservedOrder[]> {
    const read = (range: Params) => this.#signed(rows, name, { ...params, ...range }, pace);
    const keyOf = ({ terms, orderId }: ObservedOrder): string => `${terms.symbol} ${orderId}`;
    return this.expected(await this.#since(from, read, timeOf, keyOf));
  }

  /** A full page may be either end of its span, so that span is asked for again in halves. */
  async #since<Row>(
    from: number,
    read: (range: Params) => Promise<Row[]>,
    timeOf: (row: Row) => number,
    keyOf: (row: Row) => string,
  ): Promise<Row[]> {
    const between = async (startTime: number, endTime: number): Promise<Row[]> => {
      const page = await read({ startTime, endTime, limit: PAGE_SIZE });
      if (page.length < PAGE_SIZE || startTime === endTime) return page;
      const middle = Math.floor((startTime + endTime) / 2);
      return [...await between(startTime, middle), ...await between(middle + 1, endTime)];
    };
    const now = this.now() + CLOCK_DOUBT_MS;
    const rows = new Map<string, Row>();
    for (let start = Math.max(Math.min(from, now), now - KEPT_MS); start <= now; start += SPAN_MS) {
      const span = await between(start, Math.min(start + SPAN_MS - 1, now));
      for (const row of span) rows.set(keyOf(row), row);
    }
    return [...rows.values()].sort((a, b) => timeOf(a) - timeOf(b));
  }

  /** One delisted symbol must not cost the others their prices. */
  async #tickers<T>(reply: z.ZodType<T>, name: string, symbols?: readonly string[]): Promise<T[]> {
    const read = (symbol?: string): Promise<T> => this.#public(reply, name, { symbol }, "prices");
    if (symbols === undefined || symbols.length > FEW_SYMBOLS) return [await read()];
    return await Promise.all(symbols.map(read)).catch(async (error) =>
      failed(error, "unknown-symbol", "refused") ? [await read()] : Promise.reject(error)
    );
  }

  #public<T>(reply: z.ZodType<T>, name: string, params?: Params, pace?: Spender): Promise<T> {
    return this.rest.read(reply, { path: `/fapi/v1/${name}`, params, pace });
  }

  #signed<T>(reply: z.ZodType<T>, name: string, params?: Params, pace?: Spender): Promise<T> {
    return this.rest.read(reply, { path: `/fapi/${name}`, params, pace, signed: true });
  }
}

function timeOf({ createdAt, updatedAt }: ObservedOrder): number {
  return createdAt ?? updatedAt;
}

function unlessRefused<T>(read: Promise<T>): Promise<T | undefined> {
  return read.catch((error) => failed(error, "refused") ? undefined : Promise.reject(error));
}

function unlessAbsent<T>(read: Promise<T>): Promise<T | undefined> {
  return read.catch((error) =>
    error instanceof ExchangeError && error.code === FUTURES_CODES.noSuchOrder
      ? undefined
      : Promise.reject(error)
  );
}
