import { Buffer } from "node:buffer";
import { messageOf } from "../../exchange/values/message_of.ts";
import type { AppendFile, Reserve } from "./disk.ts";
import type { ByteSource } from "./log_reader.ts";

const IDLE_BACKLOG_BYTES = 64 * 1024;
/** A write is given up when another program gets at the file during this many syncs in a row. */
const MAX_DISTURBANCES = 3;

/** Guards against other programs. See `HeldFile`. */
export interface Custody {
  isUndisturbed(): boolean;
  regain(): Promise<void>;
}

interface Waiter {
  readonly end: number;
  resolve(): void;
  reject(error: Error): void;
}

/**
 * Appends to a file with one sync in flight at a time, shared by everyone who waits. Bytes stay in
 * memory until they are durable. A kernel may forget the pages of a failed sync and then report
 * the next one as a success, so after any failure the file is cut back and they are written again.
 */
export class GroupCommit implements ByteSource {
  reserve: Reserve | undefined;
  readonly #file: AppendFile;
  /** Is called as a sync begins. What it gives is called if that sync succeeds. */
  readonly #onSync: () => () => void;
  readonly #custody: Custody | undefined;
  #settledBytes: number;
  #backlog = new Uint8Array(IDLE_BACKLOG_BYTES);
  #backlogBytes = 0;
  #writtenBytes = 0;
  #waiters: Waiter[] = [];
  #fault: string | undefined;
  /** Set while the file may hold bytes after the settled ones that cannot be trusted. */
  #mustCut = false;
  #beforeCut: (() => void) | undefined;
  #owesSync = false;
  #flushQueued = false;
  #committing = false;

  constructor(file: AppendFile, onSync: () => () => void, custody?: Custody) {
    this.#file = file;
    this.#custody = custody;
    this.#onSync = onSync;
    this.#settledBytes = file.size();
  }

  get fault(): string | undefined {
    return this.#fault;
  }

  get backlogBytes(): number {
    return this.#backlogBytes;
  }

  /** Before any append: cuts the file to `size` as soon as `save` has kept the rest elsewhere. */
  dropTail(size: number, save: () => void): void {
    this.#settledBytes = size;
    this.#beforeCut = save;
    this.#owesSync = true;
    this.#attempt(() => this.#cut());
  }

  /** Syncs what the file already holds, which a killed process may have left in the page cache. */
  syncFound(): void {
    this.#owesSync = true;
    this.#queueFlush();
  }

  append(bytes: Uint8Array): void {
    const needed = this.#backlogBytes + bytes.length;
    if (needed > this.#backlog.length) this.#resize(2 * needed);
    this.#backlog.set(bytes, this.#backlogBytes);
    this.#backlogBytes = needed;
    this.#queueFlush();
  }

  flush(): void {
    if (!this.#committing) return void this.#commit();
    if (this.#mustCut || this.#writtenBytes === this.#backlogBytes) return;
    this.#attempt(() => this.#disturbed || this.#write());
  }

  synced(): Promise<void> {
    if (!this.#hasWork() && this.#fault === undefined) return Promise.resolve();
    this.#queueFlush();
    return new Promise((resolve, reject) => {
      this.#waiters.push({ end: this.size(), resolve, reject });
    });
  }

  /** Like `synced`, but it also finds out if another program has been at an idle file. */
  inspect(): Promise<void> {
    if (this.#disturbed) this.#owesSync = true;
    return this.synced();
  }

  size(): number {
    return this.#settledBytes + this.#backlogBytes;
  }

  /** Reads as though the backlog were in the file. */
  readAt(offset: number, length: number): Uint8Array {
    const settled = this.#settledBytes;
    const end = Math.min(offset + length, this.size());
    if (end <= settled) return this.#file.readAt(offset, Math.max(0, end - offset));
    const queued = this.#backlog.slice(Math.max(0, offset - settled), end - settled);
    if (offset >= settled) return queued;
    return Buffer.concat([this.#file.readAt(offset, settled - offset), queued]);
  }

  get #disturbed(): boolean {
    return this.#custody?.isUndisturbed() === false;
  }

  #hasWork(): boolean {
    return this.#backlogBytes > 0 || this.#owesSync;
  }

  #queueFlush(): void {
    if (this.#flushQueued) return;
    this.#flushQueued = true;
    queueMicrotask(() => {
      this.#flushQueued = false;
      this.flush();
    });
  }

  /** A healthy file is synced whether or not anyone waits. A failed one is retried on request. */
  async #commit(): Promise<void> {
    this.#committing = true;
    let disturbances = 0;
    while (this.#waiters.length > 0 || this.#hasWork() && !this.#mustCut) {
      try {
        if (this.#disturbed) {
          this.#mustCut = true;
          await this.#custody?.regain();
        }
        if (this.#mustCut) this.#cut();
        this.#write();
        const [bytes, succeeded] = [this.#writtenBytes, this.#onSync()];
        await this.#file.sync();
        if (this.#disturbed) {
          if (++disturbances < MAX_DISTURBANCES) continue;
          throw new Error("another program keeps changing its file");
        }
        disturbances = 0;
        succeeded();
        this.#settle(bytes);
      } catch (cause) {
        this.#fail(cause);
        if (this.reserve?.release(cause, this.#backlogBytes)) continue;
        // Left in the file, the next process would take these bytes for settled ones.
        if (!this.#beforeCut) {
          this.#attempt(() => this.#disturbed || this.#file.truncate(this.#settledBytes));
        }
        const error = new Error(`Cannot write the log: ${this.#fault}`, { cause });
        for (const waiter of this.#waiters.splice(0)) waiter.reject(error);
      }
    }
    this.#committing = false;
  }

  #write(): void {
    if (this.#writtenBytes === this.#backlogBytes) return;
    this.#file.append(this.#backlog.subarray(this.#writtenBytes, this.#backlogBytes));
    this.#writtenBytes = this.#backlogBytes;
  }

  #cut(): void {
    this.#beforeCut?.();
    this.#beforeCut = undefined;
    this.#file.truncate(this.#settledBytes);
    this.#writtenBytes = 0;
    this.#mustCut = false;
  }

  #settle(bytes: number): void {
    this.#backlog.copyWithin(0, bytes, this.#backlogBytes);
    this.#backlogBytes -= bytes;
    this.#writtenBytes -= bytes;
    this.#settledBytes += bytes;
    this.#owesSync = false;
    if (!this.#mustCut) this.#fault = undefined;
    if (this.#backlogBytes === 0) this.#resize(IDLE_BACKLOG_BYTES);
    const waiters = this.#waiters;
    this.#waiters = waiters.filter(({ end }) => end > this.#settledBytes);
    for (const { end, resolve } of waiters) if (end <= this.#settledBytes) resolve();
  }

  #resize(capacity: number): void {
    if (capacity === this.#backlog.length) return;
    const resized = new Uint8Array(capacity);
    resized.set(this.#backlog.subarray(0, this.#backlogBytes));
    this.#backlog = resized;
  }

  #attempt(change: () => void): void {
    try {
      change();
    } catch (cause) {
      this.#fail(cause);
    }
  }

  #fail(cause: unknown): void {
    this.#fault = messageOf(cause);
    this.#mustCut = true;
  }
}
