import { join } from "node:path";
import { type Clock, type Network, systemClock } from "../../exchange/mod.ts";
import type { Fetch } from "../../exchange/sui/mod.ts";
import { directSocket } from "../../exchange/system/direct_socket.ts";
import { SystemNetwork } from "../../exchange/system/system_network.ts";
import { SqliteStore } from "../../recon/journal/sqlite_store.ts";
import { DiskReserve } from "../../recon/log/disk_reserve.ts";
import { type Disk, type Store, systemDisk } from "../../recon/mod.ts";
import type { DataDirectory } from "../host/data/data_directory.ts";

/** The time, storage and network of a journal and its venue. A simulation passes its own. */
export interface Platform {
  readonly clock: Clock;
  readonly disk: Disk;
  openStore(): Store;
  openNetwork(): Network & { close(): void };
  /** For a client that brings its own transport. Absent, it uses the system's. */
  readonly fetch?: Fetch;
}

/** The caller must hold the lock. */
export function systemPlatform(data: DataDirectory): Platform & { reserve: DiskReserve } {
  const reserve = new DiskReserve(data.reserve);
  reserve.makeRoomToStart();
  return {
    reserve,
    clock: systemClock,
    disk: { ...systemDisk(data.path), reserve },
    openStore: () => SqliteStore.open(join(data.cache, "book.sqlite")),
    openNetwork: () => new SystemNetwork(undefined, directSocket),
  };
}
