import { Decimal } from "../../../exchange/mod.ts";
import { Routine } from "../../../exchange/ports/routine.ts";
import { onlyReduces, signed } from "../../../exchange/values/contract.ts";
import type { Commitment } from "../../../recon/book/trading/history.ts";
import { isOwedOrder, lacksFills } from "../../../recon/book/trading/order_request.ts";
import { endsInClosing, protects } from "../../../recon/book/trading/protection.ts";
import { stopAfter } from "../../../recon/book/trading/resting_stop.ts";
import type { Entry, LogRecord } from "../../../recon/records/records.ts";
import type { VenueGate } from "../../verdict/compile.ts";
import { openEntries } from "../entries.ts";
import { Portfolio } from "../portfolio.ts";
import { TradingSession } from "../session.ts";
import type { Trading } from "../types.ts";
import { closingEntries } from "./closings.ts";
import { stopRuleFor } from "./stop_rule.ts";
import { type Holder, Keeper } from "./keeper.ts";

const PATROL_MS = 1_000;
const RETRY_MS = 1_000;
const WARMING_POLL_MS = 20;
const ASK_EVERY_MS = 3_000;
/** A catch-up that takes longer than this is not waited for. */
const LONGEST_WARMING_MS = 5_000;
const LONGEST_FILL_WAIT_MS = 5_000;
/** Far more steps than any position needs, were every one of them to work. */
const MOST_ROUNDS = 200;

/** The records that tell of no change in a position, an order or what is wanted of them. */
const QUIET: ReadonlySet<LogRecord["type"]> = new Set([
  "checkpoint",
  "checked",
  "clock",
  "decision",
  "own_order",
  "sweep",
  "unprotected",
]);

export interface ProtectedVenue {
  /** Every position, and wherever an order needs tending without one. */
  holders(): Holder[];
  keeperOf(holder: Holder, onDone: () => void): Keeper;
  portfolio(): Portfolio;
  /** An entry gets its stop as it is sent, and does not carry it. */
  readonly guardsEntries?: true;
  /** Something has filled that will not be in the book soon, so catching up is not waited for. */
  hasUnbookedEntry?(): boolean;
  mayBeGone?(asset: string): boolean;
  /** The agents' orders need tending whatever the mandate says. */
  needsTending?(): boolean;
}

/** Keeps a stop under every position that is to have one, and closes those that are to be closed. */
export class Protector {
  readonly #routine: Routine;
  readonly #keepers = new Map<string, Keeper>();
  #warmingSince: number | undefined;
  #askedAt = -Infinity;
  #owedSince: number | undefined;

