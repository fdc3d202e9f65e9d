import { Buffer } from "node:buffer";
import { canonicalJson } from "../../dsl/ast/canonical_json.ts";
import { messageOf } from "../../exchange/values/message_of.ts";
import {
  Chain,
  CHAIN_START,
  type ChainedRecord,
  type ChainPosition,
  lineHash,
  LOG_FILE,
  MAX_LINE_BYTES,
  NEWLINE,
} from "./chain.ts";
import { signCheckpoint } from "./checkpoint.ts";
import type { AppendFile, Disk, HeldFile } from "./disk.ts";
import { type Custody, GroupCommit } from "./group_commit.ts";
import { LogDamage, UnreadableLine } from "./log_damage.ts";
import { chunksOf, LogReader } from "./log_reader.ts";
import { Frontier, leafHash } from "./merkle.ts";
import { MARK_FILE, MarkWriter, readMark } from "./synced_mark.ts";

const READ_CHUNK_BYTES = 1024 * 1024;
/** More than this after the last good line is not taken for the remains of one power cut. */
const MAX_TORN_BYTES = 4 * MAX_LINE_BYTES;

/** All that is needed to carry on from some line. Plain JSON, so that a snapshot can hold it. */
export interface LogPosition extends ChainPosition {
  readonly frontier: readonly string[];
}

export interface LogOptions {
  /** A position for which `Log.holds` is true. The default is the start. */
  readonly from?: LogPosition;
  /** While this runs, `log.position()` is just after the record. */
  each(record: unknown, log: Log): void;
}

/** The one writer of a data directory's log. Whoever opens it holds the lock. */
export class Log {
  /** Is called when `durableRecords` may have risen. It must not throw. */
  onSynced: (() => void) | undefined;
  /** Hears what another program did to the file, once that has been undone. */
  onRepair: ((what: string) => void) | undefined;

  readonly #file: AppendFile;
  readonly #commit: GroupCommit;
  readonly #reader: LogReader;
  readonly #chain: Chain;
  readonly #tree: Frontier;
  /** Present from the end of `open` until `close`. */
  #marks: MarkWriter | undefined;
  #closed: Promise<void> | undefined;
  #torn: { readonly bytes: number; readonly file: string } | undefined;
  #lost = 0;
  #durableRecords = 0;
  /** As far as the file goes without the records that are still held in memory. */
  #settled = CHAIN_START;

