import { AsyncLocalStorage } from "node:async_hooks";
import { type Clock, messageOf } from "../../exchange/mod.ts";
import { Routine } from "../../exchange/ports/routine.ts";
import { Book } from "../book/book.ts";
import type { ChainedRecord } from "../log/chain.ts";
import { checkChain } from "../log/check_chain.ts";
import type { Disk } from "../log/disk.ts";
import { Log, type LogPosition } from "../log/log.ts";
import { LogDamage } from "../log/log_damage.ts";
import { within } from "../../exchange/ports/within.ts";
import type { Channel } from "../records/channel.ts";
import { isOwnersAct } from "../records/owners_act.ts";
import {
  type Entry,
  LOG_FORMAT,
  type LogRecord,
  readRecord,
  type RecordOf,
  requireReadable,
} from "../records/records.ts";
import { Archive } from "./archive.ts";
import { BURN_MARKER_FILE, readBurnMarker, writeBurnMarker } from "./burn_marker.ts";
import { Feed, type FollowOptions } from "./feed.ts";
import { requireShortRebuild } from "./long_rebuild.ts";
import { MendingStore } from "./mending_store.ts";
import { openSnapshot, sealSnapshot } from "./snapshot.ts";
import { type Store, StoreDamage } from "./store.ts";

const SNAPSHOT_KEY = "snapshot";
const RECORDS_PER_SNAPSHOT = 4_000;
/** While the book is rebuilt from the top, finished orders are saved this many at a time. */
const REBUILD_BATCH = 20_000;
const UPKEEP_RETRY_MS = 1_000;
const CLOCK_ERROR_MS = 1_000;
const MARKER_WAIT_MS = 3;
const CHECKPOINT_EVERY_MS = 10 * 60_000;

export interface JournalOptions {
  readonly disk: Disk;
  readonly store: Store;
  readonly clock: Clock;
  /** Signs checkpoints, and authenticates snapshots. */
  readonly checkpointKey: string;
  /** For a caller who cannot wait: with more of the log than this to fold, it is not opened. */
  readonly mostToFoldBytes?: number;
}

/** The log and the book as one: a record is appended to the first and folded into the second. */
export class Journal {
  readonly archive: Archive;
  readonly book: Book;
  readonly log: Log;
  /** The part of the log that a snapshot stood in for, and that `checkPast` has yet to read. */
  readonly skipped: LogPosition | undefined;
  /** Records are dated by the exchange's clock: as last logged, until a connection knows better. */
  now: () => number;
  /** Hears of a file that another program or a failing disk had changed, and that is right again. */
  onRepair: ((what: string) => void) | undefined;

  readonly #store: MendingStore;
  readonly #listeners = new Set<(record: LogRecord) => void>();
  readonly #acting = new AsyncLocalStorage<{ channel?: Channel }>();
  readonly #feed: Feed;
  readonly #upkeep: Routine;
  #snapshotSeq: number;
  #checkpointSeq: number;
  #checkpointAt: number;
  /** The archive has the records from here on in memory, and only the earlier ones in its store. */
  #storedSeq: number;
  #rebuilds = 0;
  #lastFillAt = 0;
  #markerOwed = false;
  #damage: string | undefined;

