import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type ChainPosition, LOG_FILE } from "./chain.ts";
import { checkChainOf } from "./check_chain.ts";
import type { AppendFile, HeldFile } from "./disk.ts";
import { LogDamage } from "./log_damage.ts";
import { chunksOf } from "./log_reader.ts";
import {
  appendFile,
  leadsTo,
  OWNER_ONLY,
  syncDirectory,
  unlessMissing,
  writeAll,
} from "./system_file.ts";

/** Other work gets a turn after this much of the log has been copied or compared. */
const SLICE_BYTES = 1024 * 1024;

/**
 * The log's file, as its one writer has it open. An open file outlives its name, so without a
 * check the records would go on being synced to a file that no restart could find.
 */
export class HeldLog implements HeldFile {
  #handle: Deno.FsFile;
  #file: AppendFile;
  /** The file as this process last left it. */
  #left: Deno.FileInfo;
  #size: number;
  /** A network disk may date the file anew as it syncs. */
  #syncing = false;
  /** Kept so that the log is read again only once the file has changed again. */
  #damage: { readonly error: LogDamage; readonly of: Deno.FileInfo } | undefined;

  /** `requireDirectory` throws if the directory is no longer the one that was locked. */
  constructor(
    private readonly path: string,
    handle: Deno.FsFile,
    private readonly requireDirectory: () => void,
  ) {
    this.#handle = handle;
    this.#file = appendFile(handle);
    this.#left = handle.statSync();
    this.#size = this.#left.size;
  }

  size(): number {
    return this.#file.size();
  }

  readAt(offset: number, length: number): Uint8Array {
    return this.#file.readAt(offset, length);
  }

  append(bytes: Uint8Array): void {
    try {
      this.#file.append(bytes);
    } catch (error) {
      this.#note(this.size());
      throw error;
    }
    this.#note(this.#size + bytes.length);
  }

  truncate(size: number): void {
    this.#file.truncate(size);
    this.#note(size);
  }

  async sync(): Promise<void> {
    this.#syncing = true;
    try {
      await this.#file.sync();
    } finally {
      this.#syncing = false;
      this.#note(this.#size);
    }
  }

  close(): void {
    this.#file.close();
  }

  isUndisturbed(): boolean {
    return leadsTo(this.path, this.#left) && !this.#wasWrittenTo();
  }

  async regain(durable: ChainPosition): Promise<string | undefined> {
    this.requireDirectory();
    const news = [
      this.#wasWrittenTo() ? await this.#check(durable) : undefined,
      leadsTo(this.path, this.#left) ? undefined : await this.#putBack(durable.bytes),
    ];
    return news.filter((sentence) => sentence !== undefined).join(" ") || undefined;
  }

  #note(size: number): void {
    this.#size = size;
    this.#left = this.#handle.statSync();
  }

  #wasWrittenTo(): boolean {
    const now = this.#handle.statSync();
    return now.size !== this.#size || !this.#syncing && !isSameState(now, this.#left);
  }

  /** A file that was only touched, or saved again as it was, is still the log. */
  async #check(durable: ChainPosition): Promise<string | undefined> {
    const found = this.#handle.statSync();
    if (this.#damage && isSameState(found, this.#damage.of)) throw this.#damage.error;
    try {
      await checkChainOf(this.#file, durable, setImmediate);
    } catch (cause) {
      if (!(cause instanceof LogDamage)) throw cause;
      const error = new LogDamage(cause.line, `another program wrote to ${LOG_FILE}`, { cause });
      this.#damage = { error, of: found };
      throw error;
    }
    const added = found.size > this.#size ? this.#keepTail(durable.bytes, found.size) : undefined;
    [this.#left, this.#size] = [found, found.size];
    return added && `Another program added to ${LOG_FILE}. What it added is now in ${added}.`;
  }

  #keepTail(start: number, end: number): string {
    const aside = this.#asidePath();
    using file = Deno.openSync(aside, { write: true, createNew: true, mode: OWNER_ONLY });
    for (const slice of chunksOf(this.#file, start, end, SLICE_BYTES)) writeAll(file, slice);
    return basename(aside);
  }

  /** No system call gives an open file its name back, so it is copied. */
  async #putBack(bytes: number): Promise<string> {
    const draft = `${this.path}.new`;
    const options = { read: true, write: true, create: true, truncate: true, mode: OWNER_ONLY };
    const handle = Deno.openSync(draft, options);
    let aside: string | undefined;
    try {
      for (const slice of chunksOf(this.#file, 0, bytes, SLICE_BYTES)) {
        writeAll(handle, slice);
        await setImmediate();
      }
      await handle.sync();
      aside = await this.#nameHoldsMore() ? this.#asidePath() : undefined;
      this.requireDirectory();
      if (aside !== undefined) Deno.renameSync(this.path, aside);
      Deno.renameSync(draft, this.path);
      syncDirectory(dirname(this.path));
    } catch (error) {
      handle.close();
      unlessMissing(() => Deno.removeSync(draft));
      throw error;
    }
    this.#file.close();
    [this.#handle, this.#file] = [handle, appendFile(handle)];
    this.#note(bytes);
    const kept = aside === undefined
      ? ""
      : ` The file that had its name is now ${basename(aside)}.`;
    return `${LOG_FILE} was replaced or deleted, and has been put back whole.${kept}`;
  }

  /** Whether the file that now has the name is anything but an earlier copy of the log. */
  async #nameHoldsMore(): Promise<boolean> {
    using other = unlessMissing(() => Deno.openSync(this.path));
    if (other === undefined) return false;
    if (!other.statSync().isFile) return true;
    let offset = 0;
    for (const slice of chunksOf(appendFile(other), 0, Infinity, SLICE_BYTES)) {
      if (Buffer.compare(slice, this.readAt(offset, slice.length)) !== 0) return true;
      offset += slice.length;
      await setImmediate();
    }
    return false;
  }

  #asidePath(): string {
    return join(dirname(this.path), `decisions.found-${crypto.randomUUID().slice(0, 8)}`);
  }
}

function isSameState(a: Deno.FileInfo, b: Deno.FileInfo): boolean {
  return a.size === b.size && a.mtime?.getTime() === b.mtime?.getTime();
}