  constructor(
    private readonly session: TradingSession,
    private readonly venue: ProtectedVenue,
    private readonly gate: () => VenueGate<Trading> | undefined,
  ) {
    this.#routine = new Routine(session.clock, () => this.#patrol(), (error) => {
      session.options.onTrouble(error);
      return RETRY_MS;
    });
    session.journal.listen(({ type }) => {
      if (!QUIET.has(type) || (type === "decision" && venue.guardsEntries)) this.nudge();
    });
  }

  nudge(): void {
    if (this.#hasWork) this.#routine.nudge();
  }

  /** Does all that can be done now, and resolves once the exchange has answered: for all, or for one. */
  async settle(holder?: Holder): Promise<void> {
    for (let round = 0; round < MOST_ROUNDS && this.#hasWork; round++) {
      await this.#patrol();
      const keepers = holder ? [this.#keeperOf(holder)] : [...this.#keepers.values()];
      const working = keepers.flatMap((keeper) => keeper.working ?? []);
      if (working.length === 0) return;
      await Promise.all(working);
    }
  }

  /** The last patrol: what is bought or cancelled in the last moment still gets its stop. */
  async stop(): Promise<void> {
    await this.#routine.stop();
    await this.settle().catch(this.session.options.onTrouble);
  }

  /** The positions that should be sold, or should have a stop, and why they have not. */
  troubles(): (Holder & { reason: string })[] {
    return this.venue.holders().flatMap((holder) => {
      const reason = this.#keeperOf(holder).trouble;
      return reason === undefined ? [] : [{ ...holder, reason }];
    });
  }

  /** Whether more than dust of that position is left. */
  isLeft(holder: Holder): boolean {
    return this.#keeperOf(holder).isLeft;
  }

  /** Whether an order that is not in the book yet may have closed the position in that asset. */
  mayBeGone(asset: string): boolean {
    return this.venue.mayBeGone?.(asset) ?? false;
  }

  get #hasWork(): boolean {
    const { protection, orders } = this.session.journal.book.trading;
    return protection.closings.length > 0 || this.venue.needsTending?.() ||
      protection.adopted?.mandate.clauses.some(protects) ||
      orders.requests()
        .some((request) => request.purpose || request.order.legs || isOwedOrder(request));
  }

  async #patrol(): Promise<number> {
    const { clock, journal, reconciler, warming } = this.session;
    // Until the first catch-up, the book may hold coins that a stop sold long ago.
    if (reconciler.reconciledAt === undefined) return warming ? WARMING_POLL_MS : RETRY_MS;
    this.#warmingSince = warming ? this.#warmingSince ?? clock.now() : undefined;
    const isWarming = clock.now() - (this.#warmingSince ?? -Infinity) < LONGEST_WARMING_MS;
    if (isWarming && !this.venue.hasUnbookedEntry?.()) return WARMING_POLL_MS;
    if (journal.fault !== undefined) await journal.synced();
    if (journal.fault !== undefined) return RETRY_MS;

    this.#markNewHighs();
    let entries = this.#closingEntries();
    if (this.#needsNews(entries)) {
      // If that fails too, a loss that may be real is no reason to wait.
      await reconciler.refreshOrders().catch(this.session.options.onTrouble);
      this.#askedAt = clock.now();
      entries = this.#closingEntries();
    }
    const waitsForFills = this.#waitsForFills(entries);
    for (const entry of waitsForFills ? [] : entries) journal.append(entry);

    const holders = this.venue.holders();
    const keepers = new Set(holders.map((holder) => this.#keeperOf(holder)));
    for (const [key, keeper] of this.#keepers) {
      if (!keepers.has(keeper) && !keeper.working) this.#keepers.delete(key);
    }
    const waits = holders.map((holder) => this.#keeperOf(holder).tend());
    return Math.min(...waits, holders.length > 0 ? PATROL_MS : Infinity);
  }

  /**
   * A stop that fired unheard would make a loss look larger than it is. With no stream, an entry that
   * filled unheard would also be left out of a closing.
   */
  #needsNews(entries: readonly Entry[]): boolean {
    const { clock, journal: { book: { trading } }, reconciler } = this.session;
    const rested = Math.abs(clock.now() - this.#askedAt) >= ASK_EVERY_MS;
    if (entries.some(({ type }) => type === "limit_reached")) {
      return (rested || this.#owedSince === undefined) &&
        (reconciler.isBlind || trading.commitments().some((one) => this.#mayHaveFired(one)));
    }
    return trading.protection.closings.length > 0 && rested && reconciler.isBlind &&
      openEntries(trading).length > 0;
  }

  /** Until the book has the fills of a sale, it counts a loss on coins that are gone. */
  #waitsForFills(entries: readonly Entry[]): boolean {
    const { clock, journal: { book } } = this.session;
    const owed = entries.some(({ type }) => type === "limit_reached") &&
      book.orders.unclosed().some((order) =>
        order.origin === "bonded" && (order.terms.side === "SELL" || onlyReduces(order.terms)) &&
        lacksFills(order)
      );
    this.#owedSince = owed ? this.#owedSince ?? clock.now() : undefined;
    return clock.now() - (this.#owedSince ?? -Infinity) < LONGEST_FILL_WAIT_MS;
  }

  #mayHaveFired({ agent, intent, gives, stop }: Commitment): boolean {
    const { market, journal: { book } } = this.session;
    const [{ last }, usd] = [market.quote(intent.symbol), market.usd(gives.asset)];
    if (!stop || !last || !usd) return false;
    const best = book.trading.bestPrice?.(agent, gives.asset, stop.side)?.share(last, usd) ?? last;
    return !signed(stopAfter(stop, best).minus(last), stop.side).isNegative();
  }

  #closingEntries(): Entry<"limit_reached" | "closing" | "closed">[] {
    const { trading } = this.session.journal.book;
    const plan = this.gate()?.plan;
    if (trading.protection.closings.length === 0 && !plan?.mandate.clauses.some(endsInClosing)) {
      return [];
    }
    const portfolio = this.venue.portfolio();
    return closingEntries(plan?.steps ?? [], portfolio, trading, (held) => this.isLeft(held));
  }

  /** A stop that is placed again trails from the log's best price, so that must keep up. */
  #markNewHighs(): void {
    const { journal: { book: { trading } }, market, marketWatch: { valuation } } = this.session;
    const risen = trading.positions().some(({ agent, asset, side }) => {
      const { trailing, best } =
        stopRuleFor(trading.protection.adopted?.mandate, trading, agent, asset, side) ?? {};
      const step = trailing && (best?.times(trailing).dividedBy(Decimal.of(2_000)) ?? Decimal.ZERO);
      const beyond = market.usd(asset)?.minus(best ?? Decimal.ZERO);
      return step && beyond && signed(beyond, side).above(step);
    });
    if (!risen || valuation.hasJumps) return;
    valuation.markSoon();
    valuation.mark();
  }

  #keeperOf({ agent, asset, side }: Holder): Keeper {
    return this.#keepers.getOrInsertComputed(
      `${agent} ${asset} ${side}`,
      () => this.venue.keeperOf({ agent, asset, ...side && { side } }, () => this.#routine.nudge()),
    );
  }
}
