import { mandateSymbols } from "../../dsl/mod.ts";
import {
  type Account,
  type AccountEvent,
  HOUR_MS,
  messageOf,
  type StreamListener,
} from "../../exchange/mod.ts";
import type { Balance } from "../../exchange/ports/exchange.ts";
import { Routine } from "../../exchange/ports/routine.ts";
import { isUnsettled, lacksFills } from "../book/trading/order_request.ts";
import { createdAt } from "./classify.ts";
import { all, type Check, checkSymbols, isNews, recordChecks } from "./history.ts";
import { fetchMissingFills, refreshLiveOrders } from "./live_orders.ts";
import { type CoverageState, type Parts, retrying } from "./parts.ts";
import { Rota } from "./rota.ts";
import { Sweep } from "./sweep.ts";
import { UnknownOrderResolver } from "./unknown_order_resolver.ts";
import { detectWipe, postFirstBond } from "./stocktake.ts";

const SILENT_STREAM_MS = 30_000;
const CLOCK_JUMP_MS = 1_000;
const LOGGED_CLOCK_DRIFT_MS = 100;
const OPEN_ORDERS_REST_MS = 60_000;
const HEARTBEAT_MS = HOUR_MS;

/** How late polls may be, beyond two missed ones. With the stream up they are only a backstop. */
const POLL_SLACK_MS = { streaming: 120_000, alone: 10_000 };
/** Reading hundreds of symbols at once would use up minutes of weight, while orders wait. */
const SYMBOLS_PER_TURN = 25;
const MAX_EARLY_EVENTS = 10_000;

export interface ReconcilerSettings {
  readonly pollIntervalMs: number;
  readonly watchSymbols: readonly string[];
  readonly allowPartialAudit: boolean;
}

/** Compares the account's money with the book's. */
export interface AccountWatch {
  /** The latest reading. */
  readonly account: Account | undefined;
  /** The stream's figures. With none, the account has changed in no stated way. */
  hear(balances: ReadonlyMap<string, Balance>): void;
  audit(): Promise<void>;
  stop(): Promise<void>;
}

/** What a poll weighs, and how long it rests for each unit of that. */
export type PollWeights = Record<"routine" | "symbol" | "openOrders" | "msEach", number>;

/** Checks all that happens on the account against the log: by stream, by polls and by sweeps. */
export abstract class OrderReconciler<Own extends Parts = Parts> implements StreamListener {
  readonly sweep: Sweep;
  /** When the last poll ended, by the local clock. */
  reconciledAt: number | undefined;
  /** Why the stream is down. Absent while it is up, and before it was first tried. */
  streamFault: string | undefined;

  abstract readonly accountWatch: AccountWatch;
  protected abstract readonly weights: PollWeights;
  readonly #resolver: UnknownOrderResolver;
  readonly #polling: Routine;
  readonly #sweeping: Routine;
  readonly #allowed = new Rota(SYMBOLS_PER_TURN);
  readonly #live = new Rota(SYMBOLS_PER_TURN);
  /** Events from before the first bond was posted. */
  readonly #early: AccountEvent[] = [];
  #stream: { readonly since: number; sweepBegun: boolean } | undefined;
  #pollFault: string | undefined;
  /** Gaps in coverage so far. Trading waits until catching up has closed them all. */
  #gaps = 1;
  #gapsClosed = 0;
  #offsetMs: number | undefined;
  #pollRestMs = 0;
  #openOrdersAt = -Infinity;
  #logged: { state: CoverageState; at: number } | undefined;

