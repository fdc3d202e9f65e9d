import { type Account, type AccountEvent, type Decimal, isDollar } from "../../exchange/mod.ts";
import { doublingDelay } from "../../exchange/ports/doubling_delay.ts";
import type { ReportedPosition } from "../../exchange/ports/futures/futures_exchange.ts";
import { Routine } from "../../exchange/ports/routine.ts";
import type { PositionSide } from "../../exchange/values/order.ts";
import { isUnsettled, lacksFills } from "../book/trading/order_request.ts";
import type { LogRecord } from "../records/records.ts";
import { checkSymbols, isNews, recordChecks } from "../trading/history.ts";
import { fetchMissingFills } from "../trading/live_orders.ts";
import {
  HISTORY_LAG_MS,
  LOOKUP_LAG_MS,
  retrying,
  SMALL_USD,
  STREAM_GRACE_MS,
} from "../trading/parts.ts";
import type { AccountWatch } from "../trading/reconciler.ts";
import { detectWipe } from "../trading/stocktake.ts";
import { type Difference, differences, nameOf } from "./differences.ts";
import { Handback } from "./handback.ts";
import { IncomeReader } from "./income.ts";
import type { FuturesParts } from "./parts.ts";
import { auditSettings, reportChange } from "./settings_audit.ts";
import { SettingsReadings } from "./settings_readings.ts";
import { positionsEntry } from "./stocktake.ts";

const REST = { firstMs: 1_000, longestMs: 15_000 };
/** Positions are read after a fill, for their liquidation prices, but no more often than this. */
const POSITIONS_REST_MS = 2_000;
const MOVES_MONEY: ReadonlySet<LogRecord["type"]> = new Set(["fill", "income", "transfer"]);

type MarginChange = AccountEvent & { kind: "margin" };

/** A difference was first seen at `since`, and so arose `after` the look before that one. */
interface Sighting {
  readonly after: number;
  readonly since: number;
  readonly difference: Difference;
}

/**
 * Compares the wallet and the positions with the book. A difference is first looked for in history,
 * and counts only once it has stayed the same for as long as history may lag.
 */
export class FuturesAccountWatch implements AccountWatch {
  account: Account | undefined;
  /** The exchange's positions, if no money has moved since they were read. */
  reported: readonly ReportedPosition[] = [];
  readonly settings: SettingsReadings;
  readonly #handback: Handback;
  readonly #income: IncomeReader;
  readonly #audits: Routine;
  readonly #positions: Routine;
  /** Two audits at once would record one difference twice. */
  #queue: Promise<unknown> = Promise.resolve();
  #differing = new Map<string, Sighting>();
  /** The first audit is a poll's. Before that, neither the account nor its symbols are known. */
  #begun = false;
  #unconfirmed: readonly string[] = [];
  #moves = 0;
  #restMs: number | undefined;
  #positionsAt = -Infinity;
  #lookedAt: number;
  #marginEvidence: string | undefined;