  /** Throws `LogDamage` or `LongRebuild`. The caller must hold the data directory's lock. */
  constructor(private readonly options: JournalOptions) {
    const { disk, store, clock, checkpointKey, mostToFoldBytes } = options;
    let snapshot = openSnapshot(storedSnapshot(store), checkpointKey);
    if (snapshot === undefined || !Log.holds(disk, snapshot.position)) {
      snapshot = undefined;
      store.clear();
    }
    if (mostToFoldBytes) requireShortRebuild(disk, snapshot?.position.bytes ?? 0, mostToFoldBytes);
    this.#store = new MendingStore(store, (empty, why) => this.#refill(empty, why));
    this.archive = new Archive(this.#store);
    this.book = new Book(this.archive, snapshot?.book);
    this.skipped = snapshot?.position;
    this.log = Log.open(disk, { from: this.skipped, each: (json) => this.#refold(json) });
    this.log.onRepair = (what) => this.onRepair?.(what);
    this.#storedSeq = this.log.nextSeq;
    this.#feed = new Feed(this.log, clock);
    this.now = () => clock.now() + this.book.link.clockOffsetMs;
    this.#snapshotSeq = this.skipped?.records ?? 0;
    this.#checkpointSeq = this.log.nextSeq;
    this.#checkpointAt = clock.now();
    this.#upkeep = new Routine(clock, () => this.#keepUp(), () => UPKEEP_RETRY_MS);
    this.#reportRecovery();
    this.#upkeep.nudge(UPKEEP_RETRY_MS);
  }

  /** Why a record written now might not last, or cannot be trusted. */
  get fault(): string | undefined {
    return this.#damage ?? this.log.fault;
  }

  /** Why no agent's request is to be recorded: a fault, or a disk with only its reserve left. */
  get shortage(): string | undefined {
    return this.fault ?? this.options.disk.reserve?.shortage;
  }

  /**
   * The book has the record at once. It is durable only after `synced`. One that does not fit its
   * schema would stop the next start, so it is refused with a `TypeError`, and nothing is appended.
   */
  append<Type extends LogRecord["type"]>(entry: Entry<Type> & { type: Type }): RecordOf<Type> {
    const via = this.#acting.getStore()?.channel;
    const dated = {
      ...entry,
      ...via && isOwnersAct(entry) && { via },
      ts: new Date(this.#dateOf(entry as Entry)).toISOString(),
    };
    const record = { ...dated, seq: this.log.nextSeq } as LogRecord;
    requireReadable(record);
    this.log.append(dated);
    const burnBefore = this.book.burn;
    this.book.apply(record);
    if (burnBefore === undefined && this.book.burn !== undefined) this.#recordBurn();
    const snapshotDue = record.seq - this.#snapshotSeq >= RECORDS_PER_SNAPSHOT;
    this.#upkeep.nudge(snapshotDue && this.log.fault === undefined ? 0 : UPKEEP_RETRY_MS);
    this.#feed.add(record);
    for (const listener of this.#listeners) listener(record);
    return record as RecordOf<Type>;
  }

  /** Each act of the owner's that `work` appends, at whatever depth, is marked with the channel. */
  async via<Result>(channel: Channel, work: () => Promise<Result> | Result): Promise<Result> {
    const acting: { channel?: Channel } = { channel };
    try {
      return await this.#acting.run(acting, work);
    } finally {
      // Timers that the work has set inherit this store, and outlive the work.
      delete acting.channel;
    }
  }

  /** Rejects if the disk fails. The records then stay queued, and are written when it recovers. */
  synced(): Promise<void> {
    return this.log.synced();
  }

  read(seq: number): LogRecord | undefined {
    const json = this.log.read(seq);
    return json && readRecord(json);
  }

  /**
   * The records from `fromSeq` on, in order, each once it is durable, until the signal aborts or
   * the journal closes. However slow a follower is, it delays no append and builds up no backlog.
   */
  follow(fromSeq: number, options: FollowOptions = {}): AsyncGenerator<LogRecord, void> {
    return this.#feed.follow(fromSeq, options);
  }

  /**
   * For work that must react at once. A listener runs inside `append`, before the record is
   * durable, so it must be quick and must not throw.
   */
  listen(listener: (record: LogRecord) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The marker goes only once the new bond is durable, so a crash between the two stays burned. */
  async rebond(reason: string, heir?: string): Promise<void> {
    this.append({ type: "rebond", reason, heir });
    await this.synced();
    if (this.book.burn === undefined) this.options.disk.remove(BURN_MARKER_FILE);
  }

  /** Checks the chain under the snapshot. Damage stops all trading, and is thrown as `LogDamage`. */
  async checkPast(pause: () => Promise<void>): Promise<void> {
    if (this.skipped === undefined) return;
    try {
      await checkChain(this.options.disk, this.skipped, pause);
    } catch (error) {
      this.#damage = messageOf(error);
      throw error;
    }
  }

  /**
   * For a caller that is about to act on the archive's not knowing something. If the log has such a
   * record, written at `since` or later, the archive is rebuilt and this gives true: ask it again.
   */
  archiveMissed(since: number, isSought: (record: ChainedRecord) => boolean): boolean {
    try {
      for (const record of this.log.before(this.#storedSeq)) {
        if (Date.parse(record.ts) < since) break;
        if (!isSought(record)) continue;
        this.#store.rebuild(`The cache lacked what record ${record.seq} says`);
        return true;
      }
    } catch (error) {
      if (!(error instanceof LogDamage)) throw error;
      this.#damage = messageOf(error);
    }
    return false;
  }

  /** Looks for what other programs have done to the files, and undoes it. Rejects if it cannot. */
  async inspect(): Promise<void> {
    await this.log.inspect();
    if (this.log.isClosed || this.#damage !== undefined) return;
    // Any read shows whether the store's files have been changed.
    this.#store.get("");
    if (this.book.burn === undefined || readBurnMarker(this.options.disk) !== undefined) return;
    this.#markerOwed = true;
    this.#upkeep.nudge();
  }

  async close(): Promise<void> {
    await this.#upkeep.stop();
    try {
      this.#checkpoint();
      if (this.log.nextSeq > this.#snapshotSeq) await this.#saveSnapshot().catch(() => {});
      await this.log.close();
    } finally {
      this.#feed.close();
      this.#store.close();
    }
  }

  /**
   * The exchange's clock is known only to within a round trip. The book dates no fill later than its
   * record, so one from just after midnight would otherwise count for the day before.
   */
  #dateOf(entry: Entry): number {
    const now = this.now();
    if (entry.type === "fill" && entry.at > now) this.#lastFillAt = entry.at;
    return this.#lastFillAt - now <= CLOCK_ERROR_MS ? Math.max(now, this.#lastFillAt) : now;
  }

  #refold(json: unknown): void {
    const record = readRecord(json);
    if ((record.seq === 0) !== (record.type === "genesis")) {
      throw new SyntaxError("a log has one genesis record, and that is its first");
    }
    this.book.apply(record);
    // Entries saved ahead of their snapshot are harmless: the same records always give them again.
    if (this.archive.unsavedCount >= REBUILD_BATCH) this.archive.prepareSave(new Map())();
  }

  /** The book is sound, since it never reads the archive. A second one is folded for what it retires. */
  #refill(store: Store, why: string): void {
    this.#rebuilds++;
    const archive = new Archive(store);
    const book = new Book(archive);
    try {
      for (const json of this.log.from(0)) {
        book.apply(readRecord(json));
        if (archive.unsavedCount >= REBUILD_BATCH) archive.prepareSave(new Map())();
      }
    } catch (error) {
      if (error instanceof LogDamage) this.#damage = messageOf(error);
      throw error;
    }
    archive.prepareSave(new Map())();
    this.#snapshotSeq = -Infinity;
    this.#upkeep.nudge();
    this.onRepair?.(`${why}. It has been rebuilt from the log.`);
  }

  #reportRecovery(): void {
    const { log, book, options: { disk } } = this;
    if (log.nextSeq === 0) this.append({ type: "genesis", format: LOG_FORMAT });
    if (log.torn !== undefined) this.append({ type: "torn", ...log.torn });
    if (log.lost > 0) this.append({ type: "cut", records: log.lost });
    const marker = readBurnMarker(disk);
    const current = marker !== undefined && marker.rebonds >= book.authority.rebonds;
    if (book.burn !== undefined) this.#markerOwed = !current;
    else if (current) this.append({ type: "burn_restored", burn: marker.burn });
    else if (marker !== undefined) disk.remove(BURN_MARKER_FILE);
  }

  #recordBurn(): void {
    this.log.flush();
    this.synced().catch(() => {});
    this.#markerOwed = true;
    this.#checkpointAt = -Infinity;
    this.#upkeep.nudge();
  }

  /** Nothing waits for this work, and all of it is tried again after a failure. */
  async #keepUp(): Promise<number> {
    const { book, log, options: { clock, disk } } = this;
    // Writing the marker blocks, so the finding's own sync is given a start.
    if (this.#markerOwed) {
      await within(clock, MARKER_WAIT_MS, undefined, () => this.synced()).catch(() => {});
    }
    if (this.#markerOwed && book.burn !== undefined) {
      writeBurnMarker(disk, { burn: book.burn, rebonds: book.authority.rebonds });
    }
    this.#markerOwed = false;
    await this.synced();
    if (Math.abs(clock.now() - this.#checkpointAt) >= CHECKPOINT_EVERY_MS) this.#checkpoint();
    if (log.nextSeq - this.#snapshotSeq >= RECORDS_PER_SNAPSHOT) {
      this.#snapshotSeq = log.nextSeq;
      await this.#saveSnapshot();
    }
    return log.nextSeq > this.#checkpointSeq ? CHECKPOINT_EVERY_MS : Infinity;
  }

  #checkpoint(): void {
    if (this.log.nextSeq === this.#checkpointSeq || this.fault !== undefined) return;
    this.append({ type: "checkpoint", note: this.log.checkpoint(this.options.checkpointKey) });
    this.#checkpointSeq = this.log.nextSeq;
    this.#checkpointAt = this.options.clock.now();
  }

  /** Taken at once, but stored only when the log under it is durable. */
  async #saveSnapshot(): Promise<void> {
    const snapshot = { position: this.log.position(), book: this.book.snapshot() };
    const sealed = sealSnapshot(snapshot, this.options.checkpointKey);
    const save = this.archive.prepareSave(new Map([[SNAPSHOT_KEY, sealed]]));
    const rebuilds = this.#rebuilds;
    await this.synced();
    // A store that was rebuilt meanwhile may hold records that are not durable yet.
    if (rebuilds !== this.#rebuilds) return;
    save();
    this.#storedSeq = snapshot.position.records;
  }
}

function storedSnapshot(store: Store): string | undefined {
  try {
    return store.get(SNAPSHOT_KEY);
  } catch (error) {
    if (error instanceof StoreDamage) return undefined;
    throw error;
  }
}
