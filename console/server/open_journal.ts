import { Journal, LogDamage } from "../../recon/mod.ts";
import type { DataDirectory } from "../host/data/data_directory.ts";
import type { Keys } from "../host/data/secrets.ts";
import { BootFailure } from "../host/guard.ts";
import { type Platform, systemPlatform } from "./platform.ts";

/** Up to this size the whole chain is checked before anything is done: it takes under 0.1 s. */
const CHECK_FIRST_BYTES = 8 * 1024 * 1024;

/** This much is folded in a second or two. It is twice what lies between two snapshots. */
const QUICK_FOLD_BYTES = 8 * 1024 * 1024;

export function pastIsLong(journal: Journal): boolean {
  return (journal.skipped?.bytes ?? 0) > CHECK_FIRST_BYTES;
}

/**
 * The caller must hold the lock. A longer log's past is left for it to check. One who is `hurried`
 * gets a `LongRebuild` at once, in place of a wait.
 */
export async function openJournal(
  data: DataDirectory,
  keys: Keys,
  { clock, disk, openStore }: Platform = systemPlatform(data),
  hurried = false,
): Promise<Journal> {
  const store = openStore();
  let journal: Journal | undefined;
  try {
    const mostToFoldBytes = hurried ? QUICK_FOLD_BYTES : undefined;
    journal = new Journal({
      disk,
      store,
      clock,
      checkpointKey: keys.checkpointKey,
      mostToFoldBytes,
    });
    if (!pastIsLong(journal)) await journal.checkPast(async () => {});
    return journal;
  } catch (error) {
    await (journal?.close() ?? store.close());
    if (!(error instanceof LogDamage)) throw error;
    throw new BootFailure(
      "log",
      `${data.log} is damaged: ${error.message}`,
      "Restore it from a backup. Or keep it as evidence, and start afresh in another data directory",
    );
  }
}
