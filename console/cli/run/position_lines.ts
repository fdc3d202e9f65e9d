import { Decimal } from "../../../exchange/mod.ts";
import { dollars } from "../../../gate/clauses/wording.ts";
import type { Wire } from "../../client/owner_client.ts";
import { paint, printable, table } from "../../host/terminal/output.ts";
import type { Status } from "../../owner/status.ts";
import {
  marginInWords,
  positionInWords,
  protectionInWords,
} from "../../report/describe_position.ts";

/** Its stops, what they leave exposed, and what is lost if they fire. */
export function protectionLines(position: Wire<Status>["positions"][number]): string[] {
  const { unprotected, exposure, riskUsd, stops } = position;
  const lines = protectionInWords(position).map(printable);
  if (unprotected && exposure) lines.push(`${paint("red", "UNPROTECTED")}. ${lines.pop()}`);
  const risk = riskUsd && stops.length > 0 && dollars(Decimal.parse(riskUsd));
  return [...lines, ...risk ? [`From here to the stop it would lose ${risk}, before fees`] : []];
}

export function worthInWords(usd: string | null): string {
  return usd === null ? "no fresh price" : dollars(Decimal.parse(usd));
}

/** One section, or none. */
export function ownersPositions(found: Pick<Wire<Status>, "ownersPositions">): string[] {
  const rows = (found.ownersPositions ?? []).map((one) =>
    [positionInWords(one), worthInWords(one.usd), ...marginInWords(one)].map(printable)
  );
  const title = "Your own positions. They draw on the same wallet, and bonded gives them no stop";
  return rows.length === 0 ? [] : [`${title}\n${table(rows, "  ")}`];
}