  constructor(protected readonly parts: Own, private readonly settings: ReconcilerSettings) {
    this.sweep = new Sweep(parts);
    this.#resolver = new UnknownOrderResolver(parts, () => this.#stream?.since);
    this.#polling = new Routine(parts.clock, () => this.#poll(), (error) => {
      this.#pollFault = messageOf(error);
      if (parts.exchange.firewallFault() !== undefined) this.#logCoverage();
      return retrying(parts)(error);
    });
    this.#sweeping = new Routine(parts.clock, () => this.#sweepOn(), retrying(parts));
    parts.journal.listen(({ type }) => {
      if (type !== "reset") return;
      if (this.#stream !== undefined) this.#stream.sweepBegun = false;
      this.#openGap();
    });
  }

  /** Logs how far the stream reached. The exchange must be closed next, to end reads under way. */
  stop(): Promise<unknown> {
    const routines = [this.#polling, this.#sweeping, this.#resolver, this.accountWatch];
    const stopped = Promise.all(routines.map((routine) => routine.stop()));
    this.sweep.record();
    if (this.#stream) this.down("the server stopped", this.parts.exchange.streamHeardAt());
    return stopped;
  }

  get account(): Account | undefined {
    return this.accountWatch.account;
  }

  get coverage(): CoverageState {
    if (this.#stream === undefined) return this.#pollingAlone ? "PARTIAL" : "LOST";
    const swept = this.#stream.sweepBegun && this.sweep.pending.size === 0;
    const polling = this.parts.exchange.firewallFault() === undefined;
    return swept && polling && !this.#behind ? "FULL" : "PARTIAL";
  }

  /** Whether a `fault` is of the kind that clears by itself in a moment. */
  get recovering(): boolean {
    return this.#pollFault === undefined &&
      (this.streamFault === undefined || this.settings.allowPartialAudit);
  }

  /** Whether polls have fallen so far behind that the account and the clock cannot be relied on. */
  get overdue(): boolean {
    const slackMs = POLL_SLACK_MS[this.#stream === undefined ? "alone" : "streaming"];
    const ageMs = this.parts.clock.now() - (this.reconciledAt ?? -Infinity);
    return ageMs > 2 * this.#pollRestMs + slackMs;
  }

  /** Whether an order may have filled or ended without bonded hearing of it. */
  get isBlind(): boolean {
    return this.#stream === undefined || this.fault() !== undefined;
  }

  /** Asks after bonded's orders, for when the stream may not have told of them. */
  async refreshOrders(): Promise<void> {
    await this.#resolver.settleAll();
    await refreshLiveOrders(this.parts);
    await fetchMissingFills(this.parts);
  }

  /** Why an order placed now might not be judged on the whole truth, or not be audited. */
  fault(): string | undefined {
    const { exchange, journal } = this.parts;
    this.#watchClock();
    if (this.#stream === undefined && !this.#pollingAlone) {
      return this.streamFault ?? "the account stream is not up yet";
    }
    if (this.#behind) return this.#pollFault ?? "bonded is catching up with the exchange";
    if (this.#stream && exchange.now() - (exchange.streamHeardAt() ?? 0) > SILENT_STREAM_MS) {
      return "the account stream has gone silent";
    }
    const owed = journal.book.orders.unclosed()
      .some((order) => order.origin === "bonded" && lacksFills(order));
    return owed ? "an order's fills are still being fetched" : undefined;
  }

  up(): void {
    this.#stream = { since: this.parts.exchange.now(), sweepBegun: false };
    this.streamFault = undefined;
    this.#openGap();
  }

  down(reason: string, heardThrough?: number): void {
    const stream = this.#stream;
    const news = this.streamFault === undefined;
    this.#stream = undefined;
    this.streamFault = reason;
    if (!news) return;
    this.#openGap();
    const reached = stream !== undefined && heardThrough !== undefined;
    this.#logCoverage(reached ? { from: stream.since, through: heardThrough } : undefined);
  }

  event(event: AccountEvent): void {
    const { intake } = this.parts;
    if (this.#openedAt === undefined) {
      if (this.#early.length < MAX_EARLY_EVENTS) this.#early.push(event);
    } else if (event.kind === "order") {
      intake.order(event.order, "stream");
      if (event.fill !== undefined) intake.fill(event.fill, "stream");
    } else this.hear(event);
  }

  /** One and the same object for as long as the stream has no gap. */
  protected get stream(): { readonly since: number } | undefined {
    return this.#stream;
  }

  /** Whether there is a gap that has not been read from history yet. */
  protected get isBehind(): boolean {
    return this.#behind;
  }

  protected hear(event: AccountEvent): void {
    if (event.kind === "balances") this.accountWatch.hear(event.balances);
    else if (event.kind === "transfer") {
      this.parts.intake.transfer(event.asset, event.delta, event.at, event.evidence);
    }
  }

  /** Whatever else a poll must read of the orders, before their fills are booked in order. */
  protected beforeFills?(): Promise<void>;

  get #behind(): boolean {
    return this.#gapsClosed < this.#gaps;
  }

  get #openedAt(): number | undefined {
    return this.parts.journal.book.authority.openedAt;
  }

  get #pollingAlone(): boolean {
    return this.settings.allowPartialAudit && this.streamFault !== undefined &&
      !this.parts.stopping.aborted && (this.#behind || !this.overdue);
  }

  #openGap(): void {
    this.#gaps++;
    this.#pollFault = undefined;
    this.#polling.nudge();
  }

  /** Windows and expiry follow the exchange's clock, so a jump is treated as a gap. */
  #watchClock(): void {
    const { clock, exchange, journal } = this.parts;
    const offsetMs = exchange.now() - clock.now();
    if (Math.abs(offsetMs - (this.#offsetMs ?? offsetMs)) > CLOCK_JUMP_MS) this.#openGap();
    this.#offsetMs = offsetMs;
    if (Math.abs(offsetMs - journal.book.link.clockOffsetMs) > LOGGED_CLOCK_DRIFT_MS) {
      journal.append({ type: "clock", offsetMs });
    }
    // A clock set back must not make the next start sit out a pause that is over.
    if (
      journal.book.link.quietUntil > clock.now() + CLOCK_JUMP_MS && !exchange.backoffFault()
    ) {
      journal.append({ type: "backoff", until: clock.now() });
    }
  }

  /** A catch-up after a gap is a poll that leaves nothing out, and then begins a sweep. */
  async #poll(): Promise<number> {
    const first = this.#openedAt === undefined;
    if (first && this.#stream === undefined && !this.settings.allowPartialAudit) return Infinity;
    await this.parts.exchange.syncClock();
    this.#watchClock();
    const [gaps, stream, catchingUp] = [this.#gaps, this.#stream, this.#behind];
    if (first) await this.#open();
    else if (catchingUp) await this.#reorient();
    const checks = await this.#readOrders(catchingUp);
    await this.accountWatch.audit();
    recordChecks(this.parts, checks.filter((check) => catchingUp || isNews(this.parts, check)));
    if (stream !== undefined && stream === this.#stream && !stream.sweepBegun) {
      // A stream that was up before the first bond leaves nothing to sweep for.
      if (!first) this.sweep.begin(checks, this.#idleWhileStopped());
      stream.sweepBegun = true;
    } else if (catchingUp && !first && this.#pollingAlone) this.sweep.begin(checks);
    this.#gapsClosed = gaps;
    this.#pollFault = undefined;
    this.reconciledAt = this.parts.clock.now();
    this.#logCoverage();
    if (catchingUp) this.#sweeping.nudge();
    if (catchingUp) this.#resolver.nudge();
    const weight = this.weights.routine + checks.length * this.weights.symbol +
      (stream === undefined ? this.weights.openOrders : 0);
    return this.#pollRestMs = Math.max(this.settings.pollIntervalMs, weight * this.weights.msEach);
  }

  /**
   * Every order locks or moves funds, so an account that was last updated while bonded watched has
   * had none since. A stream that was lost may have missed some first, so only a restart counts.
   */
  #idleWhileStopped(): boolean {
    const { watch, witness } = this.parts.journal.book.coverage;
    const updatedAt = this.account?.updatedAt;
    if (this.reconciledAt !== undefined || watch === undefined || !updatedAt) return false;
    // Binance does not promise that this time follows orders, so one that is known must bear it out.
    return (witness?.updatedAt ?? 0) <= updatedAt && updatedAt <= watch.through;
  }

  async #open(): Promise<void> {
    await postFirstBond(this.parts);
    for (const event of this.#early.splice(0)) {
      const old = event.kind === "order" && createdAt(event.order) <= (this.#openedAt ?? 0);
      if (old) this.parts.intake.baseline(event.order);
      this.event(event);
    }
  }

  /** After a sleep or a jump of the clock, neither the symbols nor the stream's proof is fresh. */
  async #reorient(): Promise<void> {
    await all<unknown>([this.parts.market.refreshRules(), this.parts.exchange.flushStream()]);
  }

  async #readOrders(catchingUp: boolean): Promise<Check[]> {
    const { clock, journal: { book } } = this.parts;
    await detectWipe(this.parts);
    if (catchingUp) await this.#resolver.settleAll();
    const rested = clock.now() - this.#openOrdersAt >= OPEN_ORDERS_REST_MS;
    if (catchingUp || rested || this.#stream === undefined) {
      await refreshLiveOrders(this.parts);
      this.#openOrdersAt = clock.now();
    }
    const allowed = mandateSymbols(book.authority.adopted?.mandate);
    const live = [...new Set(book.orders.unclosed().map((order) => order.terms.symbol))].sort();
    const symbols = new Set([
      // The stream, and the sweep after a gap, cover those whose turn it is not.
      ...this.#pollingAlone ? allowed : this.#allowed.take(allowed),
      ...this.settings.watchSymbols,
      // The list of open orders has told of them all.
      ...this.#pollingAlone ? live : this.#live.take(live),
      ...book.orders.requests().filter(isUnsettled).map((request) => request.order.intent.symbol),
    ]);
    const checks = await checkSymbols(this.parts, [...symbols]);
    await this.beforeFills?.();
    await fetchMissingFills(this.parts);
    return checks;
  }

  async #sweepOn(): Promise<number> {
    const restMs = await this.sweep.step();
    this.#logCoverage();
    return restMs;
  }

  /** Logs a change, and now and then how far the stream has reached, in case of a crash. */
  #logCoverage(ended?: { from: number; through: number }): void {
    const { clock, exchange, journal } = this.parts;
    const state = this.coverage;
    const through = exchange.streamHeardAt();
    const running = this.#stream && through ? { from: this.#stream.since, through } : undefined;
    const beat = running !== undefined && clock.now() - (this.#logged?.at ?? 0) >= HEARTBEAT_MS;
    if (this.#openedAt === undefined || (state === this.#logged?.state && !ended && !beat)) return;
    this.#logged = { state, at: clock.now() };
    // Until its first probe is answered, a stream was last heard from just before it began.
    const stream = [ended ?? running].find((period) => period && period.from <= period.through);
    const reason = this.streamFault ?? exchange.firewallFault();
    journal.append({ type: "coverage", state, reason, stream });
  }
}
