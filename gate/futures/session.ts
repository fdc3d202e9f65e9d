import { Decimal, type Intent, type KeyRights } from "../../exchange/mod.ts";
import type { FuturesExchange } from "../../exchange/ports/futures/futures_exchange.ts";
import { sideClosedBy } from "../../exchange/values/contract.ts";
import { isBondeds, type OrderRequest } from "../../recon/book/trading/order_request.ts";
import { FUTURES } from "../../recon/futures/assumptions.ts";
import { earlierFills } from "../../recon/futures/earlier_fills.ts";
import { readByTime } from "../../recon/futures/history.ts";
import { FuturesIntake } from "../../recon/futures/intake.ts";
import type { FuturesParts } from "../../recon/futures/parts.ts";
import { FuturesReconciler } from "../../recon/futures/reconciler.ts";
import { countPositions } from "../../recon/futures/stocktake.ts";
import { PriceWatch } from "../../recon/trading/market/price_watch.ts";
import { WrongAccount } from "../requests/connection.ts";
import { isLive } from "../trading/cancels.ts";
import type { Moment } from "../trading/portfolio.ts";
import { type OrderExtras, type SessionOptions, TradingSession } from "../trading/session.ts";
import { measure } from "./propose.ts";
import type { FuturesObserved } from "./types.ts";
import { ACCOUNT_MODE, MULTI_ASSETS, PORTFOLIO_MARGIN } from "./unsupported.ts";

const SETTINGS_UNREAD = "the leverage and the margin mode could not be read just now";

export interface FuturesOptions extends SessionOptions {
  readonly exchange: FuturesExchange;
}

export class FuturesSession extends TradingSession<FuturesOptions> {
  readonly intake: FuturesIntake;
  readonly reconciler: FuturesReconciler;
  readonly marketWatch: PriceWatch;
  /** As it was when the server connected. */
  onPortfolioMargin = false;

  constructor(options: FuturesOptions, onPrices: () => void) {
    super(options);
    this.intake = new FuturesIntake(this.parts);
    const parts: FuturesParts = {
      ...this.parts,
      intake: this.intake,
      readHistory: (symbol, pace) => readByTime(parts, symbol, pace),
      earlierFills: (fetched) => earlierFills(parts, fetched),
      findSuccessor: (forgotten) => this.reconciler.findSuccessor(forgotten),
      countPositions: (at) => countPositions(parts, at),
    };
    this.reconciler = new FuturesReconciler(parts, options);
    this.marketWatch = new PriceWatch(parts, onPrices, FUTURES.feeAssets);
  }

  override observe(symbol: string): FuturesObserved {
    const observed = super.observe(symbol);
    const { isFresh } = this.reconciler.accountWatch.settings;
    return {
      ...observed,
      // The exchange's filters go by the mark price.
      average: observed.last,
      fundingRate: observed.last && this.exchange.nextFunding(symbol)?.rate,
      // An idle server has no fresh reading either, so the lack of one is no outage.
      doubt: this.doubt ?? (isFresh ? undefined : SETTINGS_UNREAD),
    };
  }

  /** The exchange states fees only by symbol. */
  override moment(): Moment {
    const rates = this.journal.book.trading.assetsHeld()
      .flatMap((symbol) => this.marketWatch.details.of(symbol).terms?.feeRate ?? []);
    return { ...super.moment(), feeRate: rates.reduce(Decimal.max, Decimal.ZERO) };
  }

  /** Why no entry can be judged just now. */
  get doubt(): string | undefined {
    return this.onPortfolioMargin ? "the account is on portfolio margin" : this.reconciler.doubt;
  }

  override readFor(symbol: string, intent?: Intent): Promise<unknown> | undefined {
    const allowed = this.journal.book.trading.pairs.has(symbol) && this.connected;
    const reads = [
      super.readFor(symbol),
      allowed ? this.reconciler.readBrackets(symbol) : undefined,
    ];
    const checkSettings = (): Promise<void> | undefined =>
      allowed && intent && !this.#measure(intent).exit
        ? this.reconciler.accountWatch.checkSettings()
        : undefined;
    if (!reads.some(Boolean)) return checkSettings();
    // The other reads may outlast a reading of the settings.
    return Promise.all([...reads, checkSettings()]).then(checkSettings);
  }

  aboutOrder(request: OrderRequest): OrderExtras {
    const { intent, exit, legs: [sent = intent] = [] } = request.order;
    const notes = [
      isBondeds(request) && "bonded placed it for your position, which stays yours to close.",
      intent.type !== sent.type &&
      "The mandate limits slippage, so it was sent as an IOC limit order.",
      intent.takeProfit !== undefined && isLive(request) &&
      "Its take-profit is placed only after it has filled, and only while bonded runs.",
      sent.goodTillDate !== intent.goodTillDate && "It ends when the mandate does.",
    ];
    const fields = { reduceOnly: exit || undefined, positionSide: sent.positionSide };
    return { notes: notes.filter((note) => note !== false), fields };
  }

  /** Whether it is an exit of no more than is held already. */
  exitsHeld(intent: Intent): boolean {
    const { exit, asked, held } = this.#measure(intent);
    return exit && held !== undefined && !asked?.above(held);
  }

  /** A symbol is one agent's at a time, so it does not matter who asks. */
  #measure(intent: Intent): ReturnType<typeof measure> & { held?: Decimal } {
    const { market, journal: { book: { ledgers: { futures } } } } = this;
    const { symbol } = intent;
    const held = futures.positionsIn(symbol).find(({ side }) => side === sideClosedBy(intent.side));
    const own = { held: held?.quantity, hedge: futures.hedge || undefined };
    return {
      ...own,
      ...measure(intent, { rules: market.rules(symbol), ...market.quote(symbol) }, own),
    };
  }

  /** With positions open it starts all the same, and denies entries: the way out must stay open. */
  protected override async requireSupported(keyRights: KeyRights | undefined): Promise<void> {
    const { trading } = this.journal.book;
    this.onPortfolioMargin = keyRights?.otherMarkets?.includes("portfolio margin") ||
      await this.exchange.isOnPortfolioMargin();
    if (trading.positions().length + trading.requests().length > 0) return;
    if (this.onPortfolioMargin) {
      throw new WrongAccount(PORTFOLIO_MARGIN.problem, PORTFOLIO_MARGIN.fix, ACCOUNT_MODE);
    }
    if (!(await this.exchange.modes()).multiAssets) return;
    throw new WrongAccount(MULTI_ASSETS.problem, MULTI_ASSETS.fix, ACCOUNT_MODE);
  }
}
