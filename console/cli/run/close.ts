import { capitalised } from "../../../dsl/ast/english.ts";
import { Decimal } from "../../../exchange/mod.ts";
import { dollars } from "../../../gate/clauses/wording.ts";
import { readArguments } from "../../../gate/operations/read_arguments.ts";
import { RequestError } from "../../../gate/requests/request_error.ts";
import { LongRebuild } from "../../../recon/journal/long_rebuild.ts";
import { ownerClient, type Wire } from "../../client/owner_client.ts";
import { directoryVenue } from "../../host/data/directory_venue.ts";
import type { ExitCode } from "../../host/exit_code.ts";
import { print, printable, printNote, printResult } from "../../host/terminal/output.ts";
import { canAsk, confirm } from "../../host/terminal/prompt.ts";
import { Refusal, UsageError } from "../../host/usage_error.ts";
import {
  closePositions,
  type ClosePreview,
  type CloseReport,
  NOTHING_TO_CLOSE_IN_A_WALLET,
  previewClose,
  type Remainder,
} from "../../owner/trading/close.ts";
import type { Selection } from "../../owner/trading/selection.ts";
import { positionInWords } from "../../report/describe_position.ts";
import { saleInWords } from "../../report/sales.ts";
import { NotAnswering } from "../../server/server_lock.ts";
import type { close } from "../catalogue/running.ts";
import type { CallOf } from "../command.ts";
import { VENUE_COMMANDS } from "../venues.ts";
import { type ExitWords, exitWords } from "../../report/exit_words.ts";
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

const HALTED = "Every agent's entries are denied until `bonded resume`.";

type CloseCall = CallOf<typeof close>;

export async function run(call: CloseCall): Promise<ExitCode> {
  const { options: { yes, agent, symbol, sold }, json } = call;
  const { kind } = directoryVenue(call.data);
  const words = exitWords(kind);
  if (!VENUE_COMMANDS[kind].hasOpenRequests) {
    throw new Refusal(NOTHING_TO_CLOSE_IN_A_WALLET);
  }
  // Read here as well, since with a server that is stuck nobody else will.
  const selection = readSelection({ agent, symbol });
  if (!yes) {
    (json ? printNote : print)((await preview(call, selection, words)).map(printable).join("\n"));
    requireConsent(words);
  }
  // A brief server is stopped only after the result is shown, since that can take a while.
  await using opened = new AsyncDisposableStack();
  try {
    const meanwhile = [{ entries: true, cancel: true, ...selection }];
    const client = opened.use(await holderOfLog(call, "exchange", WORK_PATIENCE, meanwhile));
    const report = await client.ask<CloseReport>(closePositions, { ...selection, sold });
    if (report.unrecorded !== null) leaveRequest(call, { entries: true });
    printResult(json, report, ...reportLines(report, client.isBrief, words));
    return report.done && report.unrecorded === null ? 0 : 1;
  } catch (error) {
    await stopEntriesInstead(call, selection, words, error);
    return 1;
  }
}

function readSelection(typed: Selection): Selection {
  try {
    return readArguments(closePositions, typed) as Selection;
  } catch (error) {
    throw error instanceof RequestError ? new UsageError(error.message, "") : error;
  }
}

/** The lock is not held while the owner reads it. */
async function preview(call: CloseCall, selection: Selection, words: ExitWords): Promise<string[]> {
  try {
    await using client = await ownerClient(call, "exchange", HALT_PATIENCE);
    return previewLines(await client.ask<ClosePreview>(previewClose, selection), words);
  } catch (error) {
    obstacleIn(error);
    const still = error instanceof LongRebuild
      ? `Entries are halted and cancelled at once, and positions are ${words.sold} after the rebuild.`
      : "Entries can still be halted and cancelled.";
    return [`What would be ${words.sold} cannot be shown. ${still}`];
  }
}

