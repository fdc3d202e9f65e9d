import { capitalised } from "../../../dsl/ast/english.ts";
import { VENUE_WORDS } from "../../../dsl/ast/venues.ts";
import { Decimal } from "../../../exchange/mod.ts";
import { dollars, measured } from "../../../gate/clauses/wording.ts";
import { placeName } from "../../../gate/mod.ts";
import { PRICE_POLL_MS } from "../../../recon/trading/market/market.ts";
import { endOfOwnLog } from "../../audit/own_log.ts";
import { ownerClient, type Wire } from "../../client/owner_client.ts";
import type { ExitCode } from "../../host/exit_code.ts";
import { paint, print, printable, printJson, table } from "../../host/terminal/output.ts";
import { listApprovals } from "../../owner/approval_operations.ts";
import { getLinks, getStatus, type Links } from "../../owner/bond_operations.ts";
import type { LimitInUse } from "../../owner/outlook.ts";
import type { Status } from "../../owner/status.ts";
import { alertTroubles, describeAlerts } from "../../report/alert_status.ts";
import { describeAnchors } from "../../report/anchor_status.ts";
import { marginInWords, positionInWords } from "../../report/describe_position.ts";
import type { status } from "../catalogue/running.ts";
import type { CallOf } from "../command.ts";
import { VENUE_COMMANDS } from "../venues.ts";
import { exitWords } from "../../report/exit_words.ts";
import { otherOrders } from "./other_orders.ts";
import { ownersPositions, protectionLines, worthInWords } from "./position_lines.ts";
import { worthText } from "./worth_text.ts";

/** It is what an owner runs first when the server seems stuck. */
const ANSWER_MS = 8_000;
const SHOWN_NOTICES = 5;
const SHOWN_SYMBOLS = 8;

export async function run(call: CallOf<typeof status>): Promise<ExitCode> {
  const [seen, links] = await read(call);
  // With no server, opening the log may have added to it, and closing it then signed that.
  const found = seen.running ? seen : { ...seen, ...endOfOwnLog(call.data) };
  if (call.json) printJson({ ...found, ...links });
  else {print(
      [
        summary(found, links),
        ...positions(found),
        ...ownersPositions(found),
        ...held(found),
        otherOrders(found).join("\n"),
        ...findings(found),
        ...notices(found),
      ].filter(Boolean).join("\n\n"),
    );}
  return 0;
}

async function read(call: CallOf<typeof status>): Promise<[Wire<Status>, Links]> {
  await using client = await ownerClient(call, "log", { answerMs: ANSWER_MS });
  const found = await client.ask<Status>(getStatus);
  // Listing counts as showing the owner each value. JSON is polled by programs, and does not.
  const listed = call.json || found.approvals.length === 0
    ? found
    : await client.ask<Pick<Status, "approvals">>(listApprovals);
  return [{ ...found, approvals: listed.approvals }, await client.ask<Links>(getLinks)];
}

function summary(found: Wire<Status>, { apiUrl }: Links): string {
  const { environment, mandateHash, approvals, openOrders, unknownOrders, venue: kind, wallet } =
    found;
  const { act } = VENUE_WORDS[kind];
  const { placeLabel, hasOpenRequests } = VENUE_COMMANDS[kind];
  const place = environment && placeName({ kind, environment });
  const own = found.ownOrders > 0 ? ` (and ${found.ownOrders} of bonded's own)` : "";
  const probing = found.checks.filter(({ refused }) => refused > 0)
    .map(({ agent, asked, refused }) => `${agent} was told no ${refused} times in ${asked}`);
  const rows = {
    Bond: found.burn === null
      ? paint("green", "INTACT")
      : `${paint("red", "BURNED")} by ${printable(found.burn)}`,
    ...figures(found),
    Coverage: printable(coverage(found)),
    Prices: printable(priceSource(found)),
    [placeLabel]: place === null
      ? "not reached yet"
      : found.simulator
      ? `SIMULATOR of ${place}`
      : place,
    Wallet: wallet?.address ?? "",
    Balances: Object.entries(wallet?.balances ?? {}).map(([asset, sum]) => `${sum} ${asset}`)
      .join(", "),
    Mandate: mandateHash === null
      ? "none: adopt one with `bonded use FILE`"
      : `"${printable(found.mandateName ?? "")}" ${mandateHash}`,
    [`${capitalised(act)}s`]:
      `${
        hasOpenRequests ? `${openOrders} open${own}, ` : ""
      }${unknownOrders} of unknown outcome, ` +
      `${approvals.length} waiting for approval`,
    Checks: probing.join("; "),
    Server: apiUrl ?? "not running",
    Log: `${found.records} records, head ${found.head}`,
    Anchors: printable(describeAnchors(found.anchors)),
  };
  const filled = Object.entries(rows).filter(([, text]) => text !== "");
  return table([...stateRows(found), ...filled, ...alertRows(found)]);
}

