import { canonicalJson, mandateSymbols } from "../../dsl/mod.ts";
import type { AccountEvent } from "../../exchange/mod.ts";
import { HOUR_MS } from "../../exchange/ports/clock.ts";
import type { Bracket } from "../../exchange/values/contract.ts";
import { isTriggered } from "../../exchange/values/order.ts";
import type { TrackedOrder } from "../book/trading/order_request.ts";
import { all, checkSymbols, takeIn } from "../trading/history.ts";
import { PerSymbol } from "../trading/market/per_symbol.ts";
import { HISTORY_LAG_MS } from "../trading/parts.ts";
import { OrderReconciler, type ReconcilerSettings } from "../trading/reconciler.ts";
import { FuturesAccountWatch } from "./account_watch.ts";
import { Enquiries } from "./enquiries.ts";
import type { FuturesParts } from "./parts.ts";
import { hearLeverage } from "./settings_audit.ts";

/** However short the interval, polls keep to a quarter of the weight: 600 a minute. */
const WEIGHTS = { routine: 100, symbol: 10, openOrders: 80, msEach: 100 };
/** So many of a mandate's symbols have their brackets read ahead. The rest wait for an order. */
const SYMBOLS_READ_AHEAD = 10;

export class FuturesReconciler extends OrderReconciler<FuturesParts> {
  readonly accountWatch: FuturesAccountWatch;
  protected readonly weights = WEIGHTS;
  readonly #enquiries: Enquiries;
  readonly #brackets: PerSymbol<Bracket[]>;
  /** When all symbols' orders were last read at once. At a start, how far the log's watch reached. */
  #readAllAt: number;

  constructor(parts: FuturesParts, settings: ReconcilerSettings) {
    super(parts, settings);
    parts.intake.isBehind = () => this.isBehind;
    parts.intake.mayHideShares = (order) => this.#mayHideShares(order);
    this.accountWatch = new FuturesAccountWatch(parts);
    this.#enquiries = new Enquiries(parts, () => this.stream?.since);
    const freshness = { restMs: HOUR_MS, lifeMs: Infinity };
    this.#brackets = new PerSymbol(parts.clock, freshness, (symbol) => this.#logBrackets(symbol));
    this.#readAllAt = parts.journal.book.coverage.checks.values()
      .reduce((latest, { through }) => Math.max(latest, through), 0);
  }

  /** Why an entry might not be judged on the whole truth. An exit only reduces, and needs less. */
  get doubt(): string | undefined {
    const [{ first } = { first: undefined }] = this.parts.intake.doubts;
    if (first) {
      return `order ${first.orderId} on ${first.terms.symbol} is not bonded's, and is being looked into`;
    }
    const fired = this.parts.journal.book.orders.requests().flatMap(({ legs }) => legs)
      .find(({ firedAs, bound }) => firedAs !== undefined && bound === undefined);
    return fired
      ? `a stop on ${fired.terms.symbol} has fired, and what it traded is not known yet`
      : this.accountWatch.doubt;
  }

  /** Gives nothing when the log has the symbol's brackets already. */
  readBrackets(symbol: string): Promise<void> | undefined {
    const reading = this.#brackets.refresh(symbol).catch(this.parts.onTrouble);
    return this.parts.journal.book.ledgers.futures.brackets(symbol) ? undefined : reading;
  }

  /** While the book still has the stop, the order that it became can be told from a stranger's. */
  async findSuccessor({ terms }: TrackedOrder): Promise<void> {
    if (!isTriggered(terms)) return;
    await checkSymbols(this.parts, [terms.symbol]);
    await this.#enquiries.askOfAll();
  }

  override stop(): Promise<unknown> {
    return Promise.all([this.#enquiries.stop(), super.stop()]);
  }

  override async refreshOrders(): Promise<void> {
    await super.refreshOrders();
    await this.#enquiries.askOfAll();
  }

  protected override hear(event: AccountEvent): void {
    if (event.kind === "leverage") hearLeverage(this.parts.journal, event);
    else if (event.kind === "margin") this.accountWatch.hearMargin(event);
    else super.hear(event);
  }

  /** The stream cannot be proved, so each poll also asks of all symbols at once. */
  protected override async beforeFills(): Promise<void> {
    const { exchange, journal: { book }, market } = this.parts;
    const [from, now] = [Math.max(this.#readAllAt, book.authority.openedAt ?? 0), exchange.now()];
    await takeIn(
      this.parts,
      await exchange.allOrdersSince(Math.min(from, now) - HISTORY_LAG_MS) ?? [],
    );
    this.#readAllAt = now;
    await this.#enquiries.askOfAll();
    const allowed = mandateSymbols(book.authority.adopted?.mandate).slice(0, SYMBOLS_READ_AHEAD);
    const symbols = [...allowed, ...book.trading.assetsToMark(now)];
    await all(symbols.flatMap((symbol) => market.rules(symbol) && this.readBrackets(symbol) || []));
  }

  /** Whose share a fill closes depends on every fill before it, and catching up may have come too soon. */
  #mayHideShares({ origin, terms }: TrackedOrder): boolean {
    // An agent's entry is not kept from its stop on a mere suspicion.
    if (origin === "bonded" && !this.accountWatch.differsIn(terms.symbol)) return false;
    const { exchange, journal: { book: { authority } } } = this.parts;
    const since = this.stream?.since ?? exchange.now();
    return since > (authority.openedAt ?? Infinity) && exchange.now() - since < HISTORY_LAG_MS &&
      authority.wasManualWithin(since - HISTORY_LAG_MS, Infinity);
  }

  async #logBrackets(symbol: string): Promise<Bracket[]> {
    const { exchange, journal } = this.parts;
    const brackets = await exchange.brackets(symbol);
    const logged = journal.book.ledgers.futures.brackets(symbol) ?? [];
    if (brackets.length > 0 && canonicalJson(brackets) !== canonicalJson(logged)) {
      journal.append({ type: "brackets", symbol, brackets });
    }
    return brackets;
  }
}