  private constructor(file: AppendFile | HeldFile, from: LogPosition | undefined) {
    this.#file = file;
    this.#chain = new Chain(from);
    this.#tree = new Frontier(from?.records, from?.frontier);
    this.#commit = new GroupCommit(file, () => {
      const covered = this.#chain.position();
      return () => {
        this.#marks?.advance(covered);
        this.#settled = covered;
        this.#durableRecords = covered.records;
        this.onSynced?.();
      };
    }, "regain" in file ? this.#custodyOf(file) : undefined);
    this.#reader = new LogReader(this.#commit);
  }

  /** Reads and checks the log. If that throws `LogDamage`, nothing on disk has changed. */
  static open(disk: Disk, { from, each }: LogOptions): Log {
    const file = disk.hold?.(LOG_FILE) ?? disk.open(LOG_FILE);
    try {
      const log = new Log(file, from);
      log.#commit.reserve = disk.reserve;
      const mark = readMark(disk);
      log.#replay(mark, each);
      log.#resume(disk, mark);
      return log;
    } catch (error) {
      file.close();
      throw error;
    }
  }

  /** Whether the line that ends at that offset still has that hash. It reads only that line. */
  static holds(disk: Disk, { records, bytes, head, frontier }: LogPosition): boolean {
    if (!Frontier.fits(records, frontier)) return false;
    if (records === 0 || bytes < 1) return records === bytes && head === CHAIN_START.head;
    const file = disk.open(LOG_FILE);
    try {
      if (file.readAt(bytes - 1, 1)[0] !== NEWLINE) return false;
      return lineHash(new LogReader(file).lineAround(bytes - 1).bytes) === head;
    } catch (error) {
      if (error instanceof LogDamage) return false;
      throw error;
    } finally {
      file.close();
    }
  }

  /** What a crash left after the last good line, and the side file that keeps it. */
  get torn(): { readonly bytes: number; readonly file: string } | undefined {
    return this.#torn;
  }

  /** How many records that were once durable are missing from the end. No crash does that. */
  get lost(): number {
    return this.#lost;
  }

  get nextSeq(): number {
    return this.#chain.records;
  }

  /** True from the moment that `close` is called. */
  get isClosed(): boolean {
    return this.#closed !== undefined;
  }

  /** Every record with a lower seq than this is synced. */
  get durableRecords(): number {
    return this.#durableRecords;
  }

  /** Why the disk last failed, until a `synced()` succeeds. */
  get fault(): string | undefined {
    return this.#commit.fault;
  }

  /** Bytes held in memory until they are durable. During a fault the caller must bound them. */
  get backlogBytes(): number {
    return this.#commit.backlogBytes;
  }

  /** Queues a record and gives its seq. The state of the disk never makes it throw. */
  append<Fields extends { readonly ts: string }>(fields: Fields): number {
    if (!this.#marks || this.#closed) throw new Error("Cannot append to a log that is not open");
    const { records: seq, head: prevHash } = this.#chain;
    const bytes = Buffer.from(`${canonicalJson({ ...fields, seq, prevHash })}\n`);
    const line = bytes.subarray(0, -1);
    if (line.length > MAX_LINE_BYTES) {
      throw new RangeError(`Cannot log ${line.length} bytes: the limit is ${MAX_LINE_BYTES}`);
    }
    this.#chain.advance(line);
    this.#tree.add(leafHash(line));
    this.#commit.append(bytes);
    return seq;
  }

  /** Hands the queued lines to the operating system now, rather than in a microtask. */
  flush(): void {
    this.#commit.flush();
  }

  /** Resolves once all that was appended so far is durable. After a fault, it tries again. */
  synced(): Promise<void> {
    return this.#commit.synced();
  }

  /** Undoes what other programs have done to the log's files, and rejects if that cannot be. */
  async inspect(): Promise<void> {
    await this.#commit.inspect();
    if (!this.#closed) this.#marks?.mend();
  }

  position(): LogPosition {
    return { ...this.#chain.position(), frontier: this.#tree.hashes() };
  }

  /** Signs all that was appended. Show it to nobody until that is `synced()`. */
  checkpoint(signerKey: string): string {
    return signCheckpoint({ size: this.#tree.size, root: this.#tree.root() }, signerKey);
  }

  read(seq: number): ChainedRecord | undefined {
    return seq < this.nextSeq ? this.#reader.read(seq) : undefined;
  }

  /** The records from `seq` on, oldest first, read as they are asked for. */
  from(seq: number): Generator<ChainedRecord, undefined> {
    return this.#reader.from(seq);
  }

  /** The records below `seq`, newest first, read as they are asked for. */
  before(seq: number): Generator<ChainedRecord, undefined> {
    return this.#reader.before(seq < this.nextSeq ? seq : Infinity);
  }

  /** Closes the file in any case, and rejects if some records could not be made durable. */
  close(): Promise<void> {
    return this.#closed ??= this.synced().finally(() => {
      this.#marks?.close();
      this.#file.close();
    });
  }

  #custodyOf(file: HeldFile): Custody {
    return {
      isUndisturbed: () => file.isUndisturbed(),
      regain: async () => {
        const repair = await file.regain(this.#settled);
        if (repair !== undefined) this.onRepair?.(repair);
      },
    };
  }

  #replay(mark: ChainPosition | undefined, each: LogOptions["each"]): void {
    const chain = this.#chain;
    const size = this.#file.size();
    if (size < chain.bytes) {
      throw new LogDamage(chain.records, "the file ends before this line, which it once had");
    }
    const accept = (record: ChainedRecord, line: Uint8Array): void => {
      if (chain.records === mark?.records && chain.head !== mark.head) {
        throw new LogDamage(chain.records, `it is not the line that ${MARK_FILE} saw written`);
      }
      this.#tree.add(leafHash(line));
      try {
        each(record, this);
      } catch (cause) {
        const reason = messageOf(cause);
        throw new LogDamage(chain.records, reason, { cause });
      }
    };
    let unfinished: Uint8Array | undefined;
    try {
      for (const chunk of chunksOf(this.#file, chain.bytes, size, READ_CHUNK_BYTES)) {
        chain.push(chunk, accept);
      }
      unfinished = chain.takeUnfinished();
      if (unfinished.length > 0) accept(chain.check(unfinished), unfinished);
    } catch (error) {
      const torn = error instanceof UnreadableLine && isTorn(chain, size, mark, !!unfinished);
      if (!torn) throw error;
    }
  }

  #resume(disk: Disk, mark: ChainPosition | undefined): void {
    const found = this.#settled = this.#chain.position();
    const extraBytes = this.#file.size() - found.bytes;
    this.#lost = Math.max(0, (mark?.records ?? 0) - found.records);
    this.#durableRecords = Math.min(found.records, mark?.records ?? 0);
    this.#marks = new MarkWriter(disk, this.#lost > 0 ? found : mark ?? CHAIN_START);
    if (extraBytes > 0) {
      const tail = this.#file.readAt(found.bytes, extraBytes);
      const file = `decisions.torn-${found.records}-${lineHash(tail).slice(0, 8)}`;
      this.#torn = { bytes: tail.length, file };
      this.#commit.dropTail(found.bytes, () => disk.write(file, tail));
    }
    // The last record was whole but for its line end.
    if (extraBytes < 0) this.#commit.append(Uint8Array.of(NEWLINE));
    if (found.records > (mark?.records ?? 0) || extraBytes > 0) this.#commit.syncFound();
  }
}

/** Whether the unreadable line after `good`, and all that follows it, can be set aside. */
function isTorn(
  good: ChainPosition,
  fileBytes: number,
  mark: ChainPosition | undefined,
  lacksLineEnd: boolean,
): boolean {
  if (fileBytes - good.bytes > MAX_TORN_BYTES) return false;
  // With no mark, any finished line may have been acknowledged.
  if (!mark) return lacksLineEnd;
  if (good.records >= mark.records) return true;
  // A durable line is torn only in a file that was cut short, which `lost` then reports.
  return lacksLineEnd && fileBytes < mark.bytes;
}
