import {
  type Clock,
  Decimal,
  DOLLAR_ASSETS,
  ExchangeError,
  HOUR_MS,
  isDollar,
  type MarketReader,
  MINUTE_MS,
  type Spread,
  type SymbolRules,
} from "../../../exchange/mod.ts";
import type { Gap } from "../../book/trading/history.ts";
import { dollarRoutes, priceAlong, type Route } from "./dollar_routes.ts";
import { type DatedPrice, pastPrices, priceJustBefore } from "./past_prices.ts";
import { Pegs } from "./pegs.ts";
import { Readings, type StreamCover } from "./readings.ts";

export const PRICE_POLL_MS = 2_000;
const PRICE_LIFE_MS = 10_000;
const RULES_REFRESH_MS = 10 * MINUTE_MS;
const RULES_LIFE_MS = HOUR_MS;
/** Even when a refusal casts doubt on the rules: the reply is several megabytes. */
const RULES_MIN_REST_MS = 2_000;
/** Beyond this many symbols, asking for all of them costs the same and keeps the URL short. */
const MAX_NAMED_SYMBOLS = 100;
/** Each costs a request of its own. */
const MAX_EXACT_PRICES = 25;

/** What must be kept fresh. */
export interface Interest {
  readonly symbols: readonly string[];
  readonly assets: readonly string[];
  readonly volatility: boolean;
}

export interface Quote extends Partial<Spread> {
  readonly last?: Decimal;
}

/** Rules and prices, read in the background so that an order never waits for them. */
export class Market {
  readonly pegs = new Pegs();
  #rules = new Map<string, SymbolRules>();
  #routes = new Map<string, Route>();
  #rulesAt = -Infinity;
  /** A count and not a flag, so that a doubt raised during a refresh causes another. */
  #doubts = 0;
  #doubtsSettled = 0;
  readonly #last: Readings<Decimal>;
  /** The prices of the account's own trades that came after the last reading was asked for. */
  readonly #traded = new Map<string, Decimal>();
  /** The exchange's time of each symbol's last streamed trade. */
  readonly #streamedTo = new Map<string, number>();
  readonly #priced = new Set<string>();
  readonly #spreads: Readings<Spread>;

  constructor(
    private readonly exchange: MarketReader & { now(): number },
    private readonly clock: Clock,
  ) {
    this.#last = new Readings(clock);
    this.#spreads = new Readings(clock);
  }

  get rulesAreFresh(): boolean {
    return this.#ageOf(this.#rulesAt) <= RULES_LIFE_MS;
  }

  rules(symbol: string): SymbolRules | undefined {
    return this.#rules.get(symbol);
  }

