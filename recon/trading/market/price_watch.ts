import { mandateSymbols } from "../../../dsl/mod.ts";
import { Routine } from "../../../exchange/ports/routine.ts";
import { within } from "../../../exchange/ports/within.ts";
import type { LogRecord } from "../../records/records.ts";
import { type Parts, retrying } from "../parts.ts";
import { type Interest, PRICE_POLL_MS } from "./market.ts";
import { type PriceSource, StreamedPrices } from "./streamed_prices.ts";
import { SymbolDetails } from "./symbol_details.ts";
import { Valuation } from "./valuation.ts";

const DETAILS_WAIT_MS = 5_000;

export type WatchParts = Pick<
  Parts,
  "clock" | "exchange" | "journal" | "market" | "onTrouble" | "stopping"
>;

/** How soon a paused market is asked about again. A position in one has no price, and cannot be sold. */
const PAUSED_REST_MS = { held: 4_000, other: 60_000 };

/** Keeps the market fresh, and gives the log the pairs and the prices that the book needs. */
export class PriceWatch {
  readonly details: SymbolDetails;
  readonly #prices: Routine;
  /** Apart from prices, which must not go stale while several megabytes of rules are on their way. */
  readonly #rules: Routine;
  readonly #gaps: Routine;
  readonly valuation: Valuation;
  readonly #streamed: StreamedPrices | undefined;
  /** Whether a poll has been hurried for a price that jumped, and is still not believed. */
  #confirming = false;
  #gapsFailing = false;
  #pausesReadAt = -Infinity;
  /** Counts the calls for fresh prices, the start included, and those that have been served. */
  #calls = 1;
  #callsAnswered = 0;

