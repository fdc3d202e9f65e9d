import { LOG_FILE } from "../log/chain.ts";
import type { Disk } from "../log/disk.ts";

/** No snapshot stands in for most of a long log. */
export class LongRebuild extends Error {
  constructor(bytes: number) {
    super(`The book must first be rebuilt from ${Math.round(bytes / 1e6)} MB of the log`);
  }
}

export function requireShortRebuild(disk: Disk, fromByte: number, mostBytes: number): void {
  using opened = new DisposableStack();
  const bytes = opened.adopt(disk.open(LOG_FILE), (it) => it.close()).size() - fromByte;
  if (bytes > mostBytes) throw new LongRebuild(bytes);
}
