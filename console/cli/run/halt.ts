import { capitalised } from "../../../dsl/ast/english.ts";
import { VENUE_WORDS } from "../../../dsl/ast/venues.ts";
import { ownerClient, type Wire } from "../../client/owner_client.ts";
import { directoryVenue } from "../../host/data/directory_venue.ts";
import type { ExitCode } from "../../host/exit_code.ts";
import { print, printable, printNote, printResult } from "../../host/terminal/output.ts";
import { Refusal, UsageError } from "../../host/usage_error.ts";
import {
  cancelAll,
  type CancelledAll,
  halt as haltTrading,
  haltEntries,
  haltForManualTrading,
} from "../../owner/bond_operations.ts";
import { NO_ANSWER } from "../../owner/trading/cancel_open.ts";
import type { Status } from "../../owner/status.ts";
import type { halt } from "../catalogue/running.ts";
import type { CallOf } from "../command.ts";
import { VENUE_COMMANDS } from "../venues.ts";
import { exitWords } from "../../report/exit_words.ts";
import { otherOrders } from "./other_orders.ts";
import { orderLine, section } from "./sections.ts";
import {
  cancelWithoutServer,
  failureLines,
  HALT_PATIENCE,
  holderOfLog,
  leaveRequest,
  obstacleIn,
  WORK_PATIENCE,
} from "./without_server.ts";

const KEEPS_TRYING = "The server keeps trying, also after a restart, until `bonded resume`.";
const AT_NEXT_START = "Run this again. The next server to run goes on trying too.";

type HaltCall = CallOf<typeof halt>;

interface Halted {
  /** Whether it holds, also after a restart. */
  readonly holds: boolean;
  /** Whether a server, or this process in its place, can be asked to cancel. */
  readonly reachable: boolean;
  readonly lines: readonly string[];
  readonly json: object;
}

export async function run(call: HaltCall): Promise<ExitCode> {
  const { options: { cancel, entries, manual }, json } = call;
  if (entries && manual) {
    throw new UsageError(
      "--manual halts exits too, so it cannot go with --entries",
      "Give one of them",
    );
  }
  // The halt comes first and by itself, so that it holds even if the exchange cannot be reached.
  const halted = await haltOrLeaveRequest(call);
  if (!cancel) {
    printResult(json, halted.json, ...halted.lines);
    return halted.holds ? 0 : 1;
  }
  (json ? printNote : print)(halted.lines.map(printable).join("\n"));
  // A brief server is stopped only after the result is shown, since that can take a while.
  await using opened = new AsyncDisposableStack();
  const { done, lines } = await cancelOpen(call, halted, opened);
  printResult(
    json,
    { ...halted.json, approvals: [], openOrders: done.failed.length, ...done },
    VENUE_COMMANDS[directoryVenue(call.data).kind].cancellations(done),
    ...section("These stops of the agents are gone:", done.stopsRemoved.map(orderLine)),
    ...section("bonded's own stops stay:", done.stopsKept.map(orderLine)),
    ...failureLines(done),
    ...lines,
    ...otherOrders(done),
  );
  return halted.holds && done.failed.length === 0 ? 0 : 1;
}

async function haltOrLeaveRequest(call: HaltCall): Promise<Halted> {
  const { cancel, entries, manual, reason } = call.options;
  const operation = entries ? haltEntries : manual ? haltForManualTrading : haltTrading;
  let reachable = false;
  try {
    // No request can stand in for a manual halt, and a cancelled sale may need a stop in its place.
    const meanwhile = [{ reason }, ...cancel ? [{ entries: true, cancel, reason }] : []];
    await using client = manual || (cancel && !entries)
      ? await holderOfLog(call, "log", HALT_PATIENCE, meanwhile)
      : await ownerClient(call, "log", HALT_PATIENCE);
    const status = await client.ask<Status>(operation, { reason }).catch((error) => {
      // A running server whose disk fails has the halt in its memory, and can still cancel.
      reachable = error instanceof Refusal && !client.isBrief;
      throw error;
    });
    return { holds: true, reachable: true, lines: [haltText(status)], json: status };
  } catch (error) {
    const cause = obstacleIn(error instanceof Refusal ? unlogged(error) : error);
    const { kept, line } = leaveRequest(call, { entries, cancel, reason });
    const byHand = "Outside orders may not be recorded as yours: run this again before you trade.";
    return {
      holds: kept && !manual,
      reachable,
      lines: [line, ...manual ? [byHand] : []],
      json: { halted: kept && !entries, entriesHalted: kept && entries, unrecorded: cause },
    };
  }
}

/** The server says that the halt will not survive a restart, which the request now sees to. */
function unlogged({ message }: Refusal): Error {
  return new Error(message.replace(/^.*?restart: /, "The log cannot be written: "));
}

async function cancelOpen(
  call: HaltCall,
  { reachable, holds }: Halted,
  opened: AsyncDisposableStack,
): Promise<{ done: Wire<CancelledAll>; lines: string[] }> {
  const { entries, reason } = call.options;
  const retried = (done: Pick<CancelledAll, "failed">, line: string): string[] =>
    done.failed.length > 0 ? [line] : [];
  if (reachable) {
    try {
      const client = opened.use(await ownerClient(call, "exchange", WORK_PATIENCE));
      const done = await client.ask<CancelledAll>(cancelAll, { entriesOnly: entries });
      if (client.isBrief) return { done, lines: retried(done, AT_NEXT_START) };
      if (!done.failed.some(({ message }) => message === NO_ANSWER)) {
        return { done, lines: retried(done, KEEPS_TRYING) };
      }
      // The server's connection may be dead while the exchange itself is well.
      const rest = await cancelWithoutServer(call, { entries });
      const stopsRemoved = [...done.stopsRemoved, ...rest.stopsRemoved];
      const cancelled = done.cancelled + rest.cancelled;
      return {
        done: { ...done, cancelled, stopsRemoved, failed: rest.failed },
        lines: retried(rest, KEEPS_TRYING),
      };
    } catch (error) {
      obstacleIn(error);
      holds = leaveRequest(call, { entries, cancel: true, reason }).kept;
    }
  }
  const done = await cancelWithoutServer(call, { entries });
  const lines = [
    "Whatever waits for approval is rejected once bonded can act again.",
    ...done.stopsRemoved.length > 0 ? ["Until then, no stop takes the place of those gone."] : [],
    ...retried(done, AT_NEXT_START),
  ];
  return { done, lines: holds ? lines : [] };
}

function haltText({ halted, manual, venue }: Pick<Status, "halted" | "manual" | "venue">): string {
  const { activity, sent } = VENUE_WORDS[venue];
  if (!halted && VENUE_COMMANDS[venue].hasOpenRequests) {
    return "Entries are halted until `bonded resume`. " +
      `Agents can still ${exitWords(venue).sell} what they hold.`;
  }
  return manual
    ? `${
      capitalised(activity)
    } is halted. Until \`bonded resume\`, outside ${sent}s are recorded as yours.`
    : `${capitalised(activity)} is halted until \`bonded resume\`.`;
}