  constructor(private readonly parts: FuturesParts) {
    const once = (work: () => Promise<void>): Routine =>
      new Routine(parts.clock, () => work().then(() => Infinity), retrying(parts));
    this.#lookedAt = parts.journal.now();
    this.settings = new SettingsReadings(parts, () => this.#auditSettings());
    this.#handback = new Handback(parts);
    this.#income = new IncomeReader(parts);
    this.#audits = once(() => this.audit());
    this.#positions = once(() => this.#readPositions().then(() => {}));
    parts.journal.listen(({ type }) => {
      // At once, so that little time after a manual halt can pass for part of it.
      if (type === "resume" && this.#begun) this.#audits.nudge(0);
      if (!MOVES_MONEY.has(type)) return;
      this.#moves++;
      this.reported = [];
      const restLeftMs = POSITIONS_REST_MS - Math.abs(parts.clock.now() - this.#positionsAt);
      this.#positions.nudge(Math.max(restLeftMs, STREAM_GRACE_MS));
    });
  }

  /** Why the book's positions cannot be relied on to judge an entry by. */
  get doubt(): string | undefined {
    const [now, [unconfirmed]] = [this.parts.clock.now(), this.#unconfirmed];
    if (unconfirmed) {
      return `the exchange does not show the leverage or margin that bonded set for ${unconfirmed}`;
    }
    if (this.#handback.isDue) return "the positions have not been read since the manual halt";
    for (const { after, since, difference } of this.#differing.values()) {
      if (difference.of !== "quantity") continue;
      // Mostly the reading only trails a fill. After a manual halt it may well be the owner's trade.
      const mayBeOwners = this.parts.journal.book.authority.wasManualWithin(after, Infinity);
      if (now - since < LOOKUP_LAG_MS && !mayBeOwners) continue;
      return `the exchange's position in ${difference.symbol} is not the book's`;
    }
    return undefined;
  }

  /** Whether the last reading had another quantity of that symbol than the book. */
  differsIn(symbol: string): boolean {
    return this.#differing.values()
      .some(({ difference }) => difference.of === "quantity" && difference.symbol === symbol);
  }

  hear(): void {
    this.#restMs = undefined;
    this.#audits.nudge(STREAM_GRACE_MS);
  }

  /** The stream's word also catches a change that is undone, or whose position closes, before a reading. */
  hearMargin({ symbol, side, quantity, margin, at, evidence }: MarginChange): void {
    const { exchange, journal } = this.parts;
    const { net } = journal.book.ledgers.futures;
    const known = net.of(symbol, side);
    const isBooked = known?.quantity.equals(quantity) === true;
    this.hear();
    // The event may come twice, or after a reading has found the change.
    const isRead = at <= net.state.readAt || (isBooked && known.margin.equals(margin));
    if (isRead || evidence === this.#marginEvidence) return;
    this.#marginEvidence = evidence;
    const change = isBooked ? describeChange(margin.minus(known.margin)) : "changed";
    // The end of a manual halt may be dated a round trip too early.
    const since = at - (exchange.roundTripMs() ?? 0) - 1;
    reportChange(journal, since, symbol, `${marginOf(symbol, side)} was ${change}`, evidence);
    if (isBooked) journal.append({ type: "margin", symbol, side, margin });
  }

  audit(): Promise<void> {
    this.#begun = true;
    const done = this.#queue.then(() => this.#audit());
    this.#queue = done.catch(() => {});
    return done;
  }

  async stop(): Promise<void> {
    await Promise.all([this.#audits.stop(), this.#positions.stop(), this.settings.stop()]);
  }

  /** Gives nothing if an entry need not wait for a reading: of the leverage and the modes, or after a manual halt. */
  checkSettings(): Promise<void> | undefined {
    if (!this.#begun) return undefined;
    const forEntry = (): Promise<void> | undefined => this.settings.forEntry();
    return this.#handback.forEntry()?.then(forEntry) ?? forEntry();
  }

  async #auditSettings(): Promise<void> {
    this.#unconfirmed = await auditSettings(this.parts, this.#lookedAt);
    if (this.#unconfirmed.length > 0) this.#audits.nudge(this.#restMs ?? REST.firstMs);
  }

  async #readPositions(): Promise<ReportedPosition[]> {
    const moves = this.#moves;
    this.#positionsAt = this.parts.clock.now();
    const reported = await this.parts.exchange.positions();
    if (moves === this.#moves) this.reported = reported;
    return reported;
  }

  async #audit(): Promise<void> {
    const { clock, exchange, intake, journal: { book } } = this.parts;
    const [after, began] = [this.#handback.comparedAt, this.parts.journal.now()];
    const [traded] = await Promise.all([this.#income.read(), this.settings.forAudit()]);
    this.#lookedAt = began;
    const [moves, at] = [this.#moves, exchange.now()];
    const [account, reported] = await Promise.all([exchange.account(), this.#readPositions()]);
    this.account = account;
    const isQuiet = (): boolean =>
      moves === this.#moves && intake.doubts.length === 0 &&
      !book.orders.requests().some(isUnsettled) && !book.orders.unclosed().some(lacksFills);
    if (isQuiet()) {
      const found = differences(book.ledgers.futures, account, reported);
      this.#differing = new Map(found.map((difference) => {
        const name = nameOf(difference);
        return [name, { after, since: clock.now(), ...this.#differing.get(name), difference }];
      }));
      this.#handback.compared(began);
      if (await this.#search(found, traded) && isQuiet()) this.#conclude(reported, at);
    }
    const isOpen = this.#differing.size + this.#unconfirmed.length > 0 || this.#handback.isDue;
    this.#restMs = isOpen ? doublingDelay(REST, this.#restMs) : undefined;
    this.#audits.nudge(this.#restMs ?? Infinity);
  }

  /** Looks in history for the orders behind the differences. Gives false if the exchange was wiped. */
  async #search(found: readonly Difference[], traded: readonly string[]): Promise<boolean> {
    const { parts } = this;
    if (found.every(({ of }) => of === "margin")) return true;
    if (await detectWipe(parts, true)) return false;
    const suspects = new Set([
      ...traded,
      ...found.flatMap((one) => "symbol" in one ? [one.symbol] : []),
    ]);
    const checks = await checkSymbols(parts, [...suspects]);
    await fetchMissingFills(parts);
    recordChecks(parts, checks.filter((check) => isNews(parts, check)));
    return true;
  }

  #conclude(reported: readonly ReportedPosition[], at: number): void {
    const { clock, journal } = this.parts;
    // Until the wallet agrees, funding that is not yet listed may explain a margin.
    const alone = this.#differing.values().every(({ difference }) => difference.of === "margin");
    const resized = this.#differing.values().some(({ difference }) => difference.of === "quantity");
    for (const [name, { after, since, difference }] of this.#differing) {
      // Its record has every position, and would take in another's new quantity with no halt.
      if (difference.of === "entry price" && resized) continue;
      const lagMs = difference.of === "margin" && alone ? REST.firstMs : HISTORY_LAG_MS;
      if (clock.now() - since < lagMs) continue;
      this.#differing.delete(name);
      if (difference.of === "wallet") this.#correctWallet(difference.asset, difference.delta, at);
      else if (difference.of === "margin") this.#correctMargin(difference, after);
      else {
        const { of, symbol, side, delta } = difference;
        const reason =
          `UNEXPLAINED change of ${delta} in the ${side.toLowerCase()} position in ${symbol}`;
        if (of === "quantity" && journal.book.halt === undefined) {
          journal.append({ type: "halt", manual: false, reason });
        }
        journal.append(positionsEntry(reported, at));
      }
    }
  }

  #correctWallet(asset: string, delta: Decimal, at: number): void {
    const { journal, journal: { book } } = this.parts;
    if (delta.isPositive()) return void journal.append({ type: "transfer", asset, delta, at });
    const usd = delta.negated();
    const alarming = isDollar(asset) && !book.authority.isManual;
    const small = usd.plus(book.movements.toleratedInDay(at)).below(SMALL_USD);
    const toleratedUsd = alarming && small ? usd : undefined;
    journal.append({
      type: "unexplained",
      asset,
      delta,
      at,
      halts: alarming && !small,
      toleratedUsd,
    });
  }

  #correctMargin(
    { symbol, side, delta, margin, moved }: Difference & { of: "margin" },
    after: number,
  ): void {
    const { journal } = this.parts;
    const what = `${marginOf(symbol, side)} was ${describeChange(delta)}`;
    if (moved) reportChange(journal, after, symbol, what, JSON.stringify({ symbol, side, margin }));
    journal.append({ type: "margin", symbol, side, margin });
  }
}

function marginOf(symbol: string, side: PositionSide): string {
  return `The margin of the ${side.toLowerCase()} position in ${symbol}`;
}

function describeChange(delta: Decimal): string {
  return `${delta.isPositive() ? "raised" : "lowered"} by ${delta.abs().format(2)}`;
}
