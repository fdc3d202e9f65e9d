import { VENUE_WORDS } from "../../dsl/ast/venues.ts";
import { type Clock, DAY_MS, HOUR_MS, type Network, sleep } from "../../exchange/mod.ts";
import type { Gauge } from "../../gate/mod.ts";
import { type Disk, type Journal, type LogRecord, Routine } from "../../recon/mod.ts";
import type { Destination } from "../host/settings/alert_destinations.ts";
import { withCommandsFor } from "../host/terminal/commands.ts";
import type { OwnerContext } from "../owner/context.ts";
import { VENUE_STATUS } from "../owner/venues.ts";
import { alertOf, type News, newsOf } from "./alert.ts";
import { followNews } from "./follow_news.ts";
import { limitNews } from "./limit_news.ts";
import { liquidationNews } from "./liquidation_news.ts";
import { keptFor, type Memory, recall, remember } from "./memory.ts";
import { Outlet } from "./outlet.ts";
import { positionNews } from "./position_news.ts";
import { protectionNews } from "./protection_news.ts";

/** The stream reconnects in the ordinary course, and is down at every start. */
export const COVERAGE_GRACE_MS = 30_000;
const DISK_GRACE_MS = 5_000;
export const EXPIRY_NOTICE_MS = DAY_MS;
const LOOK_EVERY_MS = 1_000;
const SAVE_DELAY_MS = 250;
const SAVE_RETRY_MS = 5_000;
const RECORDS_PER_SAVE = 2_000;
const MAX_RECORDS_CAUGHT_UP = 20_000;
/** How far back the very first start looks. */
const FIRST_LOOK_BACK_MS = HOUR_MS;
const STOP_PATIENCE_MS = 2_000;

export interface AlertsOptions {
  readonly destinations: readonly Destination[];
  readonly journal: Journal;
  /** The data directory, which each command in an alert then names. */
  readonly dataPath?: string;
  readonly disk: Disk;
  readonly clock: Clock;
  readonly network: Network;
  /** A command that is the server for a moment leaves the taps to one that lasts. */
  readonly isBrief?: boolean;
  /** What a phone's buttons act on. */
  owner(): OwnerContext;
  /** Why the account is not being watched just now, if it is not. */
  whyCoverageLost(): string | undefined;
  gauges(): readonly Gauge[];
  onTrouble(error: unknown): void;
}

/** Follows the log and tells the owner. */
export class Alerts implements AsyncDisposable {
  readonly outlets: readonly Outlet[];
  readonly #memory: Memory;
  readonly #stopping = new AbortController();
  readonly #looking: Routine;
  readonly #saving: Routine;
  readonly #stopFollowing: () => Promise<void>;
  #lostSince: number | undefined;
  #unwritableSince: number | undefined;
  #toldUnwritable = false;

