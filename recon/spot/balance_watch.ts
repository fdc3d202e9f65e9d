import { mandateSymbols } from "../../dsl/mod.ts";
import { type Account, type Balance, MINUTE_MS } from "../../exchange/mod.ts";
import { Routine } from "../../exchange/ports/routine.ts";
import { doublingDelay } from "../../exchange/ports/doubling_delay.ts";
import { auditBalances, disagrees, matches } from "./balance_audit.ts";
import { haltOnConversion } from "./conversions.ts";
import type { Move } from "../book/movements.ts";
import { type Parts, retrying, STREAM_GRACE_MS } from "../trading/parts.ts";

const REST = { firstMs: 1_000, longestMs: 30_000 };

interface Stream {
  readonly since: number;
}

/** Audits the balances when a poll asks, and at once when the stream's figures are not the book's. */
export class BalanceWatch {
  /** The latest reading. */
  account: Account | undefined;

  readonly #routine: Routine;
  readonly #streamed = new Map<string, { readonly balance: Balance; doubted?: true }>();
  /** Two audits at once would record one difference twice. */
  #queue: Promise<unknown> = Promise.resolve();
  /** For each traded asset, the stream and the reading under which it last matched exactly. */
  readonly #matched = new Map<string, { stream?: Stream; account: Account }>();
  readonly #conversions: Routine;
  readonly #judged = new WeakSet<Move>();
  /** When the last audit began that left nothing open. At a start, how far the log's watch reached. */
  #rightAt: number;
  /** The first audit is a poll's. Before that, neither the account nor its symbols are known. */
  #begun = false;
  #wanted = false;
  #restMs = REST.firstMs;
  #restingUntil = 0;

  /** `stream` gives one and the same object for as long as the stream has no gap. */
  constructor(private readonly parts: Parts, private readonly stream: () => Stream | undefined) {
    this.#routine = new Routine(parts.clock, () => this.#look(), retrying(parts));
    const judge = (): Promise<void> => this.#inTurn(() => haltOnConversion(parts, this.#judged));
    this.#conversions = new Routine(
      parts.clock,
      () => judge().then(() => Infinity),
      retrying(parts),
    );
    this.#rightAt = parts.journal.book.coverage.checks.values()
      .reduce((latest, { through }) => Math.max(latest, through), 0);
    // Only the last moves before a stop can have been left unjudged.
    for (const move of parts.journal.book.movements.moves) {
      if (move.at < this.#rightAt - MINUTE_MS) this.#judged.add(move);
    }
    parts.journal.listen((record) => {
      if (record.type === "transfer" && record.evidence !== undefined) this.#conversions.nudge();
      // What the owner moved by hand is then told apart from what moves afterwards.
      if (record.type === "resume" && this.#begun) this.hear(new Map());
    });
  }

  hear(balances: ReadonlyMap<string, Balance>): void {
    for (const [asset, balance] of balances) this.#streamed.set(asset, { balance });
    // A lock from outside is announced with no figures.
    this.#wanted ||= balances.size === 0;
    this.#routine.nudge(STREAM_GRACE_MS);
  }

  audit(): Promise<void> {
    this.#begun = true;
    return this.#inTurn(async () => {
      await this.#audit();
      await haltOnConversion(this.parts, this.#judged);
    });
  }

  async stop(): Promise<void> {
    await Promise.all([this.#routine.stop(), this.#conversions.stop()]);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #audit(): Promise<void> {
    const { clock, exchange, journal: { book }, market } = this.parts;
    const [stream, begunAt] = [this.stream(), exchange.now()];
    const traded = mandateSymbols(book.authority.adopted?.mandate)
      .flatMap((symbol) => market.rules(symbol) ?? [])
      .flatMap(({ base, quote }) => [base, quote]);
    this.#wanted = false;
    const { account, concluded } = await auditBalances(this.parts, {
      traded: new Set(traded),
      since: Math.max(this.#rightAt, book.authority.openedAt ?? 0),
      streamWasUp: (asset, reading) => stream === this.stream() && this.#wasWatched(asset, reading),
    });
    this.account = account;
    // A difference is recorded only as far as it is certain, which may fit an old reading exactly.
    const moved = book.movements.moves.filter(({ at }) => at >= begunAt).map(({ asset }) => asset);
    for (const asset of traded.filter((one) => !moved.includes(one))) {
      if (matches(book, asset, account)) this.#matched.set(asset, { stream, account });
    }
    if (concluded) this.#rightAt = begunAt;
    else {
      this.#wanted = true;
      this.#routine.nudge(this.#restMs);
    }
    this.#restingUntil = clock.now() + (concluded ? 0 : this.#restMs);
    this.#restMs = concluded ? REST.firstMs : doublingDelay(REST, this.#restMs);
  }

  #wasWatched(asset: string, { updatedAt = Infinity }: Account): boolean {
    const [stream, matched] = [this.stream(), this.#matched.get(asset)];
    if (stream === undefined || stream !== matched?.stream) return false;
    // The reading that matched may have lagged, and hidden a change from before the watch began.
    const watchedFrom = Math.max(stream.since, this.parts.journal.book.authority.openedAt ?? 0);
    return updatedAt >= watchedFrom || updatedAt === matched.account.updatedAt;
  }

  /** A reply can put the book a step ahead of the stream, so a figure must differ twice running. */
  async #look(): Promise<number> {
    const { clock, journal: { book } } = this.parts;
    for (const [asset, heard] of this.#streamed) {
      const differs = disagrees(book, asset, heard.balance);
      if (differs && !heard.doubted) heard.doubted = true;
      else {
        this.#wanted ||= differs;
        this.#streamed.delete(asset);
      }
    }
    const waitMs = Math.min(this.#restingUntil - clock.now(), REST.longestMs);
    if (this.#wanted && waitMs > 0) return waitMs;
    if (this.#wanted) await this.audit();
    return this.#streamed.size > 0 ? STREAM_GRACE_MS : Infinity;
  }
}
