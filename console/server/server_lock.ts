import { sleep, systemClock } from "../../exchange/ports/clock.ts";
import { leadsTo, unlessMissing } from "../../recon/log/system_file.ts";
import { type DataDirectory, PRIVATE_FILE_MODE } from "../host/data/data_directory.ts";
import { LOOPBACK } from "../host/permissions.ts";
import { writeUserFile } from "../host/user_file.ts";
import { UsageError } from "../host/usage_error.ts";

/** Longer than a stopping server takes to settle the orders that it has sent. */
const SEARCH_MS = 20_000;
const SEARCH_PAUSE_MS = 25;

/** A process holds the log, and cannot be asked anything. */
export class NotAnswering extends UsageError {}

/** Where the process that holds the lock listens. */
export interface Address {
  readonly apiUrl: string;
  readonly pid: number;
}

/**
 * The right to write a data directory's log. It is a file lock, so the operating system frees it
 * however its holder ends, and there is never a stale one to clear.
 *
 * Whoever deletes `server.lock` could lock a new one, so the directory itself is locked too.
 */
export class ServerLock {
  readonly #directory: Deno.FileInfo;
  #address: Address | undefined;

  private constructor(
    private readonly data: DataDirectory,
    private readonly folder: Deno.FsFile | undefined,
    private file: Deno.FsFile,
  ) {
    this.#directory = folder?.statSync() ?? Deno.statSync(data.path);
  }

  /** Gives nothing while another holds it. */
  static take(data: DataDirectory): ServerLock | undefined {
    const folder = lockFolder(data.path);
    if (folder === "held") return undefined;
    let file: Deno.FsFile | undefined;
    try {
      file = lockFile(data.lock);
    } catch (error) {
      throw Object(error).code === "EROFS" ? readOnly(data) : error;
    } finally {
      if (file === undefined) folder?.close();
    }
    if (file === undefined) return undefined;
    const lock = new ServerLock(data, folder, file);
    // A killed server's port may belong to anyone by now, and must not be sent a token.
    lock.withdraw();
    return lock;
  }

  static isFree(data: DataDirectory): boolean {
    const lock = ServerLock.take(data);
    lock?.release();
    return lock !== undefined;
  }

  /** False once the path leads to another directory, or to none. */
  holdsDirectory(): boolean {
    return leadsTo(this.data.path, this.#directory);
  }

  announce(apiUrl: string): void {
    this.#address = { apiUrl, pid: Deno.pid };
    const file = { name: this.data.server, path: this.data.server };
    writeUserFile(file, `${JSON.stringify(this.#address)}\n`, PRIVATE_FILE_MODE);
  }

  withdraw(): void {
    this.#address = undefined;
    if (this.holdsDirectory()) unlessMissing(() => Deno.removeSync(this.data.server));
  }

  /** Puts back the lock's file and the address, if another program has been at them. */
  mend(): void {
    const [address, announced] = [this.#address, announcedAddress(this.data)];
    if (address && (announced?.apiUrl !== address.apiUrl || announced.pid !== address.pid)) {
      this.announce(address.apiUrl);
    }
    if (leadsTo(this.data.lock, this.file.statSync())) return;
    const file = lockFile(this.data.lock);
    if (file === undefined) throw new Error(`another process has locked ${this.data.lock}`);
    this.file.close();
    this.file = file;
  }

  release(): void {
    this.file.close();
    this.folder?.close();
  }
}

function readOnly({ path }: DataDirectory): UsageError {
  return new UsageError(
    `Read-only disk: nothing can be written in ${path}`,
    "Mend the disk. Until then `bonded report` shows the positions, and `bonded halt --cancel` cancels",
  );
}

function lockFile(path: string): Deno.FsFile | undefined {
  const file = Deno.openSync(path, { create: true, write: true, mode: PRIVATE_FILE_MODE });
  if (file.tryLockSync(true)) return file;
  file.close();
  return undefined;
}

/** Windows and some network disks cannot lock a folder. There the file's lock stands alone. */
function lockFolder(path: string): Deno.FsFile | "held" | undefined {
  let folder: Deno.FsFile | undefined;
  try {
    folder = Deno.openSync(path);
    if (folder.tryLockSync(true)) return folder;
  } catch {
    folder?.close();
    return undefined;
  }
  folder.close();
  return "held";
}

/** The lock if it is free, or else its holder's address, once that has one. */
export async function lockOrAddress(
  data: DataDirectory,
  searchMs = SEARCH_MS,
): Promise<ServerLock | Address> {
  for (const deadline = Date.now() + searchMs; Date.now() < deadline;) {
    const found = ServerLock.take(data) ?? announcedAddress(data);
    if (found !== undefined) return found;
    await sleep(systemClock, SEARCH_PAUSE_MS);
  }
  throw new NotAnswering(
    `Another process holds ${data.lock}, but is not serving`,
    "It may be rebuilding the book from a long log. Try again, or stop that process",
  );
}

/** Only to be believed while another holds the lock. Absent while it is starting or stopping. */
function announcedAddress(data: DataDirectory): Address | undefined {
  try {
    const { apiUrl, pid } = JSON.parse(Deno.readTextFileSync(data.server)) as Address;
    return new URL(apiUrl).hostname === LOOPBACK ? { apiUrl, pid } : undefined;
  } catch {
    return undefined;
  }
}