  constructor(private readonly options: AlertsOptions) {
    const { destinations, journal, disk, clock, onTrouble } = options;
    const restAfter = (restMs: number) => (error: unknown) => (onTrouble(error), restMs);
    this.#looking = new Routine(clock, () => this.#look(), restAfter(LOOK_EVERY_MS));
    this.#saving = new Routine(clock, () => this.#save(), restAfter(SAVE_RETRY_MS));
    this.#memory = recall(disk) ?? {
      seen: { seq: Infinity, ts: new Date(journal.now() - FIRST_LOOK_BACK_MS).toISOString() },
      burned: false,
      toldCoverageLost: false,
      toldLimits: {},
      toldFired: [],
      toldBare: [],
      toldNear: {},
      offPeg: [],
      waiting: {},
      prompts: {},
      sentMinutes: {},
    };
    const shared = {
      ...options,
      stopping: this.#stopping.signal,
      onChange: (delayMs = SAVE_DELAY_MS) => this.#saving.nudge(delayMs),
    };
    this.outlets = destinations.map((to) => new Outlet(to, keptFor(to.form, this.#memory), shared));
    const [from, present] = [this.#firstUnseen(), journal.log.nextSeq];
    const burned = journal.book.burn !== undefined;
    // A new bond may lie further back than the catching up goes.
    if (from === present) this.#memory.burned &&= burned;
    this.#stopFollowing = followNews(journal, from, (record) => {
      this.#see(record);
      if (record.seq === present - 1) this.#memory.burned &&= burned;
    }, onTrouble);
    this.#looking.nudge();
  }

  /** What is not delivered within a moment is kept for the next start. */
  async [Symbol.asyncDispose](): Promise<void> {
    const { clock, onTrouble } = this.options;
    await this.#stopFollowing();
    await this.#looking.stop();
    const deaf = this.outlets.map((outlet) => outlet.stopListening());
    const stopped = Promise.all(this.outlets.map(({ sender }) => sender.stop()));
    await Promise.race([stopped, sleep(clock, STOP_PATIENCE_MS, this.#stopping.signal)]);
    this.#stopping.abort();
    await Promise.all([stopped, ...deaf, this.#saving.stop()]);
    await this.#save().catch(onTrouble);
  }

  /** Owner commands also write while no server runs. */
  #firstUnseen(): number {
    const { log } = this.options.journal;
    const { seen } = this.#memory;
    const last = log.before(log.nextSeq).take(MAX_RECORDS_CAUGHT_UP)
      .find(({ seq, ts }) => seq <= seen.seq && ts <= seen.ts);
    if (last === undefined) return Math.max(0, log.nextSeq - MAX_RECORDS_CAUGHT_UP);
    this.#memory.seen = { seq: last.seq, ts: last.ts };
    return last.seq + 1;
  }

  #see(record: LogRecord): void {
    const { seq, ts } = record;
    const memory = this.#memory;
    const { journal, owner } = this.options;
    const news = newsOf(record, memory.burned, journal.book);
    memory.seen = { seq, ts };
    memory.burned = news?.kind === "burn" || (memory.burned && record.type !== "rebond");
    if (news !== undefined) this.#raise(news, ts, seq);
    else if (seq % RECORDS_PER_SAVE === 0) this.#saving.nudge(SAVE_DELAY_MS);
    const mayBeGone = (asset: string): boolean =>
      owner().server?.venue.trading?.gateway.protector.mayBeGone(asset) ?? false;
    const ofPositions = [
      ...positionNews(record, journal, memory),
      ...protectionNews(record, journal, memory, mayBeGone),
    ];
    for (const more of ofPositions) this.#raise(more, ts, seq);
  }

  /** These come with the passing of time or a move in prices, and not with a record. */
  #look(): number {
    const ts = new Date(this.options.journal.now()).toISOString();
    for (const news of [this.#coverageNews(), this.#diskNews(), this.#expiryNews()]) {
      if (news !== undefined) this.#raise(news, ts);
    }
    for (const news of [...this.#limitNews(), ...this.#liquidationNews()]) this.#raise(news, ts);
    for (const outlet of this.outlets) outlet.look();
    return LOOK_EVERY_MS;
  }

  #limitNews(): News[] {
    const { journal, gauges } = this.options;
    const mandate = journal.book.authority.adopted?.mandate;
    if (mandate === undefined) return [];
    const { news, told } = limitNews(mandate, gauges(), journal.now(), this.#memory.toldLimits);
    this.#memory.toldLimits = told;
    return news;
  }

  #liquidationNews(): News[] {
    const { journal: { book: { venue } }, owner } = this.options;
    if (!VENUE_WORDS[venue].onMargin) return [];
    const held = VENUE_STATUS[venue].figures(owner());
    const { news, told } = liquidationNews(held, this.#memory.toldNear);
    this.#memory.toldNear = told;
    return news;
  }

  #coverageNews(): News | undefined {
    const { clock, journal, whyCoverageLost } = this.options;
    const why = whyCoverageLost();
    this.#lostSince = why === undefined ? undefined : this.#lostSince ?? clock.now();
    const lost = this.#lostSince !== undefined;
    if (lost === this.#memory.toldCoverageLost) return undefined;
    if (clock.now() - (this.#lostSince ?? -Infinity) < COVERAGE_GRACE_MS) return undefined;
    this.#memory.toldCoverageLost = lost;
    return lost
      ? {
        kind: "coverage",
        title: "Coverage is LOST",
        text: `Every ${VENUE_WORDS[journal.book.venue].act} is denied: ${why}`,
      }
      : { kind: "coverage", title: "Coverage is back", text: "The account is watched again." };
  }

  #diskNews(): News | undefined {
    const { clock, journal: { shortage, book } } = this.options;
    this.#unwritableSince = shortage === undefined
      ? undefined
      : this.#unwritableSince ?? clock.now();
    const lasts = clock.now() - (this.#unwritableSince ?? Infinity) >= DISK_GRACE_MS;
    if (lasts === this.#toldUnwritable) return undefined;
    this.#toldUnwritable = lasts;
    const [title, text] = lasts
      ? ["The log cannot be written", `Every ${VENUE_WORDS[book.venue].act} is denied: ${shortage}`]
      : ["The log can be written again", "The disk no longer stops agents."];
    return { kind: "halt", topic: "disk", title, text };
  }

  #expiryNews(): News | undefined {
    const { journal } = this.options;
    const { name, clauses = [] } = journal.book.authority.adopted?.mandate ?? {};
    const near = clauses.flatMap((clause) => clause.id === "expiry" ? [clause] : [])
      .filter(({ at }) => at <= journal.now() + EXPIRY_NOTICE_MS)
      .sort((a, b) => a.at - b.at).at(-1);
    if (near === undefined || near.at === this.#memory.toldExpiryAt) return undefined;
    this.#memory.toldExpiryAt = near.at;
    const subject = near.scope.agent || near.scope.symbols || near.scope.payees
      ? "Part of the mandate"
      : "The mandate";
    return {
      kind: "expiry",
      title: `${subject} ${near.at > journal.now() ? "expires soon" : "has expired"}`,
      text: `${subject} "${name}" ends at ${new Date(near.at).toISOString()}. ` +
        "To go on, adopt one with a later date.",
    };
  }

  #raise(news: News, ts: string, seq?: number): void {
    const text = withCommandsFor(this.options.dataPath, news.text);
    const alert = alertOf({ ...news, text, seq }, ts);
    for (const outlet of this.outlets) outlet.take(alert);
    this.#saving.nudge(SAVE_DELAY_MS);
  }

  async #save(): Promise<number> {
    const { disk, journal } = this.options;
    const memory: Memory = { ...this.#memory, waiting: {}, prompts: {}, sentMinutes: {} };
    for (const { sender: { destination: { form } }, kept } of this.outlets) {
      memory.waiting[form] = kept.waiting;
      memory.prompts[form] = kept.prompts;
      memory.sentMinutes[form] = kept.sentMinutes;
    }
    await journal.synced();
    remember(disk, memory);
    return Infinity;
  }
}
