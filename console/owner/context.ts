import { RequestError } from "../../gate/mod.ts";
import { invoke, type Operation, type Reply } from "../../gate/operations/mod.ts";
import { TradingApi } from "../../gate/trading/agent_api.ts";
import { type Journal, LogDamage, type Stamper } from "../../recon/mod.ts";
import type { Channel } from "../../recon/records/channel.ts";
import type { DataDirectory } from "../host/data/data_directory.ts";
import type { Keys } from "../host/data/secrets.ts";
import type { Reloaded } from "../host/settings/reloader.ts";
import type { AlertStatus } from "../report/alert_status.ts";
import type { RunningVenue } from "./running_venue.ts";

/** What the owner's operations work on: always the log, and the exchange while a server runs. */
export interface OwnerContext {
  readonly data: DataDirectory;
  readonly journal: Journal;
  readonly keys: Keys;
  /** Asked for only when needed, since with no server it has to read the settings. */
  stamper(): Stamper;
  readonly server?: {
    readonly venue: RunningVenue;
    readonly anchoring?: { readonly trouble: string | undefined };
    alerts?(): AlertStatus[];
    /** Reads the settings again. Throws a `UsageError`, and then nothing has changed. */
    reload(): Promise<Reloaded>;
    readonly apiUrl: string;
    /** With its token. */
    readonly consoleUrl: string;
  };
}

export type Serving = Required<OwnerContext>;

/** Runs one of the owner's operations, whose records then name the channel that it came by. */
export function invokeVia(
  channel: Channel,
  operation: Operation<OwnerContext>,
  context: OwnerContext,
  args: unknown,
  report: (error: unknown) => void,
): Promise<Reply> {
  return context.journal.via(channel, () => invoke(operation, context, args, report));
}

/** An owner's act counts from the moment it is appended, but is confirmed only once it will last. */
export async function madeDurable({ journal }: OwnerContext): Promise<void> {
  try {
    await journal.synced();
  } catch (error) {
    const fix = error instanceof Error && error.cause instanceof LogDamage
      ? "Stop bonded, and restore the log from a backup"
      : "Mend the disk, or free some space on it";
    throw new RequestError(
      "conflict",
      `That is in force for now, but will not survive a restart: ${journal.fault}. ${fix}.`,
    );
  }
}

/** The running venue, once it has caught up. */
export async function venueOf({ server }: OwnerContext): Promise<RunningVenue> {
  if (server === undefined) throw new Error("This operation needs a server");
  await server.venue.gateway.session.warmed();
  return server.venue;
}

/** For what makes sense only on an exchange. */
export async function tradingOf(context: OwnerContext): Promise<TradingApi> {
  const { trading } = await venueOf(context);
  if (trading !== undefined) return trading;
  throw new RequestError("conflict", "That is for trading, and this directory is a wallet's.");
}