/** Only the process that holds the log may sell: any other could sell the same coins again. */
async function stopEntriesInstead(
  call: CloseCall,
  selection: Selection,
  words: ExitWords,
  error: unknown,
) {
  const unrecorded = obstacleIn(error);
  // Where the owner is told to sell by hand, no close may be left waiting to sell once more.
  const close = error instanceof NotAnswering;
  const { kept, line } = leaveRequest(call, { entries: true, close, cancel: !close, ...selection });
  const done = await cancelWithoutServer(call, { entries: true, ...selection });
  const pending = close && kept;
  printResult(
    call.json,
    {
      done: false,
      sold: [],
      pending,
      unrecorded,
      cancelledEntries: done.cancelled,
      failed: done.failed,
    },
    pending
      ? "The close is NOT finished. It is carried out as soon as that server wakes, or the next " +
        `one starts. Do not ${words.sell} by hand meanwhile.`
      : `Nothing was ${words.sold}, since bonded ${words.sells} only what it can record. ${
        byHand(words)
      }`,
    line,
    `Open entries cancelled: ${done.cancelled}.`,
    ...failureLines(done),
  );
}

function byHand({ sell, byHand }: ExitWords): string {
  return `To ${sell} now, ${byHand}. ` +
    "Outside `bonded halt --manual` that burns the bond, which `bonded rebond` mends.";
}

function requireConsent({ sold }: ExitWords): void {
  if (!canAsk()) {
    throw new UsageError(
      `Nothing was ${sold}: there is no terminal to ask on`,
      "Read the above, then run this again with --yes",
    );
  }
  if (!confirm("\nGo ahead?")) throw new Refusal(`Nothing was ${sold}.`);
}

function previewLines({ positions, entries }: Wire<ClosePreview>, words: ExitWords): string[] {
  const sales = positions.filter(({ dust }) => !dust).map(valued);
  return [
    ...sales.length === 0 ? [`There is nothing to ${words.sell}.`] : [],
    ...section(`This ${words.sells} at the market, and cancels ${words.freed}:`, sales),
    ...section("It cancels these open entries:", entries.map(orderLine)),
    ...section("Too little to sell:", positions.filter(({ dust }) => dust).map(valued)),
    `Your own ${words.holdings} stay. Every agent's entries are then denied until \`bonded resume\`.`,
  ];
}

function reportLines(report: Wire<CloseReport>, isBrief: boolean, words: ExitWords): string[] {
  const { done, sold, left, cancelled, openEntries, unrecorded, lostOrders, stopped } = report;
  const sales = sold.map((sale) =>
    `${saleInWords(sale)}, for ${usd(sale.usd)} less ${usd(sale.feeUsd)} in fees`
  );
  const goesOn = isBrief
    ? "No server is running, so after this command nothing is tried until `bonded close` or `bonded serve`."
    : "The server keeps trying, also after a restart. See `bonded status`.";
  return [
    ...done ? [] : ["The close is NOT finished."],
    ...sales.length === 0
      ? [done ? `There was nothing to ${words.sell}.` : `Nothing was ${words.sold}.`]
      : [],
    ...section(`${capitalised(words.sold)}:`, sales),
    ...section("Cancelled:", cancelled.map(orderLine)),
    ...section("Left:", left.map((one) => `${valued(one)}. ${one.reason}`)),
    ...section("These entries may still be open:", openEntries.map(orderLine)),
    ...!lostOrders ? [] : [
      `Stamped orders that this log lacks have traded, or are open: ${lostOrders}. ` +
      "If it was restored, `bonded rebond` takes them back. Then run this again.",
    ],
    ...!stopped ? [] : [`Trading is stopped (${stopped}). See \`bonded status\`.`],
    ...unrecorded === null ? [...done ? [] : [goesOn], HALTED] : [
      `The log cannot be written (${unrecorded}), and bonded ${words.sells} nothing without a record. ` +
      (isBrief
        ? `Mend that, and run this again. ${byHand(words)}`
        : `The server goes on as soon as it can. To ${words.sell} by hand instead, first run ` +
          `\`bonded resume\` and \`bonded halt --manual\`, so that nothing is ${words.sold} twice.`),
    ],
  ];
}

function valued(position: Wire<Remainder>): string {
  const worth = position.usd === null ? "with no fresh price" : `worth ${usd(position.usd)}`;
  return `${positionInWords(position)}, ${worth}`;
}

function usd(sum: string): string {
  return dollars(Decimal.parse(sum));
}