function alertRows({ alerts }: Wire<Status>): string[][] {
  return (alerts ?? []).flatMap((one) =>
    describeAlerts(one).map(printable)
      .map((line) => alertTroubles(one).length > 0 ? paint("yellow", line) : line)
  ).map((line, index) => [index === 0 ? "Alerts" : "", line]);
}

function stateRows(found: Wire<Status>): string[][] {
  const { state, stateReasons, running } = found;
  const extent = stateReasons.length === 0 ? ", within the mandate" : " only in part";
  const word = paint(
    stateReasons.length === 0 ? "green" : state === "STOPPED" ? "red" : "yellow",
    state,
  );
  const when = running || state === "STOPPED"
    ? ""
    : state === "CLOSING"
    ? `, but nothing is ${
      exitWords(found.venue).sold
    } until a server runs or you run \`bonded close\``
    : ", once a server runs";
  const remedies = [
    ...found.halted || found.entriesHalted ? ["`bonded resume` ends the halt."] : [],
    ...found.burn === null ? [] : ["`bonded rebond --reason TEXT` posts a new bond."],
  ];
  return [
    ["State", word + (state === "OPEN" ? extent : "") + when],
    ...[...stateReasons, ...remedies].map((sentence) => ["", printable(sentence)]),
  ];
}

function figures(found: Wire<Status>): Record<string, string> {
  const { equityUsd, todayUsd, closestLimit, running, environment, wallet } = found;
  const source = running ? "" : ", at the log's last prices";
  const usd = (sum: string | null): string =>
    sum === null ? "unknown: no fresh price" : dollars(Decimal.parse(sum)) + source;
  return {
    ...environment !== null && wallet === null && { Equity: usd(equityUsd), Today: usd(todayUsd) },
    "Closest limit": closestLimit === null ? "" : printable(limitInWords(closestLimit)),
  };
}

function limitInWords({ line, text, scope, used, unit, percent }: Wire<LimitInUse>): string {
  const where = [text, scope, line > 0 && `(line ${line})`].filter(Boolean).join(" ");
  return `${where}: ${percent}%, at ${measured(Decimal.parse(used), unit)}`;
}

function coverage({ coverage, coverageDetail: detail }: Wire<Status>): string {
  const named = (symbols: typeof detail.uncheckable, count: number): string =>
    symbols.slice(0, SHOWN_SYMBOLS).map(({ symbol }) => symbol).join(", ") +
    (count > SHOWN_SYMBOLS ? ", ..." : "");
  const { reason, unchecked, uncheckable } = detail;
  return [
    reason === null ? coverage : `${coverage} (${reason})`,
    ...unchecked === 0 ? [] : [
      `${unchecked} of ${detail.symbols} symbols are unchecked, the oldest since ` +
      `${detail.uncheckedSince}: ${named(detail.uncheckedSymbols, unchecked)}`,
    ],
    ...uncheckable.length === 0 ? [] : [`uncheckable: ${named(uncheckable, uncheckable.length)}`],
  ].join("; ");
}

function priceSource({ prices }: Wire<Status>): string {
  if (!prices) return "";
  const { by, streamed, reason } = prices;
  return by === "stream"
    ? `by stream, for ${streamed} ${streamed === 1 ? "symbol" : "symbols"}`
    : `by poll, every ${PRICE_POLL_MS / 1_000} s (${reason})`;
}

function positions({ positions, running }: Wire<Status>): string[] {
  const rows = positions.flatMap((position) => {
    const worth = worthInWords(position.usd);
    return [...marginInWords(position), ...protectionLines(position)].map((line, index) =>
      index === 0 ? [printable(positionInWords(position)), worth, line] : ["", "", line]
    );
  });
  const title = running ? "Positions" : "Positions, as the log last knew them";
  return rows.length === 0 ? [] : [`${title}\n${table(rows, "  ")}`];
}

function held({ approvals }: Wire<Status>): string[] {
  const rows = approvals.map((one) => [
    one.approvalId,
    one.agent,
    printable(one.order) + (one.usd ? `, worth ${worthText(one)}` : ""),
  ]);
  return rows.length === 0 ? [] : [`Waiting for approval\n${table(rows, "  ")}`];
}

function findings({ findings, findingCount }: Wire<Status>): string[] {
  const shown = findings.map(({ outcome, symbol, seq, explanation, evidence, undetermined }) =>
    [
      `${paint("red", outcome)}${symbol && ` on ${printable(symbol)}`}, record ${seq}`,
      ...[
        explanation,
        `Evidence: ${evidence}`,
        ...undetermined.map((point) => `Not determined: ${point}`),
      ].map(printable),
    ].join("\n  ")
  );
  const more = findingCount - findings.length;
  return more > 0 ? [...shown, `And ${more} more findings: see \`bonded log\`.`] : shown;
}

function notices({ notices }: Wire<Status>): string[] {
  const rows = notices.slice(0, SHOWN_NOTICES)
    .map(({ ts, kind, explanation }) => [ts, kind, printable(explanation)]);
  return rows.length === 0 ? [] : [`Latest notices\n${table(rows, "  ")}`];
}