  listed(): SymbolRules[] {
    return [...this.#rules.values()];
  }

  /** Fresh values only. */
  quote(symbol: string): Quote {
    return {
      last: this.#last.fresh(symbol, PRICE_LIFE_MS),
      ...this.#spreads.fresh(symbol, PRICE_LIFE_MS),
    };
  }

  usd(asset: string, maxAgeMs: number = PRICE_LIFE_MS): Decimal | undefined {
    if (isDollar(asset)) return this.pegs.of(asset) ?? Decimal.ONE;
    const route = this.#routes.get(asset);
    const price = priceAlong(route, (symbol) => {
      const read = this.#last.fresh(symbol, maxAgeMs);
      const traded = this.#traded.get(symbol);
      return traded && this.rules(symbol)?.contract ? undefined : read && (traded ?? read);
    });
    return route && price?.times(this.pegs.of(route.dollar ?? "") ?? Decimal.ONE);
  }

  /** Nothing, for an asset that no open market prices. */
  route(asset: string): Route | undefined {
    return this.#routes.get(asset);
  }

  pastPrices(asset: string, gap: Gap): Promise<DatedPrice[]> {
    return this.#readPast(asset, (route) => pastPrices(this.exchange, route, gap));
  }

  /** Prices from just before those times, oldest first. For many, a whole period's candles do. */
  async pricesBefore(asset: string, times: readonly number[]): Promise<DatedPrice[]> {
    const [from = 0, through = 0] = [times[0], times.at(-1)];
    if (times.length > MAX_EXACT_PRICES) return await this.pastPrices(asset, { from, through });
    return await this.#readPast(asset, async (route) => {
      const prices: DatedPrice[] = [];
      for (const time of times) prices.push(...await priceJustBefore(this.exchange, route, time));
      return prices;
    });
  }

  /** None for an asset with no market, since its past cannot be had. */
  async #readPast(
    asset: string,
    read: (route: Route) => Promise<DatedPrice[]>,
  ): Promise<DatedPrice[]> {
    const route = this.#routes.get(asset);
    if (route === undefined) return [];
    try {
      return await read(route);
    } catch (error) {
      if (error instanceof ExchangeError && error.kind === "unknown-symbol") this.doubtRules();
      throw error;
    }
  }

  /**
   * Notes a fill's price, since an older one would show the new position at a false loss. A fill
   * that the stream of prices has already passed is not noted, or it would hide the moves since.
   */
  noteTrade(symbol: string, price: Decimal, at = Infinity): void {
    // A contract is valued at its mark price, which no one trade moves. But a fill far from that
    // shows it to be outdated, and the contract then has no price until the next.
    if (this.rules(symbol)?.contract && this.markNear(symbol, price)) return;
    if (price.isPositive() && at > (this.#streamedTo.get(symbol) ?? 0)) {
      this.#traded.set(symbol, price);
    }
  }

  /** A contract's mark price, if that is within 1% of a fill's. */
  markNear(symbol: string, filledAt: Decimal): Decimal | undefined {
    const mark = this.usd(symbol);
    return mark?.minus(filledAt).abs().times(Decimal.HUNDRED).atMost(filledAt) ? mark : undefined;
  }

  coverBy(stream: StreamCover): void {
    this.#last.cover = this.#spreads.cover = stream;
  }

  /** Whether the stream would have told of any change in the symbol's prices. */
  isCovered(symbol: string): boolean {
    return this.#last.isCovered(symbol) && this.#spreads.isCovered(symbol);
  }

  /** Takes a streamed trade, and says whether that changed the price in use. */
  hearTrade(symbol: string, price: Decimal, ageMs: number, at: number): boolean {
    this.#streamedTo.set(symbol, at);
    const read = this.#last.fresh(symbol, PRICE_LIFE_MS);
    if (!this.#last.hear(symbol, price, ageMs)) return false;
    const before = read && (this.#traded.get(symbol) ?? read);
    const wasUnpriced = this.#traded.delete(symbol) && this.rules(symbol)?.contract !== undefined;
    return wasUnpriced || !before?.equals(price);
  }

  hearSpread(symbol: string, spread: Spread | undefined): void {
    this.#spreads.hear(symbol, spread);
  }

  /** The fresh dollar prices of those of the assets that have one and are not dollars. */
  usdOf(assets: Iterable<string>): Record<string, Decimal> {
    const prices: Record<string, Decimal> = {};
    for (const asset of assets) {
      const price = isDollar(asset) ? undefined : this.usd(asset);
      if (price !== undefined) prices[asset] = price;
    }
    return prices;
  }

  /** The exchange said something that the known rules do not account for. */
  doubtRules(): void {
    this.#doubts++;
  }

  async refreshRules(): Promise<void> {
    const restMs = this.#doubts > this.#doubtsSettled ? RULES_MIN_REST_MS : RULES_REFRESH_MS;
    if (this.#ageOf(this.#rulesAt) < restMs) return;
    const at = this.clock.now();
    const doubts = this.#doubts;
    const symbols = await this.exchange.symbols();
    this.#rules = new Map(symbols.map((rules) => [rules.symbol, rules]));
    this.#routes = dollarRoutes(symbols);
    this.#rulesAt = at;
    this.#doubtsSettled = doubts;
  }

  /** The paused markets among those symbols, and those of an asset that no open one prices. */
  pausedAmong({ symbols, assets }: Interest): SymbolRules[] {
    const unpriced = assets.filter((asset) => !isDollar(asset) && !this.#routes.has(asset));
    const own = unpriced.length === 0 ? [] : this.listed()
      .filter(({ symbol, base }) => unpriced.includes(base) || unpriced.includes(symbol));
    const all = new Set([...own, ...symbols.flatMap((symbol) => this.rules(symbol) ?? [])]);
    return [...all].filter(({ status }) => status !== "TRADING").slice(0, MAX_NAMED_SYMBOLS);
  }

  /** No price or event tells that a market has reopened. */
  async doubtIfChanged(paused: readonly SymbolRules[]): Promise<void> {
    const now = await this.exchange.symbols(paused.map(({ symbol }) => symbol)).catch((error) =>
      error instanceof ExchangeError && error.kind === "unknown-symbol" ? [] : Promise.reject(error)
    );
    const isSame = ({ symbol, status }: SymbolRules): boolean =>
      now.some((one) => one.symbol === symbol && one.status === status);
    if (!paused.every(isSame)) this.doubtRules();
  }

  async refreshPrices(interest: Interest): Promise<void> {
    const traded = interest.symbols.flatMap((symbol) => this.#rules.get(symbol) ?? [])
      .filter((rules) => rules.status === "TRADING");
    const symbols = traded.map((rules) => rules.symbol);
    const assets = [...interest.assets, ...traded.flatMap(({ base, quote }) => [base, quote])];
    const outcomes = await Promise.allSettled([
      this.readPrices(assets, symbols),
      this.#spreads.poll(symbols, () => this.exchange.spreads(symbols)),
    ]);
    for (const outcome of outcomes) {
      if (outcome.status === "fulfilled") continue;
      const { reason } = outcome;
      if (reason instanceof ExchangeError && reason.kind === "unknown-symbol") this.doubtRules();
      throw reason;
    }
  }

  /** Reads the last prices of these symbols, and of whatever gives the assets' dollar prices. */
  async readPrices(assets: readonly string[], symbols: readonly string[] = []): Promise<void> {
    const routed = [...assets, ...DOLLAR_ASSETS].flatMap((one) =>
      this.#routes.get(one)?.steps ?? []
    );
    const wanted = [...new Set([...symbols, ...routed.map((step) => step.symbol)])];
    const named = wanted.length > MAX_NAMED_SYMBOLS ? undefined : wanted;
    const earlier = new Map(this.#traded);
    await this.#last.poll(wanted, () => this.exchange.prices(named));
    for (const symbol of wanted) {
      if (this.#traded.get(symbol) === earlier.get(symbol)) this.#traded.delete(symbol);
      // A market that has just lost its price may have been paused.
      const priced = this.#last.latest(symbol) !== undefined;
      if (priced) this.#priced.add(symbol);
      else if (this.#priced.delete(symbol)) this.doubtRules();
    }
    const last = (symbol: string) => this.#last.fresh(symbol, PRICE_LIFE_MS);
    this.pegs.update((asset) => priceAlong(this.#routes.get(asset), last));
  }

  /** A reading from the future means that the clock was set back, and is no fresher for it. */
  #ageOf(at: number): number {
    return Math.abs(this.clock.now() - at);
  }
}