  constructor(
    private readonly parts: WatchParts,
    private readonly onPrices: () => void,
    private readonly feeAssets: readonly string[],
  ) {
    const poll = (work: () => Promise<void>): Routine =>
      new Routine(parts.clock, () => work().then(() => PRICE_POLL_MS), (error) => {
        parts.onTrouble(error);
        return PRICE_POLL_MS;
      });
    this.details = new SymbolDetails(parts.exchange, parts.clock, (error) => {
      if (!parts.stopping.aborted) parts.onTrouble(error);
    });
    this.valuation = new Valuation(parts);
    this.#gaps = new Routine(parts.clock, () => this.#fillGaps(), (error) => {
      this.#gapsFailing = true;
      return retrying(parts)(error);
    });
    this.#prices = poll(() => this.#refresh());
    this.#rules = poll(() => this.#refreshRules());
    const { priceStream } = parts.exchange;
    this.#streamed = priceStream && new StreamedPrices(parts, priceStream, () => this.#moved());
  }

  get source(): PriceSource {
    return this.#streamed?.source ?? { by: "poll", streamed: 0, reason: "there is no stream" };
  }

  /** Whether prices that the mandate or the book is waiting for are only now being asked for. */
  get loading(): boolean {
    return this.#callsAnswered < this.#calls || (this.gapUnpriced && !this.#gapsFailing);
  }

  get gapUnpriced(): boolean {
    return this.parts.journal.book.trading.gaps.size > 0;
  }

  start(): void {
    this.parts.market.pegs.recall(this.parts.journal.book.trading.loggedPrices);
    this.parts.journal.listen((record) => {
      if (record.type === "fill" && record.source !== "history") {
        this.parts.market.noteTrade(record.symbol, record.price, record.at);
      }
      if (this.gapUnpriced) this.#gaps.nudge();
      if (!callsForPrices(record)) return;
      this.#calls++;
      this.#prices.nudge();
    });
    this.#prices.nudge();
    this.#rules.nudge();
    this.#gaps.nudge();
  }

  /** Reads what an order on this symbol would lack. Gives nothing when there is no need to wait. */
  readFor(symbol: string): Promise<unknown> | undefined {
    const { symbols, volatility } = this.#interest();
    if (!this.#trades(symbol) || !symbols.includes(symbol)) return undefined;
    const prices = this.#streamed?.readFor(symbol);
    const reads = [...this.details.readFor(symbol, volatility), ...prices ? [prices] : []];
    if (reads.length === 0) return undefined;
    const { clock, stopping } = this.parts;
    // After that the order is judged on what there is.
    return within(clock, DETAILS_WAIT_MS, stopping, () => Promise.all(reads)).catch(() => {});
  }

  /** For when the exchange refuses an order that the known rules allow. */
  rereadRules(): void {
    this.parts.market.doubtRules();
    this.#rules.nudge();
  }

  async stop(): Promise<void> {
    const running = [this.#streamed, this.#prices, this.#rules, this.#gaps];
    await Promise.all(running.map((one) => one?.stop()));
  }

  /** Marking is left to the polls, so that a busy stream does not make the log grow faster. */
  #moved(): void {
    if (this.#callsAnswered === 0) return;
    if (!this.#confirming && this.valuation.hasJumps) {
      this.#confirming = true;
      this.#prices.nudge();
    }
    this.onPrices();
  }

  async #refresh(): Promise<void> {
    const calls = this.#calls;
    if (this.#callsAnswered < calls) this.valuation.markSoon();
    const interest = this.#interest();
    try {
      // A contract's symbol is its own asset, and one that is held need not be in the mandate.
      this.#logPairs([...interest.symbols, ...interest.assets]);
      const trading = interest.symbols.filter((one) => this.#trades(one));
      this.details.readAhead(trading, interest.volatility);
      this.#streamed?.choose(trading);
      await this.parts.market.refreshPrices(interest);
      this.#streamed?.audit();
    } finally {
      // Even if one reading failed, the prices that did arrive are used.
      this.valuation.mark();
      this.valuation.writeOffDelisted();
      await this.valuation.confirmJumps().catch(this.parts.onTrouble);
      this.#confirming &&= this.valuation.hasJumps;
      this.#callsAnswered = calls;
      this.onPrices();
    }
  }

  async #refreshRules(): Promise<void> {
    const { clock, journal: { book }, market } = this.parts;
    const paused = market.pausedAmong(this.#interest());
    const held = book.trading.assetsAtStake();
    const isHeld = paused.some(({ symbol, base }) => held.has(base) || held.has(symbol));
    const restMs = PAUSED_REST_MS[isHeld ? "held" : "other"];
    if (paused.length > 0 && Math.abs(clock.now() - this.#pausesReadAt) >= restMs) {
      this.#pausesReadAt = clock.now();
      await market.doubtIfChanged(paused).catch(this.parts.onTrouble);
    }
    await this.valuation.keepingLastPrices(() => market.refreshRules());
  }

  #trades(symbol: string): boolean {
    return this.parts.market.rules(symbol)?.status === "TRADING";
  }

  #interest(): Interest {
    const { book } = this.parts.journal;
    const mandate = book.authority.adopted?.mandate;
    return {
      symbols: mandateSymbols(mandate),
      assets: [...this.feeAssets, ...book.trading.assetsAtStake()],
      volatility: mandate?.clauses.some(({ id }) => id === "volatilityBand") ?? false,
    };
  }

  #logPairs(symbols: readonly string[]): void {
    const { journal, market } = this.parts;
    const unlogged = symbols.filter((symbol) => !journal.book.trading.pairs.has(symbol))
      .flatMap((symbol) => market.rules(symbol) ?? []);
    if (unlogged.length === 0) return;
    const pairs = unlogged.map(({ symbol, base, quote }) => [symbol, [base, quote]]);
    journal.append({ type: "pairs", pairs: Object.fromEntries(pairs) });
  }

  /** A window may begin in a gap, and the account's best or worst moment may lie in one. */
  async #fillGaps(): Promise<number> {
    const { journal, market } = this.parts;
    for (const [asset, gap] of [...journal.book.trading.gaps]) {
      const prices = (await market.pastPrices(asset, gap)).filter(([at]) => at > gap.from);
      journal.append({ type: "past_prices", asset, prices, through: gap.through });
      // A position that was found in history has no price since, so the next gap would begin too early.
      if ((journal.book.trading.pricedAt(asset) ?? Infinity) < gap.through) {
        this.valuation.markSoon();
        this.#prices.nudge();
      }
    }
    this.#gapsFailing = false;
    return this.gapUnpriced ? 0 : Infinity;
  }
}

/** A mandate may bring new symbols. An assignment and a new peak count from the prices of now. */
function callsForPrices(record: LogRecord): boolean {
  return record.type === "resume"
    ? record.resetPeak
    : record.type === "mandate" || record.type === "assign";
}
