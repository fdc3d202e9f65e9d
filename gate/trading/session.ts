import { Decimal, type Exchange, type Intent, type KeyRights } from "../../exchange/mod.ts";

import type { Terms } from "../../exchange/values/order.ts";
import type { OrderRequest } from "../../recon/book/trading/order_request.ts";
import { type IntakeParts, OrderIntake } from "../../recon/trading/intake.ts";
import { Market } from "../../recon/trading/market/market.ts";
import { PriceWatch } from "../../recon/trading/market/price_watch.ts";
import type { Parts } from "../../recon/trading/parts.ts";
import { OrderReconciler, type ReconcilerSettings } from "../../recon/trading/reconciler.ts";
import { Connection, type ConnectionOptions } from "../requests/connection.ts";
import { scarce } from "./filters/exchange_filters.ts";
import { type Observed, termsFacts } from "./observed.ts";
import type { Moment } from "./portfolio.ts";
import { agentsRoom } from "./protection/kept_room.ts";

const RIGHTS_RECHECK_MS = 60_000;

export interface SessionOptions extends ConnectionOptions, ReconcilerSettings {
  /** The session closes it. */
  readonly exchange: Exchange;
}

export interface OrderExtras {
  /** What bonded did beside what was asked. It names no price, since that would give a threshold away. */
  readonly notes: readonly string[];
  readonly fields?:
    & Partial<Record<"sellable" | "dust", Decimal>>
    & Pick<Terms, "reduceOnly" | "positionSide">;
}

/** One server's connection to the account: all that keeps the facts fresh and the account audited. */
export abstract class TradingSession<Options extends SessionOptions = SessionOptions>
  extends Connection<Options> {
  readonly exchange: Options["exchange"];
  readonly market: Market;
  abstract readonly intake: OrderIntake;
  abstract override readonly reconciler: OrderReconciler;
  abstract readonly marketWatch: PriceWatch;
  /** Absent until the exchange has answered, and where it cannot tell. */
  keyRights: KeyRights | undefined;

  constructor(options: Options) {
    super(options);
    this.exchange = options.exchange;
    this.market = new Market(options.exchange, options.clock);
  }

  /** What only this venue has to say in an agent's reply about an order. */
  abstract aboutOrder(request: OrderRequest): OrderExtras;

  /** Reads what a verdict on that symbol would lack. Gives nothing when there is no need to wait. */
  readFor(symbol: string, _intent?: Intent): Promise<unknown> | undefined {
    return this.marketWatch.readFor(symbol);
  }

  /** Throws `WrongAccount` if it is of a kind that bonded cannot keep to a mandate. */
  protected requireSupported?(keyRights: KeyRights | undefined): Promise<void>;

  protected get parts(): Omit<Parts, "intake"> & IntakeParts & Pick<Options, "exchange"> {
    const { clock, journal, exchange, stamper, onTrouble, venue } = this.options;
    const canBeWiped = venue.environment !== "prod";
    return {
      clock,
      journal,
      exchange,
      stamper,
      onTrouble,
      canBeWiped,
      market: this.market,
      stopping: this.stopping,
    };
  }

  /** The present time, prices and fee, as far as limits need them with no order in hand. */
  moment(): Moment {
    const { journal, reconciler: { account } } = this;
    const prices = this.#prices(journal.book.trading.assetsAtStake());
    return { now: journal.now(), ...prices, feeRate: account?.feeRate };
  }

  #prices(assets: Iterable<string>): Pick<Observed, "usd" | "gapUnpriced"> {
    const { valuation, gapUnpriced } = this.marketWatch;
    return { usd: valuation.usdOf(assets), ...gapUnpriced && { gapUnpriced } };
  }

  /** All from memory, so that nothing comes between the facts and the record. */
  observe(symbol: string): Observed {
    const { market, reconciler, journal } = this;
    const rules = market.rules(symbol);
    const assets = journal.book.trading.assetsAtStake();
    if (rules !== undefined) assets.add(rules.base).add(rules.quote);
    const stale = !market.rulesAreFresh
      ? "the exchange's rules"
      : reconciler.overdue
      ? "the account and the clock"
      : undefined;
    const { terms, ...details } = this.marketWatch.details.of(symbol);
    return {
      now: journal.now(),
      environment: this.options.venue.environment,
      auditFault: this.fault(),
      stale,
      canTrade: reconciler.account?.canTrade ?? false,
      ...termsFacts(terms, rules, reconciler.account?.feeRate ?? Decimal.ZERO),
      orderRoom: scarce(agentsRoom(this.exchange.orderRoom(), journal.book.trading)),
      rules,
      ...market.quote(symbol),
      ...details,

      ...this.#prices(assets),
    };
  }

  get coverageFault(): string | undefined {
    return this.connectFault ?? this.exchange.firewallFault() ?? this.reconciler.streamFault;
  }

  override get roundTripMs(): number {
    return this.exchange.roundTripMs() ?? 0;
  }

  protected get catchingUp(): boolean {
    return this.marketWatch.loading ||
      (this.reconciler.recovering && this.reconciler.fault() !== undefined);
  }

  protected venueFault(): string | undefined {
    const dangers = dangerousRights(this.keyRights);
    if (dangers.length > 0) return `the API key permits ${dangers.join(" and ")}`;
    return this.exchange.signingFault() ?? this.exchange.backoffFault() ?? this.reconciler.fault();
  }

  protected async connect(): Promise<number> {
    const { exchange, market } = this;
    if (this.connected) {
      this.keyRights = await exchange.keyRights() ?? this.keyRights;
      return RIGHTS_RECHECK_MS;
    }
    await exchange.syncClock();
    const [{ uid }, keyRights] = await Promise.all([
      exchange.account(),
      exchange.keyRights(),
      exchange.readOrderCounts().catch(this.options.onTrouble),
    ]);
    await this.requireSupported?.(keyRights);
    // After the account, since its permissions decide which symbols are listed.
    await market.refreshRules();
    this.keyRights = keyRights;
    if (!this.announce({ uid }, () => exchange.now())) return Infinity;
    this.marketWatch.start();
    exchange.watch(this.reconciler);
    return keyRights === undefined ? Infinity : RIGHTS_RECHECK_MS;
  }

  protected disconnect(): Promise<unknown> {
    const stopped = [this.marketWatch.stop(), this.reconciler.stop()];
    this.exchange.close();
    return Promise.all(stopped);
  }
}

/** The rights by which money could leave the account without an order. */
export function dangerousRights(rights: KeyRights | undefined): string[] {
  return [
    ...rights?.withdrawals ? ["withdrawals"] : [],
    ...rights?.internalTransfers ? ["internal transfers"] : [],
    ...rights?.universalTransfers ? ["universal transfers"] : [],
  ];
}
