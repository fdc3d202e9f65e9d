import type { AppendFile } from "./disk.ts";

export const OWNER_ONLY = 0o600;

// Not in append mode, in which Windows refuses to truncate.
export function appendFile(file: Deno.FsFile): AppendFile {
  return {
    size: () => file.statSync().size,
    readAt(offset, length) {
      const bytes = new Uint8Array(length);
      let filled = 0;
      file.seekSync(offset, Deno.SeekMode.Start);
      while (filled < length) {
        const count = file.readSync(bytes.subarray(filled));
        if (count === null) break;
        filled += count;
      }
      return bytes.subarray(0, filled);
    },
    append(bytes) {
      file.seekSync(0, Deno.SeekMode.End);
      writeAll(file, bytes);
    },
    truncate: (size) => file.truncateSync(size),
    sync: () => file.syncData(),
    close: () => file.close(),
  };
}

export function writeAll(file: Deno.FsFile, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
}

export function syncDirectory(directory: string): void {
  // Windows cannot open a directory as a file; NTFS journals names by itself.
  if (Deno.build.os === "windows") return;
  using handle = Deno.openSync(directory);
  handle.syncSync();
}

export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** Whether the path still leads to that file or folder, and not to a copy or to nothing. */
export function leadsTo(path: string, held: Deno.FileInfo): boolean {
  try {
    const { dev, ino } = Deno.statSync(path);
    return dev === held.dev && ino === held.ino;
  } catch {
    return false;
  }
}
