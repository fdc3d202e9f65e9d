// What `halt` and `close` do when no process can take their word into the log.

import { messageOf } from "../../../exchange/mod.ts";
import { AnotherAccount } from "../../../gate/requests/connection.ts";
import { LongRebuild } from "../../../recon/journal/long_rebuild.ts";
import {
  BadRequest,
  type OwnerClient,
  ownerClient,
  type Patience,
} from "../../client/owner_client.ts";
import { directoryVenue } from "../../host/data/directory_venue.ts";
import { leaveStopRequest, type StopRequest } from "../../host/data/stop_requests.ts";
import { BootFailure } from "../../host/guard.ts";
import { printWarning } from "../../host/terminal/failure.ts";
import { print, printable, printNote } from "../../host/terminal/output.ts";
import { UsageError } from "../../host/usage_error.ts";
import type { CancelledAll } from "../../owner/bond_operations.ts";
import type { Call } from "../command.ts";
import { VENUE_COMMANDS } from "../venues.ts";

/** How long a server has to answer a halt, and a cancel or a close, which wait for the exchange. */
export const HALT_PATIENCE: Patience = { searchMs: 4_000, answerMs: 4_000, hurried: true };
export const WORK_PATIENCE: Patience = { searchMs: 5_500, answerMs: 5_500, hurried: true };

/** Says what went wrong, and gives it. A slip in the command, or another account's key, is thrown. */
export function obstacleIn(error: unknown): string {
  const wrongAccount = error instanceof BootFailure && error.cause instanceof AnotherAccount;
  if (error instanceof BadRequest || wrongAccount) throw error;
  const fix = error instanceof UsageError ? error.fix : "";
  printWarning([messageOf(error), fix].filter(Boolean).join("\n"));
  return messageOf(error);
}

/**
 * For what only the log's holder can do: to sell, or to put a stop in the place of one that goes.
 * If the book must first be rebuilt, those requests are carried out as far as can be before the wait.
 */
export async function holderOfLog(
  call: Call,
  needs: "log" | "exchange",
  patience: Patience,
  meanwhile: readonly StopRequest[],
): Promise<OwnerClient> {
  try {
    return await ownerClient(call, needs, patience);
  } catch (error) {
    if (!(error instanceof LongRebuild)) throw error;
    const say = (...lines: string[]): void =>
      (call.json ? printNote : print)(lines.map(printable).join("\n"));
    for (const request of meanwhile) {
      say(leaveRequest(call, request).line);
      const done = request.cancel && await cancelWithoutServer(call, request);
      if (done) say(`Open entries cancelled: ${done.cancelled}.`, ...failureLines(done));
    }
    printNote(`${error.message}, which can take minutes. The rest is done after that.`);
    return await ownerClient(call, needs);
  }
}

/** Gives whether the request will be carried out, and a sentence on that. */
export function leaveRequest(call: Call, request: StopRequest): { kept: boolean; line: string } {
  const kept = leaveStopRequest(call.data, request);
  const what = request.entries ? "halt of entries" : "halt";
  const line = kept
    ? `The ${what} is kept in the data directory, and holds from the moment that bonded can act again.`
    : `The ${what} could NOT be kept: nothing can be written in ${call.data.path}. ` +
      "Once that is mended, run `bonded halt` before you start or wake a server.";
  return { kept, line };
}

export async function cancelWithoutServer(
  call: Call,
  request: StopRequest,
): Promise<CancelledAll> {
  const { cancelDirectly } = await VENUE_COMMANDS[directoryVenue(call.data).kind].direct?.() ?? {};
  const nothing = {
    cancelled: 0,
    failed: [],
    stopsRemoved: [],
    stopsKept: [],
    otherOpenOrders: [],
  };
  return { ...await cancelDirectly?.(call, request) ?? nothing, rejected: 0 };
}

export function failureLines({ failed }: Pick<CancelledAll, "failed">): string[] {
  return failed.map(({ clientOrderId = "Orders", message }) =>
    `${clientOrderId} may still be open: ${message}`
  );
}
